/* What drivers really do, none of which may be corrected. */
#include "tests/scenarios/garage.h"

GARAGE_SUITE(honest_driver);

#define ROW_TIMES 1000.0 / 60, 50, 100, 400

/* Each car is at its limit from rest on. */
static double distance_at(double seconds, double speed, double acceleration)
{
    double speeding = lesser(seconds, speed / acceleration);
    return acceleration * speeding * speeding / 2 + speed * (seconds - speeding);
}

/* Level, up at `slope` from x = 40 to 60, and level again. */
static double hill(double x, double slope)
{
    return slope * clamp(x - 40, 0, 20);
}

Test(honest_driver, climbs_and_descends_a_hill_on_its_axles)
{
    FOR_EACH (slope, 0.1, 0.4, 0.65) {
        sketch_plain();
        sketch_ramp((Box){{40, 0, -9}, {60, 20 * slope, 9}});
        sketch_box((Box){{60, 0, -9}, {200, 20 * slope, 9}}, false);
        garage_open();
        FOR_EACH (way, 1, -1)
            FOR_EACH (speed, 3, 20)
                FOR_EACH (dt_ms, ROW_TIMES) {
                    double start = 50 - way * (speed > 3 ? 50 : 15), x = start;
                    car_begin("car", vec3(x, hill(x, slope), 0), DRIVE_GROUND, speed, 8, 90);
                    for (int row = 1; way * (x - 50) < 20; row++) {
                        x = start + way * distance_at(row * dt_ms / 1000, speed, 8);
                        double front = hill(x + 1.3, slope), rear = hill(x - 1.3, slope);
                        drive_honestly(dt_ms, vec3(x, (front + rear) / 2, 0),
                                       pitched((front - rear) / 2.6));
                    }
                }
    }
}

Test(honest_driver, takes_kerbs_and_bobs_on_its_springs)
{
    FOR_EACH (kerb, 0.1, 0.3) {
        sketch_plain();
        sketch_box((Box){{10, 0, -9}, {20, kerb, 9}}, false);
        garage_open();
        FOR_EACH (dt_ms, ROW_TIMES) {
            car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 10, 8, 90);
            for (int row = 1; car_at().x < 30; row++) {
                double seconds = row * dt_ms / 1000, x = distance_at(seconds, 10, 8);
                drive_honestly(dt_ms,
                               vec3(x, (x > 10 && x < 20) * kerb + 0.1 * sin(9 * seconds), 0),
                               pitched(0.02 * sin(7 * seconds)));
            }
        }
    }
}

Test(honest_driver, jumps_off_a_ramp_and_over_a_wall)
{
    FOR_EACH (slope, 0.25, 0.6) {
        sketch_plain();
        sketch_ramp((Box){{100, 0, -4}, {106, 6 * slope, 4}});
        sketch_box((Box){{112, 0, -50}, {112.1, 1.5, 50}}, false);
        garage_open();
        FOR_EACH (speed, 15, 35)
            FOR_EACH (dt_ms, ROW_TIMES) {
                car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, speed, 10, 90);
                for (int row = 1; car_at().x < 280; row++) {
                    double x = distance_at(row * dt_ms / 1000, speed, 10),
                           flown = greater(x - 106, 0) / speed,
                           y = greater(slope * (x - 100) - GRAVITY * flown * flown / 2, 0);
                    drive_honestly(dt_ms, vec3(x, y, 0),
                                   pitched(y > 0 ? slope * clamp(1 - flown, 0, 1) : 0));
                }
            }
    }
}

Test(honest_driver, stops_at_once_or_bounces_and_spins_at_a_wall)
{
    sketch_plain();
    sketch_box((Box){{102, 0, -50}, {102.1, 4, 50}}, false);
    garage_open();
    FOR_EACH (speed, 8, 30)
        FOR_EACH (bounce, 0, 0.3, 0.9)
            FOR_EACH (dt_ms, ROW_TIMES) {
                car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, speed, 10, 45);
                for (int row = 1; row * dt_ms < 1000 * (100 / speed + 3); row++) {
                    double x = distance_at(row * dt_ms / 1000, speed, 10),
                           back = bounce * greater(x - 100, 0);
                    drive_honestly(dt_ms, vec3(lesser(x, 100) - back, 0, 0),
                                   quat_from_yaw(lesser(10 * back, 100)));
                }
            }
}

Test(honest_driver, rolls_faster_downhill_and_slowly_loses_that_speed)
{
    sketch_plain();
    sketch_ramp((Box){{0, 0, -9}, {200, 50, 9}});
    garage_open();
    FOR_EACH (dt_ms, ROW_TIMES) {
        car_begin("car", vec3(190, 47.5, 0), DRIVE_GROUND, 10, 2, 90);
        double x = 190, speed = 0, seconds = dt_ms / 1000;
        while (x > -400) {
            double gain = x > 0 ? GRAVITY * 0.25 / (1 + 0.25 * 0.25) + 2 * (speed < 10) : -0.7;
            x -= (speed + gain * seconds / 2) * seconds;
            speed += gain * seconds;
            drive_honestly(dt_ms, vec3(x, greater(x / 4, 0), 0), pitched(x > 0 ? 0.25 : 0));
        }
        cr_assert_gt(speed, 15);
    }
}

