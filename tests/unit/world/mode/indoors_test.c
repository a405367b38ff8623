/* Bodies in a building: doors, rooms, ceilings, storeys, stairs and ladders. */
#include <string.h>

#include "tests/support/house.h"

static void assert_in(const char *room)
{
    const char *now = player_view().room;
    cr_assert(room ? now && strcmp(now, room) == 0 : !now, "in %s", now ? now : "no room");
}

static void draw_hall(const char *tags)
{
    house_floor(tags, 0, 0, 4, -3, 3);
    house_edge("door", vec3(0, 0, -1), vec3(0, 0, 1));
}

SCENARIO(indoors, is_entered_by_its_door_alone_and_tells_of_each_room)
{
    draw_hall("room=hall,user=oak");
    house_floor("room=den", 0, 4, 8, -3, 3);
    house_open(true, 0, 200);
    spawn_at(-2, 0, 2);
    walk_for(20, 5, 0, 0);
    assert_near(player().x, -0.3, 0.01);
    spawn_at(-2, 0, 0);
    walk_for(16, 5, 0, 0);
    assert_in("hall");
    cr_assert(player_view().site == HOUSE && player_view().parent == 0 &&
              strcmp(player_view().user, "oak") == 0);
    walk_for(40, 5, 0, 0);
    assert_near(player().x, 7.7, 0.01);
    cr_assert(stage.events[EVENT_ROOM_ENTER] == 2 && stage.events[EVENT_ROOM_LEAVE] == 1);
    cr_assert_str_eq(stage.last_event[EVENT_ROOM_ENTER].room, "den");
    walk_for(40, -5, 0, 0);
    assert_in(NULL);
    cr_assert(stage.events[EVENT_ROOM_LEAVE] == 3 && player_view().site == 0);
}

SCENARIO(indoors, stops_a_tall_body_at_a_low_ceiling_and_lets_a_crouched_one_by)
{
    draw_hall("room=hall,ceiling=3");
    house_floor("room=duct,ceiling=1.2", 0, 4, 8, -3, 3);
    house_open(true, 0, 200);
    spawn_at(2, 0, 0);
    walk_for(60, 5, 5, 0);
    assert_near(player().x, 3.7, 0.01);
    for (int i = 0; i < 20; i++)
        claim_at(player().x + 0.2, 0, 0);
    cr_assert_lt(player().x, 3.81);
    cr_assert_not(body_teleport(stage.world, PLAYER, on_stage(2, 9, 0), 0, &(Error){0}));
    stage.settings.height = 1;
    spawn_at(2, 0, 0);
    walk_for(40, 5, 0, 0);
    assert_near(player().x, 7.7, 0.01);
    stage.settings.height = 1.8;
    cr_assert_not(apply_settings(0, &(Error){0}));
}

SCENARIO(indoors, keeps_a_wall_to_its_own_storey_and_lets_no_jump_clear_it)
{
    draw_hall("room=hall");
    house_floor("room=den", 0, 4, 8, -3, 3);
    house_edge("wall", vec3(4, 0, -3), vec3(4, 0, 3));
    house_floor("room=loft", 3, 0, 6, -3, 0);
    house_floor("room=store", 3, 6, 8, -3, 0);
    house_edge("wall", vec3(6, 3, -3), vec3(6, 3, 0));
    house_open(true, 0, 200);
    spawn_at(2, 3, -1.5);
    walk_for(40, 5, 0, 0);
    assert_near(player().x, 5.7, 0.01);
    spawn_at(5, 0, -1.5);
    walk_for(40, 5, 0, 0);
    assert_near(player().x, 7.7, 0.01);
    stage.settings.jump_speed = 60;
    const Vec3 starts[] = {{2, 0, 1.5}, {-2, 0, 2}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        spawn_at(starts[i].x, 0, starts[i].z);
        stage_unshadow();
        walk_at(0, 60, 0);
        walk_for(300, 5, 0, 0);
        assert_near(player().x, i ? -0.3 : 3.7, 0.01);
        assert_near(player().y, 0, 1e-6);
    }
}

SCENARIO(indoors, leads_down_steep_stairs_at_their_speed_to_a_cellar_under_the_plain)
{
    draw_hall("room=hall");
    house_quad("walkway=stairs,speed=2", vec3(4, 0, -3), vec3(4, 0, 3), vec3(6, -3, 3),
               vec3(6, -3, -3));
    house_floor("room=cellar,ceiling=2.5", -3, 6, 10, -3, 3);
    house_open(true, 0, 200);
    spawn_at(3.9, 0, 0);
    walk_at(5, 0, 0);
    walk_for(10, 5, 0, 0);
    assert_near(player().x, 5.15, 1e-6);
    cr_assert(player_view().stance == STANCE_WALKWAY && player_view().walkway == WALKWAY_STAIRS);
    walk_for(40, 5, 0, 0);
    assert_in("cellar");
    assert_near(player().y, -3, 1e-6);
    walk_for(50, -5, 0, 0);
    assert_in("hall");
    cr_assert(stage.events[EVENT_WALKWAY_ENTER] == 2 && stage.events[EVENT_WALKWAY_LEAVE] == 2 &&
              stage.events[EVENT_LANDED] == 0);

    spawn_at(7, -3, 0);
    for (int i = 1; i <= 40; i++) {
        double x = 7 - 0.1 * i;
        assert_verdict(claim_at(x, clamp((4 - x) * 1.5, -3, 0), 0), VERDICT_ACCEPTED);
    }
}

