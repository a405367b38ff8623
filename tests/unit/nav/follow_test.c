#include <uv.h>

#include "tests/support/house.h"
#include "tests/support/manor.h"
#include "tests/support/pathing.h"
#include "world/object/object_move.h"

TestSuite(follow, .init = pathing_begin, .fini = pathing_end, .timeout = 120);

#define WEST vec3(-6, 0, 0)
#define EAST vec3(6, 0, 0)

/* A yard, with a wall at x = 0 that has a doorway at z = 0, and another at z = 6. */
static void add_two_doorways(void)
{
    add_floor(0, -7.5, 7.5, -7.5, 7.5);
    add_wall(vec2(0, -9), vec2(0, -0.6), 0, 3);
    add_wall(vec2(0, 0.6), vec2(0, 5.4), 0, 3);
    add_wall(vec2(0, 6.6), vec2(0, 9), 0, 3);
}

static BodyView view_of(Id id)
{
    BodyView view;
    cr_assert(body_get(stage.world, id, &view, &(Error){0}));
    return view;
}

Test(follow, walks_at_its_speed_and_then_stands_still)
{
    add_ground();
    put_body(1, WEST);
    assert_near(assert_reaches(1, EAST, 3), 2.4, 0.06);
    follow_for(20);
    BodyView view = view_of(1);
    cr_assert(vec3_length(view.velocity) == 0 && view.seq == 0 && view.epoch == 0);
    cr_assert(stage.events[EVENT_REACHED] == 1 && followers_count(stage.world) == 0);
}

Test(follow, ends_when_it_is_stopped_teleported_or_removed)
{
    add_ground();
    for (Id id = 3; id <= 5; id++) {
        put_body(id, vec3(0, 0, 2 * (double)id));
        send_to(id, vec3(9, 0, 2 * (double)id));
    }
    follow_for(4);
    Error error;
    cr_assert(body_follow(stage.world, 5, (NavGoal){0}, &error) &&
              body_teleport(stage.world, 4, on_stage(1, 0, -9), 0, &error) &&
              body_remove(stage.world, 3, &error));
    put_body(3, vec3(1, 0, 6));
    follow_for(60);
    for (Id id = 3; id <= 5; id++)
        assert_near(body_place(id).x, 1, 1e-6);
    cr_assert_eq(stage.events[EVENT_REACHED] + stage.events[EVENT_NO_PATH], 0);
}

Test(follow, falls_to_the_floor_first)
{
    add_two_doorways();
    put_body(1, vec3(-6, 12, -5));
    assert_reaches(1, EAST, 6);
}

Test(follow, sets_out_from_a_brink_that_only_the_edge_of_its_foot_is_on)
{
    add_floor(0, -7, 0, -7, 7);
    put_body(1, WEST);
    for (int row = 0; row < 30; row++) {
        follow_for(1);
        world_steer(stage.world, 1, vec3(4.216, 0, 0), ROW_MS / 1000);
    }
    assert_near(body_place(1).x, 0.324, 1e-3);
    assert_reaches(1, WEST, 2);
}

Test(follow, takes_another_way_when_a_door_shuts_and_gives_up_when_both_have)
{
    add_two_doorways();
    put_body(1, WEST);
    send_to(1, EAST);
    follow_for(5);
    put_box(8, vec3(-0.1, 0, -0.6), vec3(0.1, 2.2, 0.6), true);
    follow_until(1, 5);
    cr_assert(stage.events[EVENT_REACHED] == 1 && stage.events[EVENT_CONTACT] == 0);
    send_to(1, WEST);
    follow_for(5);
    put_box(9, vec3(-0.1, 0, 5.4), vec3(0.1, 2.2, 6.6), true);
    follow_until(2, 1);
    cr_assert(stage.events[EVENT_NO_PATH] == 1 && body_place(1).x > 0);
}

Test(follow, does_not_walk_on_to_a_bridge_that_has_gone)
{
    add_floor(0, -7, -2, -7, 7);
    add_floor(0, 2, 7, -7, 7);
    put_box(9, vec3(-2, -0.5, -1), vec3(2, 0, 1), true);
    put_body(1, WEST);
    assert_reaches(1, EAST, 3);
    send_to(1, WEST);
    follow_for(8);
    cr_assert(object_remove(stage.world, 9, &(Error){0}));
    follow_until(2, 1);
    cr_assert(stage.events[EVENT_NO_PATH] == 1 && body_place(1).y == 0);
}

Test(follow, hops_a_low_ledge_only_if_it_can_jump)
{
    add_floor(0, -7, 7, -7, 7);
    add_box(vec3(2, 0, -3), vec3(7, 0.7, 3));
    add_box(vec3(-7, 0, 3), vec3(-2, 1, 7));
    put_body(1, WEST);
    assert_reaches(1, vec3(5, 0.7, 0), 4);
    assert_reaches(1, WEST, 4);
    stage.settings.jump_speed = 0;
    put_body(20, vec3(0, 0, 0));
    send_to(1, vec3(-5, 1, 5));
    send_to(20, vec3(5, 0.7, 0));
    follow_for(1);
    cr_assert_eq(stage.events[EVENT_NO_PATH], 2);
}

