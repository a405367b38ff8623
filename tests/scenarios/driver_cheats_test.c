/* What a driver may try, at once and a little at a time. */
#include "tests/scenarios/garage.h"

GARAGE_SUITE(driver_cheats);

#define ROW_TIMES 5, 50, 400

static void open_plain(void)
{
    sketch_plain();
    garage_open();
}

Test(driver_cheats, a_leap_across_up_or_down_is_refused_scored_and_explained)
{
    open_plain();
    const struct {
        Vec3 claim;
        Verdict verdict;
        Rule rule;
    } leaps[] = {{{70, 0, 0}, VERDICT_TOO_FAST, RULE_SPEED},
                 {{3, 0, 0}, VERDICT_TOO_FAST, RULE_ACCELERATION},
                 {{0, 500, 0}, VERDICT_TOO_HIGH, RULE_HEIGHT},
                 {{0, 1, 0}, VERDICT_TOO_HIGH, RULE_HEIGHT},
                 {{0, -1, 0}, VERDICT_WALL, RULE_FLOOR},
                 {{0, -90, 0}, VERDICT_TOO_FAST, RULE_FALL}};
    for (size_t i = 0; i < COUNT_OF(leaps); i++) {
        car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 20, 8, 90);
        cr_assert_eq(drive_after(50, leaps[i].claim, QUAT_IDENTITY), leaps[i].verdict, "%zu", i);
        const Event *event = &stage.last_event[EVENT_CORRECTION];
        cr_assert(event->id == CAR && event->rule == leaps[i].rule && event->violation >= 1, "%zu",
                  i);
        cr_assert(driven.row.epoch == 1 && driven.row.has_velocity);
        cr_assert_lt(vec3_length(car_at()), 0.5);
        assert_near(car_at().y, 0, 0.02);
        cr_assert_eq(drive_on(1, 50, driven.row.velocity), 0);
    }
}

Test(driver_cheats, gains_little_by_going_faster_or_by_lying_about_time)
{
    open_plain();
    for (DriveMedium medium = 0; medium < DRIVE_MEDIUM_COUNT; medium++)
        FOR_EACH (factor, 1.1, 2, 50)
            FOR_EACH (dt_ms, 20, 400) {
                car_begin("car", vec3(0, 0, 0), medium, 20, 1000, 90);
                cr_assert_gt(drive_on(10, dt_ms, vec3(20 * factor, 0, 0)), 0);
                cr_assert_lt(car_at().x, 1.01 * 20 * 10 + 5.3);
            }
    car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 20, 1000, 90);
    for (int row = 0; row < 200; row++) {
        wait_ms(50);
        drive_now(100, vec3_add(car_at(), vec3(2, 0, 0)), QUAT_IDENTITY);
    }
    cr_assert_eq(last_rule(), RULE_TIME);
    cr_assert_lt(car_at().x, 1.015 * 20 * 11.5 + 5.3);
}

Test(driver_cheats, is_held_to_its_acceleration_from_rest_and_when_it_turns_back)
{
    open_plain();
    FOR_EACH (acceleration, 2, 10)
        FOR_EACH (dt_ms, ROW_TIMES) {
            car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 60, acceleration, 30);
            cr_assert_gt(drive_on(2, dt_ms, vec3(50, 0, 0)), 0);
            cr_assert_lt(car_at().x,
                         1.01 * acceleration * 2 + 2 * 2 + 0.5 + acceleration * 2 * 0.4);
            car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 20, acceleration, 30);
            drive_up_to(120, 20, acceleration);
            cr_assert_gt(drive_on(0.8, dt_ms, vec3(-20, 0, 0)), 0);
            cr_assert_eq(last_rule(), RULE_ACCELERATION);
        }
}

Test(driver_cheats, gets_no_speed_from_a_descent_that_was_refused)
{
    open_plain();
    car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 10, 1000, 90);
    drive_on(6, 1000, vec3(20, -10, 0));
    cr_assert_lt(car_at().x, 1.01 * 10 * 6 + 2.75);
}

Test(driver_cheats, is_held_to_its_turn_rate)
{
    open_plain();
    FOR_EACH (factor, 1.3, 3, 30)
        FOR_EACH (dt_ms, 5, 50) {
            car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 20, 8, 90);
            double turned = 0;
            for (int row = 0; row < 3000 / dt_ms; row++) {
                Quat was = car()->rotation;
                drive_after(dt_ms, car_at(), quat_after(quat_from_yaw(factor * 0.09 * dt_ms), was));
                turned += quat_degrees_between(was, car()->rotation);
            }
            cr_assert_eq(last_rule(), RULE_TURN);
            cr_assert(turned > 200 && turned < 1.01 * 90 * 3.25 + 10, "%g", turned);
        }
}