Test(honest_driver, circles_at_its_turn_rate_with_rows_late_and_bunched)
{
    sketch_plain();
    garage_open();
    for (DriveMedium medium = 0; medium < DRIVE_MEDIUM_COUNT; medium++)
        FOR_EACH (bunch, 1, 4, 25) {
            car_begin("car", vec3(0, 0, 0), medium, 20, 6, 90);
            Vec3 at = {0};
            for (int row = 1; row <= 300; row++) {
                double yaw = 4.5 * row, run = lesser(0.3 * (row - 0.5), 20) * 0.05;
                at = vec3_add(at, vec3(run * cos_degrees(yaw), 0, -run * sin_degrees(yaw)));
                wait_ms(fmod(row, bunch) == 1 || bunch == 1 ? 50 * bunch : 0);
                cr_assert_eq(drive_now(50, at, quat_from_yaw(yaw)), VERDICT_ACCEPTED);
                /* What a rider would be thrown off with. */
                assert_near(
                    vec3_length(frame_velocity(car(), vec3(0, 0, 0), world_clock(stage.world))),
                    run / 0.05, 0.01);
            }
        }
}

Test(honest_driver, carries_its_riders_and_pushes_those_in_its_way)
{
    sketch_plain();
    garage_open();
    car_begin("van", vec3(0, 0, 0), DRIVE_GROUND, 10, 5, 90);
    Error error;
    cr_assert(body_spawn(stage.world, 3, vec3(-6, 0, 0), 0, &stage.settings, &error));
    spawn_in(CAR, vec3(0, 0.5, 0));
    for (int row = 1; row <= 100; row++) {
        drive_honestly(50, vec3(-distance_at(row * 0.05, 10, 5), 0, 0), QUAT_IDENTITY);
        cr_assert_eq(send_row(world_move, vec3(sin(row / 10.0), 0.5, 0), CAR, 50),
                     VERDICT_ACCEPTED);
        cr_assert_eq(stage.last.parent, CAR);
        cr_assert(place_of(3).x < car_at().x - 2 || fabs(place_of(3).z) > 1);
    }
    cr_assert_gt(stage.events[EVENT_DISPLACED], 0);
}

Test(honest_driver, is_rammed_by_another_and_overlaps_it)
{
    sketch_plain();
    garage_open();
    car_begin("car", vec3(40, 0, 0), DRIVE_GROUND, 20, 2, 45);
    add_vehicle(CAR + 1, "car", vec3(0, 0, 0));
    for (int row = 1; row <= 80; row++) {
        double x = distance_at(row * 0.05, 18, 15);
        DriveRow other = {{CAR + 1, row, 0, 50, {x, 0, 0}, 0}, QUAT_IDENTITY};
        cr_assert_eq(world_drive(stage.world, &other).row.verdict, VERDICT_ACCEPTED);
        drive_honestly(50, vec3(greater(40, x + 2), 0, 0),
                       quat_from_yaw(clamp(20 * (x - 38), 0, 180)));
    }
}

Test(honest_driver, takes_up_a_velocity_that_the_game_gave_it)
{
    sketch_plain();
    garage_open();
    car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 10, 2, 45);
    DriverSettings settings = vehicle_settings(car());
    cr_assert(vehicle_set(stage.world, CAR, &settings, &(Vec3){25, 12, 0}, &(Error){0}));
    cr_assert_eq(drive_on(0.4, 50, vec3(0, 0, 0)), 0);
    for (int row = 1; row < 48; row++)
        drive_honestly(50, vec3(25 * row * 0.05, (12 - GRAVITY * row * 0.025) * row * 0.05, 0),
                       QUAT_IDENTITY);
}

Test(honest_driver, a_boat_keeps_its_level_in_a_world_with_no_water)
{
    sketch_box((Box){{-99, -5, -99}, {99, -5, 99}}, false);
    sketch_ramp((Box){{50, -5, -99}, {70, 5, 99}});
    garage_open();
    car_begin("car", vec3(0, -0.5, 0), DRIVE_WATER, 10, 5, 45);
    for (int row = 1; car_at().x < 40; row++)
        drive_honestly(50, vec3(distance_at(row * 0.05, 10, 5), -0.5 + 0.6 * sin(row / 9.0), 0),
                       QUAT_IDENTITY);
    cr_assert_gt(drive_on(3, 50, vec3(3, 1.5, 0)), 0);
    cr_assert_lt(car_at().y, 1.5);
    drive_on(10, 50, vec3(3, 0, 0));
    wait_ms(5000);
    cr_assert_lt(car_at().y, 2);
    cr_assert_lt(car_at().x, 62);
}
