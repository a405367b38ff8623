/* A building ends at its roof, for whatever comes from above. */
#include "tests/support/house.h"
#include "world/collide/query.h"
#include "world/frame/building.h"
#include "world/object/object_move.h"

#define ROOF 3.0

static Error error;

/* Along x: a hall, a lower den, a gap with no floor, a shed, and a yard with no ceiling. */
static void open_farm(double land)
{
    house_floor("room=hall,ceiling=3", 0, 0, 4, -3, 3);
    house_floor("room=den,ceiling=2.2", 0, 4, 8, -3, 3);
    house_floor("room=shed,ceiling=2.2", 0, 12, 16, -3, 3);
    house_floor("room=yard", 0, 16, 20, -3, 3);
    house_floor("room=passage,ceiling=2.2", 0, 8, 12, 2, 3);
    house_floor("room=passage,ceiling=2.2", 0, 8, 12, -3, -2);
    house_open(true, land, 200);
}

static void fly_from(double x, double y, double z)
{
    stage.settings.fly = true;
    spawn_at(x, y, z);
}

/* Claims along a line, and gives how many were corrected. */
static int claim_to(Vec3 goal)
{
    Vec3 from = player();
    int rows = (int)ceil(vec3_distance(from, goal) / 0.2), corrected = 0;
    for (int row = 1; row <= rows; row++) {
        Vec3 at = vec3_lerp(from, goal, (double)row / rows);
        corrected += claim_at(at.x, at.y, at.z) != VERDICT_ACCEPTED;
    }
    return corrected;
}

static bool ray_hits(Vec3 from, Vec3 to, uint32_t faces)
{
    RayHit hit;
    Ray ray = {vec3_add(stage.origin, from), vec3_add(stage.origin, to), .faces = faces};
    cr_assert(query_ray(stage.world, &ray, &hit, &(long){QUERY_WORK}, &error));
    return hit.hit;
}

static const double HEIGHTS[] = {0.5, 2, 2.5, 3.01, 3.3, 5, 30, 200, 5000};

SCENARIO(roof, lets_flyers_and_rays_pass_at_any_height_above_it_and_none_below)
{
    open_farm(0);
    for (const double *y = HEIGHTS; y < HEIGHTS + COUNT_OF(HEIGHTS); y++) {
        fly_from(-2, *y, 0);
        cr_assert_eq(claim_to(vec3(22, *y, 0.5)) > 0, *y < ROOF, "claims at %g", *y);
        cr_assert_eq(stage.events[EVENT_ROOM_ENTER], 0);
        fly_from(22, *y, 0);
        walk_for(100, -5, 0, 0);
        assert_near(player().x, *y < ROOF ? 20.3 : -3, 0.01);
        for (uint32_t faces = FACE_BLOCKS_MOVE; faces <= FACE_BLOCKS_SIGHT; faces *= 2)
            cr_assert_eq(ray_hits(vec3(-9, *y, 0), vec3(40, *y, 1), faces), *y < ROOF);
    }
}

SCENARIO(roof, stops_a_flyer_over_all_but_a_floor_with_no_ceiling)
{
    open_farm(0);
    for (int x = 1; x < 20; x += 2) {
        fly_from(x, 6, 1);
        cr_assert_eq(claim_to(vec3(x, 0, 1)) > 0, x < 16, "over %d", x);
        assert_near(player().y, x < 16 ? ROOF : 0, 0.11);
        cr_assert_eq(player_view().site, x < 16 ? 0 : HOUSE);
        cr_assert_eq(claim_to(vec3(x, 4, 1)) + claim_to(vec3(x, 4, 9)), 0);
        fly_from(x, 6, 1);
        walk_for(40, 0, -5, 0);
        assert_near(player().y, x < 16 ? ROOF : 0, 0.01);
    }
}

SCENARIO(roof, keeps_a_flyer_who_is_indoors_under_the_ceiling)
{
    open_farm(0);
    fly_from(6, 0, 0);
    cr_assert(claim_to(vec3(6, 9, 0)) > 0);
    cr_assert(player().y < 1);
}

SCENARIO(roof, covers_a_shaft_stairs_and_a_storey_that_overhangs)
{
    house_floor("room=hall", 0, 0, 6, -3, 3);
    house_quad("walkway=stairs", vec3(6, 0, -3), vec3(6, 0, 3), vec3(10, 3, 3), vec3(10, 3, -3));
    house_floor("room=loft,ceiling=2", 3, 10, 14, -3, 3);
    house_floor("room=attic,ceiling=3", 3, 0, 2, -3, 3);
    house_floor("walkway=elevator", 0, 2, 4, -1, 1);
    house_open(true, 0, 200);
    for (int x = 1; x < 14; x += 2) {
        fly_from(x, 9, 0);
        walk_for(50, 0, -5, 0);
        assert_near(player().y, x == 5 ? 0 : 6, 0.01);
    }
}

