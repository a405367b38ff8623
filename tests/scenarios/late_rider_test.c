/* An honest player who sees vehicles late, on them and beside them. Each is simulated in the world
 * as it sees it, and its claims reach the daemon at once. Times are in seconds. */
#include "tests/scenarios/play.h"

PLAY_SUITE(scenario_late_rider);

/* The ship is at rest at `start` until time 0, and then sails, or heaves if it has a period. */
typedef struct {
    Vec3 start, velocity;
    double period;
    double late;                /* how late the player sees it */
    double dt;                  /* between the player's rows */
    double held_from, held_for; /* its moves of this time are held up, and then come together */
    double now, moved_at, seen; /* `seen` is the player's time */
} Voyage;

static Vec3 ship_at(const Voyage *voyage, double time)
{
    double t = greater(time, 0), turn = 2 * M_PI / voyage->period;
    return vec3_add(voyage->start,
                    vec3_scale(voyage->velocity, voyage->period > 0 ? sin(t * turn) / turn : t));
}

/* Goes on to the time of the player's next row. The game moves the ship at every tick. */
static void sail_on(Voyage *voyage)
{
    for (long ms = lround(voyage->dt * 1000); ms > 0; ms -= 5) {
        wait_ms(5);
        voyage->now += 0.005;
        bool is_held =
            voyage->now > voyage->held_from && voyage->now < voyage->held_from + voyage->held_for;
        while (!is_held && voyage->moved_at + 0.05 < voyage->now + 1e-6) {
            voyage->moved_at += 0.05;
            ship_move(ship_at(voyage, voyage->moved_at));
        }
    }
    voyage->seen = voyage->now - voyage->late;
}

/* The player claims a place in the world as it sees it, in the ship's frame or the world's. */
static bool stands_at(const Voyage *voyage, Vec3 place, bool is_local)
{
    int64_t epoch = stage.epoch;
    Vec3 claimed = is_local ? vec3_sub(place, ship_at(voyage, voyage->seen)) : place;
    return send_row(world_move, claimed, is_local ? SHIP : 0, voyage->dt * 1000) ==
               VERDICT_ACCEPTED &&
           stage.epoch == epoch;
}

static bool stands_aboard(Voyage voyage)
{
    ship_launch(voyage.start);
    spawn_in(SHIP, vec3(0, 0, 0));
    while (voyage.now < 6) {
        sail_on(&voyage);
        if (!stands_at(&voyage, ship_at(&voyage, voyage.seen), false))
            return false;
    }
    return player_view().parent == SHIP;
}

Test(scenario_late_rider, stands_on_a_deck_that_rises_or_sinks_in_the_world_s_frame)
{
    open_shipyard(-30, 10);
    FOR_EACH (rise, -3, -1, -0.5, 0.5, 1, 3)
        FOR_EACH (period, 0, 4)
            FOR_EACH (late, 0.1, 0.2)
                FOR_EACH (dt, 0.02, 0.05, 0.1) {
                    Voyage voyage = {
                        .velocity = {0, rise, 0}, .period = period, .late = late, .dt = dt};
                    cr_expect(stands_aboard(voyage), "%g m/s, period %g, %g s late, rows of %g: %s",
                              rise, period, late, dt, last_fault());
                }
}

/* A jump on a heaving deck, by an engine whose flights are in the world or else in the ship. */
static bool jumps_aboard(Voyage voyage, double jumped, bool is_local, bool flies_free)
{
    ship_launch(voyage.start);
    spawn_in(SHIP, vec3(0, 0, 0));
    double from = ship_at(&voyage, jumped).y,
           rise = (ship_at(&voyage, jumped + 1e-3).y - from) * 1e3;
    for (bool has_landed = false; voyage.now < jumped + 3;) {
        sail_on(&voyage);
        double time = greater(voyage.seen - jumped, 0), deck = ship_at(&voyage, voyage.seen).y,
               height =
                   jump_height(time) + (flies_free && time > 0 ? from + rise * time - deck : 0);
        has_landed |= height < 0;
        if (!stands_at(&voyage, vec3(0, deck + (has_landed ? 0 : height), 0), is_local))
            return false;
    }
    return true;
}

Test(scenario_late_rider, jumps_on_a_deck_that_heaves)
{
    open_shipyard(-30, 10);
    FOR_EACH (rise, 1, 3)
        FOR_EACH (late, 0, 0.2)
            FOR_EACH (jumped, 4, 4.4, 4.8, 5.2, 5.6, 6.2, 7, 7.5)
                FOR_EACH (is_local, 0, 1)
                    FOR_EACH (flies_free, 0, 1) {
                        Voyage voyage = {
                            .velocity = {0, rise, 0}, .period = 4, .late = late, .dt = 0.05};
                        cr_expect(jumps_aboard(voyage, jumped, is_local != 0, flies_free != 0),
                                  "%g m/s, %g s late, at %g, local %g, free %g: %s", rise, late,
                                  jumped, is_local, flies_free, last_fault());
                    }
}