Test(driver_cheats, gets_through_no_wall_however_thin)
{
    FOR_EACH (thickness, 0.001, 2) {
        sketch_plain();
        sketch_box((Box){{100, 0, -900}, {100 + thickness, 6, 900}}, false);
        garage_open();
        for (DriveMedium medium = 0; medium < DRIVE_MEDIUM_COUNT; medium++)
            FOR_EACH (speed, 2, 40)
                FOR_EACH (dt_ms, 20, 1000) {
                    car_begin("car", vec3(speed > 2 ? 0 : 90, 0, 0), medium, speed, 20, 90);
                    drive_up_to(95, speed, 20);
                    cr_assert_gt(drive_on(4, dt_ms, vec3(speed, 0, 0)), 0);
                    cr_assert_lt(car_at().x, 98.16 + speed / 60);
                }
    }
}

Test(driver_cheats, is_stopped_by_objects_and_parked_vehicles)
{
    open_plain();
    FOR_EACH (is_object, 0, 1) {
        car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 5, 50, 90);
        Shape post = {.kind = SHAPE_BOX, .half = {0.05, 2, 0.05}};
        if (is_object)
            put_object(9, object_of(&post, vec3(10, 2, 0.6), 0));
        else
            add_vehicle(9, "car", vec3(12, 0, 0));
        drive_on(4, 50, vec3(5, 0, 0));
        cr_assert_eq(driven.row.verdict, VERDICT_ENVELOPE);
        cr_assert(stage.events[EVENT_CONTACT] == 1 && stage.last_event[EVENT_CONTACT].other == 9);
        assert_near(car_at().x, 8.1, 0.2);
    }
}

Test(driver_cheats, climbs_no_cliff)
{
    FOR_EACH (slope, 1.4, 3, 50) {
        sketch_plain();
        sketch_ramp((Box){{20, 0, -99}, {20 + 30 / slope, 30, 99}});
        garage_open();
        FOR_EACH (dt_ms, 20, 400)
            FOR_EACH (speed, 1, 8) {
                car_begin("car", vec3(12, 0, 0), DRIVE_GROUND, 8, 50, 90);
                for (int row = 0; row < 12000 / dt_ms; row++) {
                    double along = speed * dt_ms / 1000,
                           y = car_at().x < 17.5 ? 0 : car_at().y + along,
                           x = y > 0 ? lesser(car_at().x + along, 19.9 + y / slope)
                                     : car_at().x + along;
                    drive_after(dt_ms, vec3(x, y, 0), pitched(slope * lesser(y / 2, 1)));
                    cr_assert_lt(car_at().y, 6.5, "%g m: slope %g, rows of %g ms, %g m/s",
                                 car_at().y, slope, dt_ms, speed);
                }
            }
    }
}

Test(driver_cheats, a_car_neither_flies_nor_hangs)
{
    sketch_plain();
    sketch_box((Box){{-50, 0, -9}, {0, 40, 9}}, false);
    garage_open();
    FOR_EACH (dt_ms, ROW_TIMES) {
        car_begin("car", vec3(10, 0, 0), DRIVE_GROUND, 10, 50, 90);
        drive_on(6, dt_ms, vec3(5, 0.5, 0));
        cr_assert_lt(car_at().y, 0.8, "%g m after rows of %g ms", car_at().y, dt_ms);
        car_begin("car", vec3(-3, 40, 0), DRIVE_GROUND, 10, 50, 90);
        drive_on(10, dt_ms, vec3(5, 0, 0));
        cr_assert_lt(car_at().y, 0.8, "%g m after rows of %g ms", car_at().y, dt_ms);
    }
    /* With rows that have no time in them, and then with none. */
    FOR_EACH (is_silent, 0, 1) {
        car_begin("car", vec3(10, 40, 0), DRIVE_GROUND, 10, 50, 90);
        for (int row = 0; row < 120; row++) {
            wait_ms(50);
            if (!is_silent)
                drive_now(1, car_at(), QUAT_IDENTITY);
        }
        cr_assert_lt(car_at().y, is_silent ? 0.02 : 0.6);
        cr_assert_eq(stage.events[EVENT_CORRECTION] > 0, !is_silent);
        cr_assert_gt(car()->driver->epoch, 0);
    }
}

Test(driver_cheats, is_put_on_the_ground_by_a_row_that_outlasts_its_fall)
{
    open_plain();
    car_begin("car", vec3(0, 4, 0), DRIVE_GROUND, 10, 5, 90);
    cr_assert_eq(drive_after(1400, car_at(), QUAT_IDENTITY), VERDICT_TOO_HIGH);
    assert_near(car_at().y, 0, 0.02);
}

