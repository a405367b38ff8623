/* What stands out of a vehicle's envelope: the pieces that are attached to it, and its riders. */
#include "tests/scenarios/garage.h"

GARAGE_SUITE(attached);

#define WALL 9

/* A pier whose underside is 1 m above the raft's deck. */
static void open_pier(void)
{
    sketch_box((Box){{-99, -5, -99}, {99, -5, 99}}, false);
    sketch_box((Box){{20, 1, -30}, {20.2, 4, 30}}, false);
    garage_open();
}

static void attach_wall(Id parent, Vec3 at)
{
    Shape wall = {.kind = SHAPE_BOX, .half = {0.1, 1, 1}};
    put_object(parent + WALL, object_of(&wall, vec3_raised(at, 1), parent));
}

static MotionResult move_to(Vec3 place, double yaw)
{
    MotionResult motion;
    wait_ms(50);
    cr_assert(vehicle_move(stage.world, CAR, place, quat_from_yaw(yaw), &motion, &(Error){0}));
    return motion;
}

Test(attached, a_wall_stops_its_raft_at_a_pier_until_it_is_removed)
{
    open_pier();
    FOR_EACH (out, 0, 1.9, 12)
        FOR_EACH (is_driven, 0, 1) {
            car_begin("raft", vec3(0, 0, 0), DRIVE_WATER, 5, 50, 90);
            attach_wall(CAR, vec3(out, 0, 0));
            if (is_driven)
                cr_assert_gt(drive_on(6, 50, vec3(5, 0, 0)), 0);
            else
                cr_assert(move_to(vec3(40, 0, 0), 0).blocked);
            assert_near(car_at().x, 19.9 - out, is_driven ? 0.1 : 0.01);
            cr_assert(object_remove(stage.world, CAR + WALL, &(Error){0}));
            cr_assert(!move_to(vec3(40, 0, 0), 0).blocked);
        }
}

Test(attached, a_wall_stops_a_turn_and_another_vehicle)
{
    open_pier();
    car_begin("raft", vec3(14, 0, 0), DRIVE_WATER, 5, 50, 90);
    attach_wall(CAR, vec3(0, 0, 9));
    cr_assert(move_to(car_at(), 90).blocked);
    car_begin("car", vec3(0, 0.5, 10), DRIVE_WATER, 5, 50, 90);
    add_vehicle(CAR + 1, "raft", vec3(10, 0, 0));
    attach_wall(CAR + 1, vec3(0, 0, 10));
    cr_assert_eq(move_to(vec3(15, 0.5, 10), 0).other, CAR + 1 + WALL);
    assert_near(car_at().x, 7.9, 0.01);
}

Test(attached, a_wall_pushes_a_body_ashore)
{
    sketch_plain();
    garage_open();
    car_begin("raft", vec3(0, 0.1, 0), DRIVE_GROUND, 5, 50, 90);
    attach_wall(CAR, vec3(0, 0, 6));
    spawn_in(0, vec3(3, 0, 6));
    for (int tick = 1; tick <= 20; tick++)
        move_to(vec3(0.3 * tick, 0.1, 0), 0);
    assert_near(place_of(PLAYER).x, 6.5, 0.05);
}

Test(attached, a_rider_is_brushed_off_by_what_its_raft_passes_under)
{
    open_pier();
    FOR_EACH (step, 0.1, 3, 30)
        FOR_EACH (is_driven, 0, 1) {
            car_begin("raft", vec3(10, 0, 0), DRIVE_WATER, 600, 1e5, 90);
            spawn_in(CAR, vec3(0, 0, 0));
            while (car_at().x < 30) {
                Vec3 next = vec3_add(car_at(), vec3(step, 0, 0));
                if (is_driven)
                    drive_honestly(50, next, QUAT_IDENTITY);
                else
                    cr_assert(!move_to(next, 0).blocked);
                cr_assert_lt(place_of(PLAYER).x, 19.71);
            }
            cr_assert_gt(stage.events[EVENT_DISPLACED], 0);
        }
}

Test(attached, a_rider_walks_through_nothing_that_hangs_over_the_deck)
{
    open_pier();
    car_begin("raft", vec3(20, 0, 0), DRIVE_WATER, 5, 50, 90);
    spawn_in(CAR, vec3(-1, 0, 0));
    for (int row = 0; row < 20; row++)
        claim_after(50, vec3(place_of(PLAYER).x - 20 + 0.2, 0, 0), CAR);
    cr_assert_lt(place_of(PLAYER).x, 19.71);
}
