/* Jumps from floors that rise or sink: decks and escalators. */
#include "tests/scenarios/garage.h"

GARAGE_SUITE(rising_floor);

#define THING 31

Test(rising_floor, a_jump_from_an_escalator_stands_in_long_rows)
{
    add_ground();
    FOR_EACH (dt, 50, 100, 200)
        FOR_EACH (rise, 1, 2, 4) {
            play_again();
            ObjectSpec spec = box_at(vec3(0, 0.25, 0), vec3(90, 0.25, 90));
            spec.flow = vec3(2, rise, 0);
            put_object(THING, spec);
            spawn_in(0, vec3(0, 0.5, 0));
            bool ok = true;
            for (int row = -5; row * dt < 2500 && ok; row++) {
                double t = greater(row * dt / 1000, 0);
                ok = claim_stands(dt,
                                  vec3(2 * (row + 6) * dt / 1000,
                                       0.5 + greater((5 + rise - GRAVITY * t / 2) * t, 0), 0),
                                  0);
            }
            cr_expect(ok, "%g ms, rise %g: %s", dt, rise, last_fault());
        }
}

/* Whether a jump with that launch speed stands, on a deck that keeps its speed. */
static bool jumps_at(double launch, double rise, double tick, double held_ms, double extra)
{
    play_again();
    add_vehicle(CAR, "raft", vec3(0, 200, 0));
    spawn_in(CAR, vec3(0, 0, 0));
    double sent = 0;
    double now = 0;
    while (now < 8000) {
        cr_assert(vehicle_move(stage.world, CAR, vec3(0, 200 + rise * now / 1000, 0), QUAT_IDENTITY,
                               &(MotionResult){0}, &(Error){0}));
        wait_ms(tick);
        now += tick;
        if (now > 4000 && now <= 4000 + held_ms)
            continue;
        sent += tick;
        double t = greater(sent - 4500, 0) / 1000, y = (launch - GRAVITY * t / 2) * t;
        if (y < 0)
            return true;
        y += t > 0.45 && t < 0.7 ? extra : 0;
        if (send_row(world_move, vec3(0, y, 0), CAR, tick) != VERDICT_ACCEPTED)
            return false;
    }
    return true;
}

Test(rising_floor, a_deck_at_a_steady_speed_gives_no_height)
{
    sketch_plain();
    garage_open();
    FOR_EACH (rise, 0, 3, 10, 20, -3, -10, -20)
        FOR_EACH (tick, 20, 50)
            FOR_EACH (held, 0, 900) {
                double most = 0;
                cr_assert(jumps_at(5, rise, tick, held, 0), "%s", last_fault());
                while (most < 3 && jumps_at(5, rise, tick, held, most + 0.1))
                    most += 0.1;
                cr_expect_lt(most, 0.25, "%g m over the arc at %g m/s, tick %g, held %g", most,
                             rise, tick, held);
            }
}

Test(rising_floor, a_ladder_on_a_driven_deck_gives_no_flight)
{
    sketch_plain();
    garage_open();
    FOR_EACH (rise, 0, 0.5) {
        car_begin("raft", vec3(0, 20, 0), DRIVE_AIR, 5, 50, 90);
        ObjectSpec spec = box_at(vec3(0, 1.5, 0), vec3(0.1, 1.5, 0.5));
        spec.medium = MEDIUM_LADDER;
        spec.parent = CAR;
        put_object(THING, spec);
        spawn_in(CAR, vec3(-0.6, 0, 0));
        double highest = 0;
        for (int row = 1; row <= 160; row++) {
            drive_honestly(ROW_MS, vec3(0, 20 + rise * 0.05 * row, 0), QUAT_IDENTITY);
            double y = row <= 100 ? 0 : row <= 120 ? 0.09 * (row - 100) : highest + 1;
            if (send_row(world_move, vec3(-0.6, y, 0), CAR, ROW_MS) != VERDICT_ACCEPTED)
                break;
            highest = greater(highest, y);
        }
        cr_expect_lt(highest, 5, "%g m, deck rising at %g: %s", highest, rise, last_fault());
    }
}