static void draw_ladder(void)
{
    draw_hall("room=hall");
    house_quad("walkway=ladder,speed=2", vec3(4, 0, -0.5), vec3(4, 0, 0.5), vec3(4, 4, 0.5),
               vec3(4, 4, -0.5));
    house_floor("room=loft", 4, 4, 8, -3, 3);
    house_open(true, 0, 200);
}

SCENARIO(ladder, lets_a_runner_by_and_holds_a_climber_in_its_pauses)
{
    draw_ladder();
    for (int claims = 0; claims < 2; claims++) {
        spawn_at(3.699, 0, -2.5);
        for (int i = 1; i <= 20; i++) {
            assert_verdict(claims ? claim_at(3.699, 0, -2.5 + 0.25 * i) : walk_at(0, 0, 5),
                           VERDICT_ACCEPTED);
            cr_assert_eq(player_view().stance, STANCE_GROUND);
        }
        assert_near(player().z, 2.5, 1e-6);
        spawn_at(3.699, 0, 0);
        double y = 0;
        for (int i = 0; i < 70; i++) {
            double rise = i / 10 % 2 ? 0 : 2;
            y += rise * 0.05;
            assert_verdict(claims ? claim_at(3.699, y, 0) : walk_at(0, rise, 0), VERDICT_ACCEPTED);
            assert_near(player().y, y, 1e-6);
            cr_assert(i < 2 || i > 64 || player_view().stance == STANCE_WALKWAY, "row %d", i);
        }
        assert_near(player().y, 4, 1e-6);
        for (int i = 1; i <= 10; i++)
            assert_verdict(claims ? claim_at(3.699 + 0.1 * i, 4, 0) : walk_at(2, 0, 0),
                           VERDICT_ACCEPTED);
        assert_in("loft");
        cr_assert(stage.events[EVENT_WALKWAY_ENTER] == 1 && stage.events[EVENT_WALKWAY_LEAVE] == 1);
    }
}

SCENARIO(ladder, is_taken_from_above_and_left_at_the_foot_or_by_letting_go)
{
    draw_ladder();
    spawn_at(4.4, 4, 0);
    walk_for(25, 0, -2, 0);
    cr_assert(player_view().stance == STANCE_WALKWAY && player().y > 1 && player().y < 3);
    Vec3 held = player();
    wait_ms(5000);
    cr_assert(vec3_equal(player(), held));
    walk_for(30, 0, -2, 0);
    assert_near(player().y, 0, 1e-6);
    assert_in("hall");
    walk_for(30, 0, 2, 0);
    assert_near(player().y, 3, 1e-6);
    walk_for(20, -2, 0, 0);
    assert_near(player().y, 0, 1e-6);
    cr_assert_eq(stage.events[EVENT_LANDED], 1);
    walk_for(30, 2, 0, 0);
    walk_for(50, 0, 2, 0);
    assert_in("loft");
}

SCENARIO(ladder, leads_up_and_down_though_it_is_narrower_than_the_body)
{
    draw_hall("room=hall");
    house_quad("walkway=ladder", vec3(4, 0, -0.2), vec3(4, 0, 0.2), vec3(4, 4, 0.2),
               vec3(4, 4, -0.2));
    house_floor("room=loft", 4, 4, 8, -3, 3);
    house_open(true, 0, 200);
    spawn_at(3.699, 0, 0.05);
    walk_for(40, 0, 2, 0);
    walk_for(20, 2, 0, 0);
    assert_in("loft");
    cr_assert_gt(player().x, 5.5);
    walk_for(13, -2, 0, 0);
    walk_for(60, 0, -2, 0);
    assert_in("hall");
}

SCENARIO(ladder, is_climbed_no_faster_than_its_speed_and_a_jump)
{
    draw_hall("room=hall");
    house_quad("walkway=ladder,speed=2", vec3(4, 0, -0.5), vec3(4, 0, 0.5), vec3(4, 40, 0.5),
               vec3(4, 40, -0.5));
    house_floor("room=loft", 40, 4, 8, -3, 3);
    house_open(true, 0, 200);
    const double steps[] = {0.12, 0.24, 1};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        spawn_at(3.699, 0, 0);
        for (int row = 1; row <= 250; row++) {
            claim_at(3.699, player().y + steps[i], 0);
            cr_assert_leq(player().y, 0.101 * row + 1.8);
        }
    }
}