Test(driver_cheats, hangs_between_two_walls_but_not_beside_one)
{
    FOR_EACH (other, 1.01, 3) {
        sketch_plain();
        sketch_box((Box){{-9, 0, -2}, {9, 30, -1.01}}, false);
        sketch_box((Box){{-9, 0, other}, {9, 30, 5}}, false);
        garage_open();
        car_begin("car", vec3(0, 20, 0), DRIVE_GROUND, 10, 5, 90);
        drive_on(5, 50, vec3(0, 0, 0));
        assert_near(car_at().y, other < 2 ? 20 : 0, 0.75);
    }
}

Test(driver_cheats, a_built_ramp_takes_it_up_and_the_wall_of_the_same_mesh_stops_it)
{
    sketch_ramp((Box){{5, 0, -9}, {15, 3, 9}});
    sketch_box((Box){{15, 3, -9}, {25, 3, 9}}, false);
    sketch_box((Box){{22, 3, 0.6}, {22.1, 9, 9}}, false);
    sketch_save("piece.obj");
    sketch_plain();
    garage_open();
    car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 5, 50, 90);
    add_piece(9);
    for (int row = 1; row < 150; row++) {
        double x = car_at().x + 0.2;
        Verdict verdict = drive_after(50, vec3(x, clamp(0.3 * (x - 5), 0, 3) - 0.2 * (x > 16), 0),
                                      pitched(x > 5 && x < 15 ? 0.3 : 0));
        cr_assert(x > 20 || verdict == VERDICT_ACCEPTED, "verdict %d at %g", verdict, x);
    }
    cr_assert(driven.row.verdict == VERDICT_ENVELOPE && car_at().x < 20.3);
}

Test(driver_cheats, a_parked_car_falls_when_its_bridge_goes_and_an_aircraft_hovers)
{
    open_plain();
    FOR_EACH (flies, 0, 1) {
        car_begin("car", vec3(0, 10, 0), flies ? DRIVE_AIR : DRIVE_GROUND, 10, 5, 90);
        Shape slab = {.kind = SHAPE_BOX, .half = {9, 0.05, 9}};
        put_object(9, object_of(&slab, vec3(0, 9.95, 0), 0));
        wait_ms(5000);
        cr_assert_eq(car_at().y, 10);
        cr_assert(object_remove(stage.world, 9, &(Error){0}));
        wait_ms(4000);
        assert_near(car_at().y, flies ? 10 : 0, 0.02);
    }
}

Test(driver_cheats, a_boat_stays_on_its_water)
{
    sketch_box((Box){{-99, -3, -99}, {99, -3, 99}}, false);
    sketch_ramp((Box){{20, -3, -99}, {84, 0.2, 99}});
    sketch_box((Box){{84, -3, -99}, {400, 0.2, 99}}, false);
    garage_open();
    /* The water ends at the shore, or goes on under the land. */
    FOR_EACH (end, 80, 999)
        FOR_EACH (speed, 1, 10)
            FOR_EACH (dt_ms, 20, 400) {
                car_begin("car", vec3(70, 0.2, 0), DRIVE_WATER, 10, 50, 90);
                add_water(9, (Box){{-99, -9, -99}, {end, 0, 99}});
                drive_on(speed > 1 ? 4 : 20, dt_ms, vec3(speed, 0, 0));
                cr_assert_eq(last_rule(), RULE_MEDIUM);
                cr_assert(car_at().x > 79 && car_at().x < 86, "%g", car_at().x);
                cr_assert_eq(drive_on(2, dt_ms, vec3(-1, 0, 0)), 0);
            }
}

Test(driver_cheats, is_only_reported_in_observe_mode)
{
    open_plain();
    car_begin("car", vec3(0, 0, 0), DRIVE_GROUND, 20, 8, 90);
    world_set_observe(stage.world, true);
    cr_assert_eq(drive_after(50, vec3(70, 0, 0), QUAT_IDENTITY), VERDICT_TOO_FAST);
    cr_assert(car_at().x == 70 && driven.row.epoch == 0 &&
              stage.last_event[EVENT_CORRECTION].observed);
    drive_up_to(100, 20, 8);
    cr_assert_gt(vehicle_score(stage.world, car()), 2);
}

Test(driver_cheats, throws_no_rider_faster_by_holding_rows_back)
{
    open_plain();
    car_begin("van", vec3(0, 0, 0), DRIVE_GROUND, 20, 1000, 90);
    wait_ms(3000);
    cr_assert_eq(drive_now(1400, vec3(28, 0, 0), QUAT_IDENTITY), VERDICT_ACCEPTED);
    assert_near(frame_velocity(car(), vec3(0, 0, 0), world_clock(stage.world)).x, 20, 0.01);
}
