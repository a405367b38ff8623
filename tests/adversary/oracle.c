#include "tests/adversary/oracle.h"

#include <string.h>

#include "tests/adversary/leg.h"

#define ANY_SINK 50.0 /* m/s, for a fall whose speed no row shows */

const BoundKind BOUNDS[BOUND_COUNT] = {
    [BOUND_WALL] = {"wall", 1},        [BOUND_DEPTH] = {"depth", 0.3},
    [BOUND_HEIGHT] = {"height", 6},    [BOUND_FLIGHT] = {"flight", 10},
    [BOUND_SPEED] = {"speed", 15},     [BOUND_FALL] = {"fall", 5},
    [BOUND_LANDING] = {"landing", 10}, [BOUND_IMPULSE] = {"impulse", 2},
};

void oracle_begin(Oracle *oracle, const View *view, Report report)
{
    *oracle = (Oracle){
        .last = report, .claimed = report.feet, .bank = view->limits->bank, .grounded = true};
    ascent_stand(oracle, view->limits, report.feet.y);
}

Station oracle_station(const Oracle *oracle, const Limits *limits)
{
    double flight = 3 * limits->jump_speed / GRAVITY + LATE_SECONDS + limits->bank;
    return (Station){oracle->last.feet,
                     1,
                     0,
                     .present = true,
                     .firm = oracle->grounded,
                     .adrift = oracle->now - oracle->held > flight};
}

bool oracle_takes_impulse(const Oracle *oracle, const Scene *scene)
{
    return !oracle->push.active ||
           (scene->stacks_impulses && !oracle->earlier[MAX_EARLIER - 1].active);
}

void oracle_note_impulse(Oracle *oracle, const View *view, Vec3 velocity)
{
    memmove(oracle->earlier + 1, oracle->earlier, (MAX_EARLIER - 1) * sizeof(Push));
    oracle->earlier[0] = oracle->push;
    oracle->push.active = false;
    ascent_note_impulse(oracle, view->limits,
                        (Push){true, false, velocity, oracle->now + view->limits->bank, 0});
    travel_note_impulse(oracle, view, velocity);
}

static void stand_out(Push *push, const Oracle *oracle, const Leg *leg)
{
    push->stood += oracle->now > push->due ? leg->granted : 0;
    push->active &= !push->flown && push->stood <= FADE_SECONDS + leg->limits->bank;
}

/* Standing on a floor ends a flight, and in time an impulse. */
static void settle(Oracle *oracle, const Leg *leg)
{
    const Limits *limits = leg->limits;
    Push *push = &oracle->push;
    push->flown |= push->active && !leg->view->scene->enforces &&
                   !leg->view->scene->stacks_impulses &&
                   leg->to.y > oracle->ascent.firm + ascent_climb(&(Oracle){0}, limits);
    if (leg->floor == MAX_PARTS)
        return;
    stand_out(push, oracle, leg);
    for (int i = 0; i < MAX_EARLIER; i++)
        stand_out(&oracle->earlier[i], oracle, leg);
    /* A platform has set it down where its player has yet to be. */
    if (leg->seen->dt == 0 && oracle->now < oracle->riding_until && leg->floor != oracle->vehicle)
        return;
    ascent_land(oracle, leg);
    if (part_moves(&leg->view->scene->parts[leg->floor])) {
        oracle->ascent.carrier = leg->floor;
        oracle->ascent.carrier_y = history_at(leg->view->history, leg->floor, 0)->position.y;
    }
}

void oracle_observe(Oracle *oracle, const View *view, const Observation *seen)
{
    const Limits *limits = view->limits;
    Leg leg = {view,
               limits,
               seen,
               oracle->last.feet,
               seen->report.feet,
               .elapsed = seen->now - oracle->now};
    double bank = lesser(oracle->bank + leg.elapsed * CLOCK_DRIFT, limits->bank);
    leg.granted = lesser(seen->dt, bank);
    leg.floor = seen->report.standing ? contact_floor(view, leg.to) : MAX_PARTS;
    oracle->bank = bank - leg.granted;
    oracle->now = seen->now;
    leg.last_claim = seen->is_row && seen->now < oracle->riding_until ? oracle->claimed : leg.from;
    ascent_follow(oracle, &leg);
    if (view->scene->parts[oracle->ascent.carrier].traits.carries) {
        oracle->vehicle = oracle->ascent.carrier;
        oracle->riding_until = seen->now + limits->lag + limits->bank;
    }
    passage_check(oracle, &leg);
    ascent_check(oracle, &leg);
    travel_check(oracle, &leg);
    for (Bound bound = BOUND_HEIGHT; limits->flies && bound < BOUND_COUNT; bound++)
        oracle->excess[bound] = -1;
    settle(oracle, &leg);
    travel_settle(oracle, &leg);
    if (seen->accepted && leg.granted > 0)
        oracle->sink = greater((leg.from.y - leg.to.y) / leg.granted + GRAVITY * leg.granted, 0);
    else if (!vec3_equal(leg.from, leg.to))
        oracle->sink = ANY_SINK;
    oracle->vehicle = seen->report.parent > 0 ? (size_t)seen->report.parent : oracle->vehicle;
    oracle->claimed = seen->is_row ? leg.to : oracle->claimed;
    oracle->claimed_at = seen->is_row ? seen->now : oracle->claimed_at;
    oracle->was_local = seen->is_row ? seen->is_local : oracle->was_local;
    oracle->last = seen->report;
}