SCENARIO(roof, is_no_place_to_put_a_body_on_foot_or_for_it_to_jump_to)
{
    open_farm(0);
    cr_assert(!body_spawn(stage.world, 3, on_stage(2, ROOF, 0), 0, &stage.settings, &error));
    cr_assert(!body_spawn(stage.world, 3, on_stage(10, 9, 0), 0, &stage.settings, &error));
    stage.settings.jump_speed = 12;
    for (int inside = 0; inside < 2; inside++) {
        spawn_at(inside ? 18 : 22, 0, 0);
        for (int row = 0; row < 100; row++)
            walk_at(-3, 12, 0), walk_at(inside ? 5 : -3, 0, 0);
        cr_assert(inside ? player().x < 20 : player().x > 20);
    }
}

SCENARIO(roof, carries_one_who_falls_on_to_it_until_it_walks_off_or_the_building_goes)
{
    open_farm(0);
    for (int leaves = 1; leaves >= 0; leaves--) {
        spawn_at(-1, 12, 0);
        walk_for(60, 3, 0, 0);
        cr_assert(player_view().stance == STANCE_GROUND && stage.events[EVENT_LANDED] == 1);
        assert_near(vec3_distance(player(), vec3(8, ROOF, 0)), 0, 0.01);
        walk_at(1, 5, 0);
        walk_for(30, 1, 0, 0);
        assert_near(player().y, ROOF, 0.01);
        if (leaves)
            walk_for(50, 0, 0, 5);
        else
            cr_assert(building_remove(stage.world, HOUSE, &error));
        assert_near(player().y, 0, 0.01);
    }
}

SCENARIO(roof, holds_one_who_steps_down_from_a_crate_on_it)
{
    open_farm(0);
    Shape box = {SHAPE_BOX, {4, 0.3, 0.5}, {0, 0.3, 0}, QUAT_IDENTITY, NULL};
    put_object(7, object_of(&box, on_stage(5, ROOF, 0), 0));
    stage.settings.mask = 1;
    spawn_at(-1, 12, 0);
    stage_unshadow();
    walk_for(40, 3, 0, 0);
    assert_near(player().y, ROOF + 0.6, 0.01);
    walk_for(110, 1, 0, 0);
    assert_near(vec3_distance(player(), vec3(10.5, ROOF, 0)), 0, 0.01);
}

SCENARIO(roof, holds_a_walker_who_hops_on_it_however_weakly)
{
    open_farm(0);
    for (int tenths = 5; tenths <= 50; tenths += 5)
        for (int pace = 2; pace <= 5; pace++) {
            spawn_at(-1, 12, 0);
            walk_for(60, pace, 0, 0);
            walk_at(0, tenths / 10.0, 0);
            walk_for(40, 0, 0, 0);
            assert_near(player().y, ROOF, 0.01);
        }
}

SCENARIO(roof, lets_a_body_be_thrown_over_it)
{
    open_farm(0);
    spawn_at(2, 0, -7);
    cr_assert(body_impulse(stage.world, PLAYER, &(ImpulseSpec){.velocity = {0, 14, 0}}, &error));
    for (int row = 1; row <= 55; row++) {
        double t = row * ROW_MS / 1000;
        assert_verdict(claim_at(2, 14 * t - 5 * t * t, -7 + 5 * t), VERDICT_ACCEPTED);
    }
}

SCENARIO(roof, is_above_the_land_that_the_building_is_dug_into)
{
    open_farm(5);
    spawn_at(-2, 5, 0);
    walk_for(40, 5, 0, 0);
    cr_assert(player().x < 0);
    fly_from(2, 9, 0);
    walk_for(40, 0, -5, 0);
    assert_near(player().y, 6, 0.01);
}

SCENARIO(roof, lets_an_object_pass_over_and_holds_one_that_falls)
{
    open_farm(0);
    Shape box = {SHAPE_BOX, {0.4, 0.4, 0.4}, {0, 0.4, 0}, QUAT_IDENTITY, NULL};
    ObjectSpec spec = object_of(&box, on_stage(-3, 8, 0), 0);
    spec.mass = 10;
    put_object(7, spec);
    MotionResult moved;
    cr_assert(object_move(stage.world, 7, on_stage(10, 8, 0), &moved, &error) && !moved.blocked);
    wait_ms(2000);
    Placement crate;
    cr_assert(world_find(stage.world, 7, &crate));
    assert_near(crate.position.y - stage.origin.y, ROOF, 0.01);
}