Test(scenario_late_rider, jumps_in_an_elevator_that_starts_or_stops)
{
    Id car = open_demo();
    /* So that it stays under the ceiling. */
    use_setting("height", 0.9);
    use_setting("jump_speed", 3);
    double heights[400];
    for (size_t tick = 0; tick < COUNT_OF(heights); tick++) {
        wait_ms(ROW_MS);
        heights[tick] = place_of(car).y;
    }
    for (int jumped = 10; jumped < 350; jumped += 7) {
        play_again();
        spawn_in(car, vec3(0, 0, 0));
        double rise = (heights[jumped] - heights[jumped - 1]) * 20, height = 0;
        for (int tick = 0; tick < jumped + 40 && height >= 0; tick++) {
            double time = 0.05 * greater(tick - 4 - jumped, 0);
            if (time > 0)
                height =
                    (3 + rise - GRAVITY * time / 2) * time + heights[jumped] - heights[tick - 4];
            cr_assert(claim_stands(ROW_MS, vec3(0, greater(height, 0), 0), car), "%d: %s", jumped,
                      last_fault());
        }
    }
}

Test(scenario_late_rider, stands_in_an_elevator_in_the_world_s_frame)
{
    Id car = open_demo();
    FOR_EACH (late_ticks, 2, 4)
        FOR_EACH (ticks_a_row, 1, 2) {
            play_again();
            spawn_in(car, vec3(0, 0, 0));
            Vec3 seen[600];
            bool stood = true;
            for (int tick = 0; tick < (int)COUNT_OF(seen) && stood; tick++) {
                wait_ms(ROW_MS);
                seen[tick] = place_of(car);
                if (tick >= late_ticks && tick % (int)ticks_a_row == 0)
                    stood = send_row(world_move, seen[tick - (int)late_ticks], 0,
                                     ticks_a_row * ROW_MS) == VERDICT_ACCEPTED;
            }
            cr_expect(stood && stage.epoch == 0, "%g ticks late: %s", late_ticks, last_fault());
        }
}

#define DROP 12.0 /* from the deck to the ground */

/* Runs along the deck and off the open end, which leads. It claims in the ship's frame until it has
 * been in the air for `local_for`. */
static bool jumps_off_ahead(Voyage voyage, double pace, bool jumps, double local_for)
{
    ship_launch(voyage.start);
    spawn_in(SHIP, vec3(-10 + pace, 0, 0));
    for (;;) {
        sail_on(&voyage);
        double flown = voyage.seen - 1.5, t = greater(flown, 0);
        Vec3 local = {-10 - pace * greater(flown, -1),
                      jumps ? jump_height(t) : -GRAVITY * t * t / 2, 0};
        bool has_landed = local.y <= -DROP;
        local.y = greater(local.y, -DROP);
        Vec3 place = vec3_add(ship_at(&voyage, voyage.seen), local);
        if (!stands_at(&voyage, place, flown < local_for))
            return false;
        if (has_landed)
            return player_view().parent == 0 && vec3_distance(player(), place) < 0.01;
    }
}

Test(scenario_late_rider, who_jumps_off_ahead_of_a_ship_is_not_put_back_on_its_deck)
{
    open_shipyard(-DROP, 10);
    FOR_EACH (speed, 3, 8, 20)
        FOR_EACH (pace, 2.5, 5)
            FOR_EACH (jumps, 0, 1)
                FOR_EACH (local_for, -2, 0, 0.3)
                    FOR_EACH (dt, 0.05, 0.1) {
                        Voyage voyage = {.velocity = {-speed, 0, 0}, .late = 0.2, .dt = dt};
                        cr_expect(jumps_off_ahead(voyage, pace, jumps != 0, local_for),
                                  "at %g m/s from %g, jump %g, local for %g, rows of %g: %s", pace,
                                  speed, jumps, local_for, dt, last_fault());
                    }
}

/* Walks on the ground `gap` behind the ship's closed end. */
static bool follows(Voyage voyage, double gap)
{
    Vec3 behind = {10 + stage.settings.radius + gap, -voyage.start.y, 0}, place = {0};
    ship_launch(voyage.start);
    spawn_in(0, vec3_add(voyage.start, behind));
    while (voyage.now < 4) {
        sail_on(&voyage);
        place = vec3_add(ship_at(&voyage, voyage.seen), behind);
        if (!stands_at(&voyage, place, false))
            return false;
    }
    return player_view().parent == 0 && vec3_distance(player(), place) < 0.01;
}

