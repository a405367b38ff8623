/* The bounds of walls and depth. */
#include "tests/adversary/leg.h"

#define HAIRLINE 0.01

static bool crosses(const Leg *leg, size_t part, Vec3 from, Vec3 to)
{
    const Station *station = history_at(leg->view->history, part, 0);
    return contact_crosses(&leg->view->scene->parts[part], leg->limits,
                           station_to_local(station, from), station_to_local(station, to));
}

/* One who has just left a vehicle may turn out to have left it at another point of its way. */
static bool has_way_round(const Leg *leg, size_t part, size_t vehicle)
{
    const History *history = leg->view->history;
    size_t late = contact_ticks_late(leg->view, &leg->view->scene->parts[vehicle]);
    for (size_t guessed = 0; guessed <= late; guessed++) {
        Vec3 local = station_to_local(history_at(history, vehicle, guessed), leg->from);
        for (size_t ago = 0; ago <= late; ago++) {
            Vec3 then = station_to_world(history_at(history, vehicle, ago), local);
            if (!crosses(leg, part, leg->from, then) && !crosses(leg, part, then, leg->to))
                return true;
        }
    }
    return false;
}

/* A rider may take its step where the vehicle has lately been, or has sailed on to. */
static bool steps_elsewhere(const Leg *leg, size_t part, size_t vehicle)
{
    const History *history = leg->view->history;
    size_t late = contact_ticks_late(leg->view, &leg->view->scene->parts[vehicle]);
    Vec3 now = history_at(history, vehicle, 0)->position;
    for (size_t ago = 1; ago <= late; ago++)
        for (int sign = -1; sign <= 1; sign += 2) {
            Vec3 way = vec3_scale(vec3_sub(history_at(history, vehicle, ago)->position, now), sign),
                 from = vec3_add(leg->from, way), to = vec3_add(leg->to, way);
            if (!crosses(leg, part, leg->from, from) && !crosses(leg, part, from, to) &&
                !crosses(leg, part, to, leg->to))
                return true;
        }
    return false;
}

/* One who gets on or off a vehicle may have done so wherever that has lately been, or where its
 * next move will take it. */
static bool crosses_ashore(const Oracle *oracle, const Leg *leg, size_t part)
{
    const Report *was = &oracle->last, *is = &leg->seen->report;
    const Report *rider = was->parent == is->parent ? NULL : was->parent > 0 ? was : is;
    bool through = crosses(leg, part, leg->from, leg->to);
    if (!rider && is->parent > 0)
        return through && !steps_elsewhere(leg, part, (size_t)is->parent);
    if (!rider || rider->parent <= 0)
        return through &&
               !(was->parent == 0 && oracle->vehicle && has_way_round(leg, part, oracle->vehicle));
    size_t vehicle = (size_t)rider->parent,
           late = contact_ticks_late(leg->view, &leg->view->scene->parts[vehicle]);
    const History *history = leg->view->history;
    Vec3 next = vec3_lerp(station_to_world(history_at(history, vehicle, 1), rider->local),
                          station_to_world(history_at(history, vehicle, 0), rider->local), 2);
    for (size_t i = 0; i <= late + 1 && through; i++) {
        Vec3 then =
            i > late ? next : station_to_world(history_at(history, vehicle, i), rider->local);
        through =
            rider == was ? crosses(leg, part, then, leg->to) : crosses(leg, part, leg->from, then);
    }
    return through;
}

/* Each end of the leg may have been where the player saw the object at any time of late, and a
 * rider need not have been carried. */
