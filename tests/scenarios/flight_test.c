/* Impulses, falls and landings: what a flight allows, and what is told of its end. */
#include "tests/scenarios/play.h"

PLAY_SUITE(scenario_flight);

static void push(Vec3 velocity)
{
    Error error;
    cr_assert(body_impulse(stage.world, PLAYER, &(ImpulseSpec){.velocity = velocity}, &error), "%s",
              error.message);
}

/* Follows the impulse for 0.1 s, then claims along `way` at its speed and `speed` together until it
 * lands. Gives how far it got along `way`. */
static double turn_in_flight(Vec3 impulse, Vec2 way, double dt_ms)
{
    spawn_in(0, vec3(0, 0, 0));
    push(impulse);
    double dt = dt_ms / 1000, turned_at = 0;
    for (int row = 1; row * dt < 2 * impulse.y / GRAVITY; row++) {
        double t = row * dt, height = (impulse.y - GRAVITY * t / 2) * t;
        Vec2 step = t <= 0.1001 ? vec2(impulse.x * dt, 0) : vec2_scale(way, (impulse.x + 5) * dt);
        claim_after(dt_ms, vec2_at(vec2_add(vec2_of(player()), step), height), 0);
        turned_at = t <= 0.1001 ? vec2_dot(vec2_of(player()), way) : turned_at;
    }
    return vec2_dot(vec2_of(player()), way) - turned_at;
}

Test(scenario_flight, an_impulse_adds_speed_in_its_own_direction_only)
{
    add_ground();
    FOR_EACH (across, 7, 12, 30)
        FOR_EACH (dt_ms, 20, 50, 100) {
            Vec3 impulse = {across, 8, 0};
            double bound = 5 * 1.015 * (2 * impulse.y / GRAVITY - 0.1) + 1.25;
            FOR_EACH (degrees, 90, 135, 180) {
                Vec2 way = {cos_degrees(degrees), sin_degrees(degrees)};
                double gone = turn_in_flight(impulse, way, dt_ms);
                cr_expect_leq(gone, bound, "%.1f m at %g° to a push of %g m/s, in rows of %g ms",
                              gone, degrees, across, dt_ms);
            }
            turn_in_flight(impulse, vec2(1, 0), dt_ms);
            cr_expect_eq(stage.events[EVENT_CORRECTION], 0, "with the push: %s", last_fault());
        }
}

#define TOWER_Z(height) ((height)-50)

static void add_tower(double height)
{
    add_floor(height, -3, 0, TOWER_Z(height) - 0.5, TOWER_Z(height) + 0.5);
}

/* Steps off that tower, and stands clear of its edge at its height. */
static Vec3 step_off(double height)
{
    Vec3 edge = {0.55, height, TOWER_Z(height)};
    spawn_in(0, vec3(0, edge.y, edge.z));
    claim_after(ROW_MS, vec3(0.3, edge.y, edge.z), 0);
    claim_after(ROW_MS, edge, 0);
    return edge;
}

/* Falls honestly from there, for as long as its rows stay above `lowest`. Gives the time taken. */
static double fall_to(Vec3 from, double speed, double lowest, double dt_ms)
{
    double t = 0;
    for (;;) {
        double next = t + dt_ms / 1000, drop = (speed + GRAVITY * next / 2) * next;
        if (from.y - drop < lowest)
            return t;
        cr_assert(claim_stands(dt_ms, vec3_raised(from, -drop), 0), "%s", last_fault());
        t = next;
    }
}

static double impact_after(double height, double speed)
{
    return sqrt(speed * speed + 2 * GRAVITY * height);
}

static bool landed_once_at(double speed)
{
    return stage.events[EVENT_LANDED] == 1 &&
           fabs(stage.last_event[EVENT_LANDED].amount - speed) <= 0.1 * speed;
}

#define EXPECT_LANDING(speed, format, ...)                                                         \
    cr_expect(landed_once_at(speed), "%d landings, the last at %.1f m/s and not %.1f; " format,    \
              stage.events[EVENT_LANDED], stage.last_event[EVENT_LANDED].amount, speed,            \
              __VA_ARGS__)

Test(scenario_flight, a_fall_that_stops_short_of_the_ground_lands_at_its_true_speed)
{
    add_ground();
    FOR_EACH (height, 8, 30, 60)
        add_tower(height);
    FOR_EACH (height, 8, 30, 60)
        FOR_EACH (short_by, 0.2, 0.3, 0.6)
            FOR_EACH (dt_ms, 16, 50, 100)
                FOR_EACH (claims, 1, 2, 4) {
                    Vec3 edge = step_off(height);
                    fall_to(edge, 0, short_by, dt_ms);
                    for (int i = 0; i < claims; i++)
                        claim_after(dt_ms, vec2_at(vec2_of(edge), short_by), 0);
                    wait_ms(3000);
                    EXPECT_LANDING(impact_after(height, 0), "%g claims at %g m, rows of %g ms",
                                   claims, short_by, dt_ms);
                }
}