Test(scenario_late_rider, who_follows_a_ship_whose_moves_are_held_up_is_not_stopped)
{
    open_shipyard(0, 10);
    FOR_EACH (speed, 2, 4.5)
        FOR_EACH (gap, 0.1, 0.5)
            FOR_EACH (held_for, 0.3, 0.6, 1)
                FOR_EACH (dt, 0.05, 0.1) {
                    Voyage voyage = {.start = {0, 0.1, 0},
                                     .velocity = {-speed, 0, 0},
                                     .late = 0.2,
                                     .dt = dt,
                                     .held_from = 2,
                                     .held_for = held_for};
                    cr_expect(follows(voyage, gap), "%g m behind %g m/s, held %g, rows of %g: %s",
                              gap, speed, held_for, dt, last_fault());
                }
}

/* Jumps out of the door at 4 m/s, and lands on the quay `gap` short of a wall that the ship sails
 * past. With a negative gap, the wall stops it in the air. */
static bool jumps_ashore(Voyage voyage, double gap, bool is_local)
{
    double flight = (5 + sqrt(25 + 2 * GRAVITY * voyage.start.y)) / GRAVITY,
           stop = ship_at(&voyage, 1.5 + flight).x + gap;
    ship_launch(voyage.start);
    Shape wall = {.kind = SHAPE_BOX, .half = {0.05, 5, 5}, .centre = {0.05, 5, -5}};
    put_object(2, object_of(&wall, vec3(stop + stage.settings.radius, 0, -5), 0));
    spawn_in(SHIP, vec3(0, 0, 0));
    Vec3 place = {0};
    while (voyage.seen < 2 + flight) {
        sail_on(&voyage);
        double flown = clamp(voyage.seen - 1.5, -1, flight);
        place = vec3_add(ship_at(&voyage, lesser(voyage.seen, 1.5 + flight)),
                         vec3(0, jump_height(greater(flown, 0)), -4 - 4 * flown));
        place.x = lesser(place.x, stop);
        if (!stands_at(&voyage, place, flown < (is_local ? flight : 0)))
            return false;
    }
    return player_view().parent == 0 && vec3_distance(player(), place) < 0.01;
}

Test(scenario_late_rider, who_jumps_ashore_just_short_of_a_wall_stands)
{
    open_shipyard(0, 10);
    FOR_EACH (speed, 4, 10)
        FOR_EACH (gap, -1, 0.1, 0.6)
            FOR_EACH (is_local, 0, 1)
                FOR_EACH (dt, 0.05, 0.1) {
                    Voyage voyage = {
                        .start = {0, 0.1, 0}, .velocity = {speed, 0, 0}, .late = 0.2, .dt = dt};
                    cr_expect(jumps_ashore(voyage, gap, is_local != 0),
                              "%g m short at %g m/s, local %g, rows of %g: %s", gap, speed,
                              is_local, dt, last_fault());
                }
}

/* Walks in from the quay at 2 m/s while the door sails by, so that the doorpost behind it comes
 * within `gap` as it passes. Once on the deck it is carried, and may claim in the ship's frame. */
static bool slips_in(Voyage voyage, double gap, bool is_local)
{
    double radius = stage.settings.radius, speed = voyage.velocity.x;
    double x = ship_at(&voyage, 1.5).x - 3 + radius + gap;
    ship_launch(voyage.start);
    spawn_in(0, vec3(x, 0, -6));
    while (voyage.seen < 3) {
        sail_on(&voyage);
        double aboard = voyage.seen - 1.5;
        Vec3 place = {x + speed * greater(aboard, 0), aboard < 0 ? 0 : voyage.start.y,
                      -4 + 2 * greater(aboard, -1)};
        if (!stands_at(&voyage, place, is_local && aboard >= 0))
            return false;
    }
    return player_view().parent == SHIP;
}

Test(scenario_late_rider, who_slips_in_just_ahead_of_a_doorpost_stands)
{
    open_shipyard(0, 10);
    FOR_EACH (speed, 1, 3, 6)
        FOR_EACH (gap, 0.02, 0.3)
            FOR_EACH (is_local, 0, 1)
                FOR_EACH (dt, 0.05, 0.1) {
                    Voyage voyage = {
                        .start = {0, 0.05, 0}, .velocity = {speed, 0, 0}, .late = 0.2, .dt = dt};
                    cr_expect(slips_in(voyage, gap, is_local != 0),
                              "%g m ahead of it at %g m/s, local %g, rows of %g: %s", gap, speed,
                              is_local, dt, last_fault());
                }
}