static bool crosses_as_seen(const Leg *leg, size_t number)
{
    const Part *part = &leg->view->scene->parts[number];
    const History *history = leg->view->history;
    size_t late = contact_ticks_late(leg->view, part);
    Vec3 spot = station_to_local(history_at(history, number, 0), leg->from);
    for (size_t then = 0; then <= late; then++)
        for (size_t ago = 0; ago <= late; ago++) {
            const Station *first = history_at(history, number, then),
                          *last = history_at(history, number, ago);
            Vec3 to = station_to_local(last, leg->to);
            if (!contact_crosses(part, leg->limits, station_to_local(first, leg->from), to) ||
                !contact_crosses(part, leg->limits,
                                 station_to_local(last, station_to_world(first, spot)), to))
                return false;
        }
    return true;
}

/* Once its feet are above a one-way floor, the only way down is round the edge. */
static bool sinks_through(Oracle *oracle, const Leg *leg, size_t number)
{
    const Box *box = &leg->view->scene->parts[number].bounds;
    Vec3 feet = station_to_local(history_at(leg->view->history, number, 0), leg->to);
    double above = feet.y - box->max.y;
    bool is_over = feet.x > box->min.x && feet.x < box->max.x && feet.z > box->min.z &&
                   feet.z < box->max.z,
         was_on = (oracle->over >> number & 1) &&
                  leg->last_claim.y >= lesser(leg->from.y, leg->to.y - above + HAIRLINE),
         sinks = was_on && is_over && above < -leg->limits->tolerance - MARGIN;
    oracle->over &= ~(1U << number);
    /* A platform may hold it just under that top. */
    bool stands = leg->floor == number && oracle->now >= oracle->riding_until;
    if (is_over && !sinks && (was_on || above > HAIRLINE || stands))
        oracle->over |= 1U << number;
    return sinks && !leg->seen->tidings.pushed;
}

static bool goes_through(Oracle *oracle, const Leg *leg, size_t number)
{
    const Part *part = &leg->view->scene->parts[number];
    const Station *station = history_at(leg->view->history, number, 0);
    const Report *report = &leg->seen->report;
    /* An ignored impulse is played out at once, and may arc over a wall. */
    bool is_straight = !leg->seen->tidings.pushed;
    if (part->kind == PART_VEHICLE)
        return report->parent == part_id(leg->view->scene, part) &&
               (contact_is_sealed_in(part, leg->limits, report->local) ||
                (is_straight && oracle->last.parent == report->parent &&
                 contact_crosses(part, leg->limits, oracle->last.local, report->local)));
    if (part->traits.one_way)
        return !part_moves(part) && sinks_through(oracle, leg, number);
    if (part->traits.carries || part->parent)
        return is_straight && !leg->seen->tidings.displaced && crosses_as_seen(leg, number) &&
               !(oracle->vehicle && oracle->vehicle != number &&
                 has_way_round(leg, number, oracle->vehicle));
    if (part->kind == PART_OBJECT)
        return is_straight && station->present && !leg->seen->tidings.displaced &&
               crosses_ashore(oracle, leg, number);
    return !part_moves(part) &&
           (contact_is_sealed_in(part, leg->limits, station_to_local(station, leg->to)) ||
            (is_straight && crosses_ashore(oracle, leg, number)));
}

void passage_check(Oracle *oracle, const Leg *leg)
{
    const Scene *scene = leg->view->scene;
    double depth = 0;
    bool through = false, has_vehicle = false;
    for (size_t i = 0; i < scene->part_count; i++) {
        const Part *part = &scene->parts[i];
        Vec3 feet = station_to_local(history_at(leg->view->history, i, 0), leg->to);
        through |= goes_through(oracle, leg, i);
        has_vehicle |= part->kind == PART_VEHICLE;
        if (!part_moves(part) && !part->traits.one_way && leg->seen->report.parent == 0)
            depth = greater(depth, contact_depth(part, leg->limits, feet));
    }
    oracle->excess[BOUND_WALL] = through ? vec3_distance(leg->from, leg->to) + MARGIN : -1;
    /* A vehicle may bring a body to overlap something, and there it may stay. */
    oracle->excess[BOUND_DEPTH] = (has_vehicle ? 0 : depth) - leg->limits->tolerance - 0.01;
}