Test(follow, keeps_after_a_target_and_tells_each_time_that_it_catches_up)
{
    add_two_doorways();
    put_body(1, WEST);
    put_body(20, vec3(6, 0, -6));
    send_after(1, 20);
    send_to(20, vec3(6, 0, 6));
    follow_until(2, 5);
    assert_near(vec3_distance(body_place(1), body_place(20)), 0.9, 0.11);
    cr_assert_eq(stage.last_event[EVENT_REACHED].other, 20);
    follow_for(40);
    cr_assert(body_teleport(stage.world, 20, on_stage(-0.5, 0, -5), 0, &(Error){0}));
    follow_until(3, 5);
    cr_assert(stage.events[EVENT_REACHED] == 3 && body_place(1).x < 0);
    cr_assert(body_remove(stage.world, 20, &(Error){0}));
    follow_for(1);
    cr_assert(stage.events[EVENT_NO_PATH] == 1 && !body_goal(stage.world, 1).is_set);
}

Test(follow, goes_up_to_the_side_of_an_object)
{
    add_two_doorways();
    put_box(9, vec3(3, 0, -6), vec3(6, 1, -3), true);
    put_body(1, vec3(-6, 0, -5));
    send_after(1, 9);
    follow_until(1, 5);
    Vec3 at = body_place(1);
    cr_assert(stage.events[EVENT_REACHED] == 1 && at.x > 2.3 && at.z < -2.3);
}

Test(follow, gets_round_a_row_of_bodies)
{
    add_ground();
    for (int i = -3; i <= 3; i++)
        put_body(10 + i, vec3(0, 0, 0.9 * i));
    put_body(1, WEST);
    assert_reaches(1, EAST, 6);
}

Test(follow, takes_another_way_when_a_body_fills_a_doorway)
{
    add_two_doorways();
    put_body(20, vec3(0, 0, 0));
    put_body(1, WEST);
    assert_reaches(1, EAST, 12);
}

Test(follow, passes_those_who_come_the_other_way_through_a_doorway)
{
    add_two_doorways();
    for (int i = 0; i < 12; i++) {
        int row = i / 2;
        Vec3 start = vec3(i % 2 ? 5 : -5, 0, 1.5 * row - 5);
        put_body(11 + i, start);
        send_to(11 + i, vec3(-1.3 * start.x, 0, start.z));
    }
    follow_until(12, 30);
    cr_assert_eq(stage.events[EVENT_REACHED], 12);
}

Test(follow, is_not_shouldered_off_a_plank)
{
    add_floor(0, -7, 7, -0.3, 0.3);
    put_body(20, vec3(0, 0, 0.05));
    put_body(1, WEST);
    send_to(1, EAST);
    follow_until(1, 30);
    cr_assert(stage.events[EVENT_NO_PATH] == 1 && body_place(1).y == 0);
}

Test(follow, stands_beside_a_goal_that_is_taken)
{
    add_ground();
    for (int i = 0; i < 5; i++) {
        put_body(11 + i, vec3(-6, 0, i));
        send_to(11 + i, EAST);
    }
    follow_until(5, 8);
    cr_assert_eq(stage.events[EVENT_REACHED], 5);
}

Test(follow, builds_no_tiles_for_what_keeps_moving)
{
    add_two_doorways();
    put_box(9, vec3(-4, 0, -2), vec3(-3, 1, -1), true);
    put_body(1, vec3(-6, 0, -5));
    send_to(1, vec3(6, 0, -5));
    for (int tick = 0; tick < 200 && stage.events[EVENT_REACHED] == 0; tick++) {
        cr_assert(object_move(stage.world, 9, on_stage(-3.5, 0.5, -2.5 + 0.01 * tick),
                              &(MotionResult){0}, &(Error){0}));
        follow_for(1);
    }
    cr_assert(stage.events[EVENT_REACHED] == 1 && tile_cache_figures(stage_tiles).built <= 4);
}

Test(follow, gets_a_path_although_a_tile_changes_in_every_tick)
{
    uv_loop_t loop;
    uv_loop_init(&loop);
    TileCache *tiles = tile_cache_create(&loop, TILE_CACHE_BYTES);
    PlannedIds planned = {0};
    add_two_doorways();
    put_body(1, vec3(-6, 0, -5));
    send_to(1, vec3(6, 0, -5));
    int tick = 0;
    for (; tick < 20 && planned.count == 0; tick++) {
        put_box(100 + tick, vec3(-7, 0, -7), vec3(-6.8, 1, -6.8), true);
        followers_tick(stage.world, tiles, PLAN_READY, &planned);
        uv_run(&loop, UV_RUN_DEFAULT);
    }
    cr_assert(tick > 1 && planned.count == 1, "tick %d", tick);
    free(planned.items);
    tile_cache_release(tiles);
    uv_loop_close(&loop);
}