Test(scenario_flight, a_landing_between_two_rows_is_told_of)
{
    add_ground();
    FOR_EACH (height, 3, 8, 30)
        add_tower(height);
    FOR_EACH (height, 3, 8, 30)
        FOR_EACH (dt_ms, 50, 100, 200) {
            Vec3 edge = step_off(height);
            fall_to(edge, 0, 0.17, dt_ms);
            /* The next row is already on the way up again. */
            for (int row = 0; row * dt_ms < 450; row++) {
                double t = greater(0.04, dt_ms / 4000) + row * dt_ms / 1000;
                claim_after(dt_ms, vec2_at(vec2_of(edge), jump_height(t)), 0);
            }
            EXPECT_LANDING(impact_after(height, 0), "rows of %g ms; %s", dt_ms, last_fault());
        }
}

Test(scenario_flight, a_body_that_is_slammed_down_lands_at_its_true_speed)
{
    add_ground();
    FOR_EACH (height, 3, 10)
        add_tower(height);
    FOR_EACH (height, 3, 10)
        FOR_EACH (slam, 10, 20, 35)
            FOR_EACH (dt_ms, 16, 50) {
                Vec3 edge = step_off(height);
                push(vec3(0, -slam, 0));
                fall_to(edge, slam, 0, dt_ms);
                claim_after(dt_ms, vec2_at(vec2_of(edge), 0), 0);
                EXPECT_LANDING(impact_after(height, slam), "from %g m, rows of %g ms", height,
                               dt_ms);
            }
}

Test(scenario_flight, rows_with_little_time_in_them_slow_no_fall)
{
    add_ground();
    FOR_EACH (height, 20, 60, 100)
        add_tower(height);
    FOR_EACH (height, 20, 60, 100)
        FOR_EACH (dt_ms, 0, 1, 5, 20) {
            step_off(height);
            int ticks = 0;
            for (; player().y > stage.settings.skin && ticks < 1000; ticks++) {
                wait_ms(ROW_MS);
                send_row(world_move, player(), 0, dt_ms);
            }
            wait_ms(3000);
            /* From 60 m, that is 6 s. */
            cr_expect_leq(ticks * 0.05, sqrt(2 * height / GRAVITY) + 2.5,
                          "%g m took %.1f s with a dt_ms of %g", height, ticks * 0.05, dt_ms);
            EXPECT_LANDING(impact_after(height, 0), "dt_ms %g", dt_ms);
        }
}

/* Falls for that long as an engine does whose air holds it to `fall_speed`. False if corrected. */
static bool glide(double *speed, double seconds, double dt_ms)
{
    for (int row = 0; row < seconds * 1000 / dt_ms; row++) {
        double next = lesser(*speed + GRAVITY * dt_ms / 1000, stage.settings.fall_speed),
               drop = (lesser(*speed, next) + next) / 2 * dt_ms / 1000;
        *speed = next;
        if (!claim_stands(dt_ms, vec3_raised(player(), -drop), 0))
            return false;
    }
    return true;
}

static void change_setting(const char *name, double value, bool waits)
{
    Error error;
    use_setting(name, value);
    cr_assert(apply_settings(waits ? stage.seq + 1 : 0, &error), "%s", error.message);
}

Test(scenario_flight, a_new_fall_speed_counts_from_its_row_on)
{
    add_ground();
    add_tower(140);
    FOR_EACH (slow, 1, 2, 6)
        FOR_EACH (seconds, 1, 5)
            FOR_EACH (dt_ms, 20, 50, 200)
                FOR_EACH (waits, 0, 1) {
                    double speed = 0;
                    use_setting("fall_speed", slow);
                    step_off(140);
                    bool stood = glide(&speed, seconds, dt_ms);
                    change_setting("fall_speed", 50, waits != 0);
                    stood = stood && glide(&speed, 2, dt_ms);
                    change_setting("fall_speed", slow, waits != 0);
                    cr_expect(stood && glide(&speed, 2, dt_ms),
                              "after %g s at %g m/s, in rows of %g ms: %s", seconds, slow, dt_ms,
                              last_fault());
                }
}

Test(scenario_flight, a_jump_speed_that_is_set_in_the_air_leaves_that_jump_as_it_was)
{
    add_ground();
    FOR_EACH (next, 0, 2, 12)
        FOR_EACH (changed_at, 2, 8, 14) {
            use_setting("jump_speed", 5);
            spawn_in(0, vec3(0, 0, 0));
            bool stood = true;
            for (int row = 1; row <= 21 && stood; row++) {
                if (row == changed_at)
                    change_setting("jump_speed", next, false);
                stood = claim_stands(ROW_MS, vec3(0, greater(jump_height(row * 0.05), 0), 0), 0);
            }
            cr_expect(stood, "set to %g at row %g: %s", next, changed_at, last_fault());
        }
}