Test(follow, climbs_a_ladder_up_and_down)
{
    house_floor("room=hall", 0, 0, 4, -3, 3);
    house_edge("door", vec3(0, 0, -1), vec3(0, 0, 1));
    house_quad("walkway=ladder,speed=2", vec3(4, 0, 1), vec3(4, 0, 1.7), vec3(4, 4, 1.7),
               vec3(4, 4, 1));
    house_floor("room=loft", 4, 4, 8, -3, 3);
    house_open(true, 0, 200);
    put_body(1, vec3(10, 0, 0));
    assert_reaches(1, vec3(7, 4, -2), 9);
    assert_reaches(1, vec3(-3, 0, 3), 7);
    cr_assert(stage.events[EVENT_WALKWAY_ENTER] == 2 && stage.events[EVENT_LANDED] == 0);
}

static void put_medium(Medium medium, Vec3 middle, Vec3 half)
{
    Shape box = {SHAPE_BOX, .half = half};
    ObjectSpec spec = object_of(&box, vec3_add(stage.origin, middle), 0);
    spec.medium = medium;
    put_object(9, spec);
}

Test(follow, climbs_an_object_that_is_a_ladder)
{
    add_floor(0, -7, 7, -7, 7);
    add_box(vec3(2, 0, -3), vec3(7, 4, 3));
    put_body(1, WEST);
    cr_assert_not(has_path(WEST, vec3(6, 4, -2)));
    /* Rungs, rungs with rails above the top, and a volume. */
    const Vec3 halves[] = {{0.05, 2, 0.3}, {0.05, 2.5, 0.3}, {0.4, 2, 0.4}};
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        cr_assert(i == 0 || object_remove(stage.world, 9, &(Error){0}));
        put_medium(MEDIUM_LADDER, vec3(2 - halves[i].x, halves[i].y, 1), halves[i]);
        assert_reaches(1, vec3(6, 4, -2), 8);
        assert_reaches(1, WEST, 8);
    }
    cr_assert_lt(stage.last_event[EVENT_LANDED].amount, 5);
}

Test(follow, swims_across_a_pond)
{
    add_floor(0, -9, -5, -3, 3);
    add_quad(vec3(-5, 0, -3), vec3(-5, 0, 3), vec3(0, -3, 3), vec3(0, -3, -3));
    add_quad(vec3(5, 0, -3), vec3(5, 0, 3), vec3(0, -3, 3), vec3(0, -3, -3));
    add_floor(0, 5, 9, -3, 3);
    put_medium(MEDIUM_WATER, vec3(0, -2, 0), vec3(5, 2, 3));
    put_body(1, WEST);
    send_to(1, EAST);
    follow_for(30);
    cr_assert_eq(view_of(1).stance, STANCE_SWIM);
    assert_reaches(1, vec3(7, 0, 2), 5);
}

Test(follow, walks_over_a_one_way_floor_and_under_it)
{
    add_floor(0, -7, 7, -7, 7);
    add_box(vec3(-7, 0, -2), vec3(-3, 1, 2));
    add_box(vec3(3, 0, -2), vec3(7, 1, 2));
    add_wall(vec2(-7, -7), vec2(-7, 7), 0, 3);
    Shape shelf = {SHAPE_BOX, .half = {3, 0.1, 1}};
    ObjectSpec spec = object_of(&shelf, on_stage(0, 0.9, 0), 0);
    spec.one_way = true;
    put_object(9, spec);
    put_body(1, vec3(-5, 1, 1.7));
    assert_reaches(1, vec3(5, 1, 1.7), 3);
    put_body(3, vec3(-5, 0, -3));
    assert_reaches(3, vec3(-5, 0, 3), 3);
}

Test(follow, takes_stairs_that_are_steeper_than_any_floor)
{
    house_floor("room=hall", 0, 0, 4, -3, 3);
    house_edge("door", vec3(0, 0, -1), vec3(0, 0, 1));
    house_quad("walkway=stairs,speed=1", vec3(4, 0, -1), vec3(4, 0, 1), vec3(6, -3, 1),
               vec3(6, -3, -1));
    house_floor("room=cellar,ceiling=2.5", -3, 6, 14, -3, 3);
    house_open(true, 0, 200);
    put_body(1, vec3(-3, 0, 3));
    assert_reaches(1, vec3(13, -3, 2), 8);
    assert_reaches(1, vec3(-3, 0, 3), 8);
}

Test(follow, goes_from_any_room_of_a_turned_building_to_any_other)
{
    manor_open(false);
    Pose pose = pose_make(vec3(20, 0, 20), quat_from_yaw(33));
    cr_assert(manor_place(7, pose.origin, 33, &(Error){0}));
    put_body(1, vec3(2, 0, 2));
    for (uint64_t i = 0; i < 40; i++)
        assert_reaches(1, pose_apply(&pose, manor_spot(i * 7)), 30);
}
