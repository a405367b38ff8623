#include "world/claim/ride.h"

#include "world/claim/air_rule.h"
#include "world/claim/sweep.h"
#include "world/collide/carrier.h"
#include "world/collide/trace_frames.h"
#include "world/move/carry.h"

/* A carrier's way is tried at places this far apart, in metres, or at this many. */
#define SPACING 0.05
#define MAX_PLACES 160

/* A game may send no rows for a player who stands still. A silence counts as that once it is this
 * much longer than the row, in ms. */
#define IDLE_MS 100

/* Where a carrier has been, from now back, as shifts from where it is. */
typedef struct {
    Vec3 shifts[MAX_PLACES + HISTORY_POSES];
    int count;
} Way;

/* The row began that long ago, unless it was held up too. One bank pays for both. */
static double seen_since(const Draft *draft)
{
    const World *world = draft->world;
    double oldest_ms = world->now_ms - draft->body->lag_ms - world_patience(world, draft->profile);
    return greater(draft->move.earliest_ms - 1000 * draft->seconds, oldest_ms - IDLE_MS);
}

static void way_of(Way *way, const Object *object, double since_ms)
{
    Vec3 corners[HISTORY_POSES];
    unsigned count = pose_history_positions(object->history, since_ms, corners);
    double length = 0;
    for (unsigned i = 1; i < count; i++)
        length += vec3_distance(corners[i], corners[i - 1]);
    double spacing = greater(SPACING, length / (MAX_PLACES - 1));
    way->shifts[0] = vec3(0, 0, 0);
    way->count = 1;
    for (unsigned i = 1; i < count; i++) {
        int steps = (int)ceil(vec3_distance(corners[i], corners[i - 1]) / spacing);
        for (int step = 1; step <= steps; step++)
            way->shifts[way->count++] =
                vec3_sub(vec3_lerp(corners[i - 1], corners[i], (double)step / steps), corners[0]);
    }
}

/* Whether the body gets from its spot on the carrier to that of `feet` without passing through the
 * carrier itself. */
static bool gets_about(Trace *trace, const Carrier *carrier, Vec3 spot, Vec3 feet)
{
    return sweep_is_clear_of(trace, carrier, vec3_add(spot, carrier->shift), feet);
}

/* Finds the latest place of the object at which the feet stand on it, or else are over it. */
static Perch find_perch(Trace *trace, const Draft *draft, const Object *object, Vec3 feet)
{
    const Profile *profile = draft->profile;
    double rival = carrier_rival(*trace, object, feet),
           dip = feet.y - flight_dip(draft, feet, profile->settings.jump_speed);
    double least = INFINITY;
    Perch found = {0};
    Way way;
    way_of(&way, object, seen_since(draft));
    for (int i = 0; i < way.count && !(found.stands && least > -SPACING / 2) && !trace_spent(trace);
         i++) {
        Carrier carrier = {object, way.shifts[i]};
        double depth = !found.is_over  ? profile->climb
                       : found.touches ? 0
                                       : greater(dip, 0),
               gap = carrier_gap(trace, &carrier, feet, rival, depth);
        if (fabs(gap) >= fabs(least) - SKIN || !gets_about(trace, &carrier, draft->move.feet, feet))
            continue;
        least = gap;
        found = (Perch){carrier, true, gap <= profile->hover,
                        gap <= profile->hover + greater(dip, 0), feet.y - gap};
    }
    /* One who is getting off meets it where it leaves room. */
    bool is_own = object->id == movement_carrier(&draft->move);
    for (int i = 0; i < way.count && !found.carrier.object && is_own; i++)
        if (gets_about(trace, &(Carrier){object, way.shifts[i]}, draft->move.feet, feet))
            found.carrier = (Carrier){object, way.shifts[i]};
    return found;
}

typedef struct {
    const Draft *draft;
    Box box;
    const Object *objects[MAX_CARRIERS];
    int count;
} Candidates;

static void offer(Candidates *candidates, const Object *object)
{
    const Draft *draft = candidates->draft;
    for (int i = 0; i < candidates->count; i++)
        if (candidates->objects[i] == object)
            return;
    if (carrier_has_moved(object, seen_since(draft)) && object->frame == draft->move.frame &&
        profile_meets(draft->profile, object->spec.group, object->spec.mask))
        candidates->objects[candidates->count++] = object;
}

static bool offer_past(void *context, uint32_t slot)
{
    Candidates *candidates = context;
    const World *world = candidates->draft->world;
    const PastObject *past = &world->past_objects.entries.items[slot];
    const Object *object = world_object(world, past->id);
    if (object && past->until_ms >= seen_since(candidates->draft)) {
        Box way = box_union(past->bounds, object->bounds);
        if (box_overlaps(&way, &candidates->box))
            offer(candidates, object);
    }
    return candidates->count < MAX_CARRIERS;
}

/* Its own comes first. */
static Candidates find_candidates(Trace *trace, const Draft *draft, const Object *own, Vec3 feet)
{
    const Profile *profile = draft->profile;
    Candidates candidates = {
        draft, box_grown(profile_bounds(profile, feet), profile->hover), {0}, 0};
    candidates.box.min.y -= profile->climb;
    offer(&candidates, own);
    Box near = box_grown(candidates.box, 1);
    broad_phase_scan(&draft->world->past_objects.near, draft->move.frame->number, &near, offer_past,
                     &candidates, &trace->work);
    return candidates;
}

static int rank_of(Perch perch)
{
    return (perch.carrier.object != NULL) + perch.is_over + perch.touches + perch.stands;
}

static Perch best_perch(Trace *trace, const Candidates *candidates, Vec3 feet)
{
    Perch best = {0};
    for (int i = 0; i < candidates->count && !best.stands; i++) {
        Perch perch = find_perch(trace, candidates->draft, candidates->objects[i], feet);
        best = rank_of(perch) > rank_of(best) ? perch : best;
    }
    return best;
}

/* Any other object is met at the latest place that leaves the way clear, so long as the centre
 * passes through no part of it as it is now. So a slab that brushes by stops nobody, and a door
 * that has shut lets nobody through. `now` and `then` are the row's ends in the present and as
 * seen. */
static Carrier passing_place(Trace *trace, const Draft *draft, const Object *object,
                             const Vec3 now[2], const Vec3 then[2])
{
    const Profile *profile = draft->profile;
    Carrier carrier = {object, {0, 0, 0}}, present = carrier;
    Trace alone = trace_alone(trace, &carrier, then[0]);
    Way way;
    way_of(&way, object, seen_since(draft));
    bool is_clear = false;
    if (!probe_crosses(&alone, profile, now[0], now[1]) &&
        !probe_crosses(&alone, profile, then[0], then[1]))
        for (int i = 0; i < way.count && !is_clear && !trace_spent(&alone); i++) {
            carrier.shift = way.shifts[i];
            is_clear = sweep_is_clear_of(&alone, &carrier, then[0], then[1]);
        }
    trace->work = alone.work;
    return is_clear ? carrier : present;
}

/* Chooses where each object that has moved is met, for a row from `start` to `feet`. */
static int see_carriers(Ride *ride, Draft *draft, const Object *own, Vec3 start, Vec3 feet)
{
    Trace trace = draft_trace(draft);
    Candidates candidates = find_candidates(&trace, draft, own, feet);
    ride->perch = best_perch(&trace, &candidates, feet);
    const Carrier *first = &ride->perch.carrier;
    Vec3 now[] = {draft->move.feet, vec3_sub(feet, first->shift)}, then[] = {start, feet};
    for (int i = 0; i < candidates.count; i++) {
        const Object *object = candidates.objects[i];
        if (object == first->object)
            ride->seen[i] = *first;
        else if (object == own && !first->object)
            ride->seen[i] = (Carrier){own, {0, 0, 0}};
        else
            ride->seen[i] = passing_place(&trace, draft, object, now, then);
    }
    draft->spent += ROW_WORK - trace.work;
    return candidates.count;
}

/* The nearest place to the claim that the body has been carried through. */
static Vec3 nearest_on_the_way(const Draft *draft, const Object *own)
{
    Vec3 spot = draft->move.feet, back = vec3_sub(draft->vector, spot), best = {0, 0, 0};
    if (!carrier_has_moved(own, seen_since(draft)))
        return spot;
    Way way;
    way_of(&way, own, seen_since(draft));
    for (int i = 1; i < way.count; i++)
        best =
            vec3_distance(way.shifts[i], back) < vec3_distance(best, back) ? way.shifts[i] : best;
    return carry_along(draft, own, best);
}

/* Where the row starts. A player who has idled was carried in that time, which its bank then
 * doesn't get. */
static Vec3 find_start(Draft *draft, const Object *own, const Throw *throw, bool stays)
{
    const Movement *was = &draft->body->move;
    Movement *move = &draft->move;
    const Profile *profile = draft->profile;
    Vec3 last = movement_claim(move), step = vec3_sub(draft->vector, last);
    double silence_ms = draft->world->now_ms - was->budget.filled_ms,
           across = budget_distance(&move->budget, profile, draft->seconds) +
                    (vec2_length(throw->across) + throw->slack) * draft->seconds,
           upright = profile->landing + profile->settings.jump_speed * draft->seconds +
                     greater(throw->up, throw->down) * draft->seconds;
    bool is_far = vec2_length(vec2_of(step)) > across || fabs(step.y) > upright,
         has_idled = silence_ms > 1000 * draft->seconds + IDLE_MS && is_far && !stays;
    if (move->known != KNOWN_RIDE ||
        (!has_idled && silence_ms <= world_patience(draft->world, profile)))
        return last;
    move->budget.bank_ms = lesser(move->budget.bank_ms, was->budget.bank_ms);
    return stays ? move->feet : nearest_on_the_way(draft, own);
}

/* A floor that rises lifts the bounds with it, and throws a body that leaves it. */
static void take_throw(Draft *draft, const Throw *throw, bool stands)
{
    Movement *move = &draft->move;
    const Profile *profile = draft->profile;
    Arc *arc = &move->arc;
    double jump = profile->settings.jump_speed;
    momentum_widen(&move->momentum, throw->across, throw->slack);
    if (stands && throw->up > 0) {
        if (arc->speed > jump && arc->speed <= jump + throw->up + SKIN) {
            *arc = arc_rebased(arc, profile);
            arc->speed = lesser(arc->speed, jump);
        }
        arc->base += throw->up * draft->seconds;
        arc->cap += throw->up * draft->seconds;
    } else if (move->stance == STANCE_GROUND && throw->up > 0) {
        *arc = arc_boosted(arc, profile, throw->up);
    }
    move->fall_bound.speed = greater(move->fall_bound.speed, throw->down);
}

static Throw throw_of(const Draft *draft, const Object *object)
{
    return carrier_has_moved(object, seen_since(draft))
               ? throw_since(object->history, seen_since(draft), vec3(0, 0, 0))
               : (Throw){0};
}

/* The bounds of its way, as shifts from where it is seen. */
static Box way_round(const Draft *draft, const Carrier *carrier)
{
    Way way;
    way_of(&way, carrier->object, seen_since(draft));
    Box box = {0};
    for (int i = 0; i < way.count; i++)
        box = box_with(box, vec3_sub(way.shifts[i], carrier->shift));
    return box;
}

/* Whether the body can have got on to the perch by itself, anywhere on that one's way. */
static bool is_within_reach(const Draft *draft, const Ride *ride)
{
    const Movement *move = &draft->move;
    const Carrier *carrier = &ride->perch.carrier;
    Box way = way_round(draft, carrier), bounds = carrier->object->bounds;
    Vec3 feet = vec3_sub(move->feet, carrier->shift),
         nearest =
             vec3_min(vec3_max(feet, vec3_add(bounds.min, way.min)), vec3_add(bounds.max, way.max));
    double given = vec2_length(momentum_velocity(&move->momentum)) + move->momentum.slack +
                   draft->profile->surplus,
           across = budget_distance(&move->budget, draft->profile, draft->seconds) +
                    given * draft->seconds + draft->profile->rim,
           risen = lesser(ride->throw.up * draft->seconds, -way.min.y);
    Arc arc = move->arc;
    arc.longest += (float)draft->seconds;
    return vec2_length(vec2_of(vec3_sub(nearest, feet))) <= across &&
           ride->perch.floor - risen <= arc_landing(&arc, draft->profile);
}

/* Whether its carrier has come through the place, with none of its way leaving room there. */
static bool is_overrun(const Draft *draft, const Object *own, Vec3 start)
{
    Trace trace = draft_trace(draft);
    return own && !vec3_equal(start, draft->move.feet) &&
           !gets_about(&trace, &(Carrier){own, {0, 0, 0}}, draft->move.feet, start);
}

/* Whether a vehicle or a building has come over the place, which may now be in a closed room. */
static bool is_walled_off(const Draft *draft, const Object *own, Vec3 start)
{
    const Movement *move = &draft->move;
    Box near = profile_bounds(draft->profile, start);
    if (!own || frames_are_away(draft->world, move->frame, &near))
        return false;
    Trace sight = draft_sight(draft);
    sight.when = NULL;
    sight.ignored = own->id;
    return probe_crosses(&sight, draft->profile, move->feet, start);
}

void ride_begin(Ride *ride, Draft *draft, bool stays)
{
    Movement *move = &draft->move;
    *ride = (Ride){0};
    if (!ride_is_possible(draft->world, move))
        return;
    const Object *own = world_object(draft->world, movement_carrier(move));
    Throw throw = throw_of(draft, own);
    Vec3 start = find_start(draft, own, &throw, stays);
    start = is_walled_off(draft, own, start) ? move->feet : start;
    int count = see_carriers(ride, draft, own, start, stays ? start : draft->vector);
    const Perch *perch = &ride->perch;
    const Object *object = perch->carrier.object;
    /* It then stays where that has taken it. */
    if (!object && is_overrun(draft, own, start))
        return;
    if (move->known == KNOWN_RIDE)
        movement_shift(move, start);
    draft->carriers = ride->seen;
    draft->carrier_count = (uint8_t)count;
    if (object && !stays && !draft->swept_apart)
        draft->swept_apart = object->id;
    if (move->stance == STANCE_GROUND && (own || perch->stands))
        move->momentum.slack = 0;
    ride->has_stood = perch->touches || (perch->is_over && object == own);
    ride->throw = object == own ? throw : throw_of(draft, object);
    if (own && (move->stance == STANCE_GROUND || (object == own && perch->is_over)))
        take_throw(draft, &throw, perch->stands && object == own);
    if (perch->touches && object != own && is_within_reach(draft, ride))
        take_throw(draft, &ride->throw, perch->stands);
}

/* The rules take a bounce on it for one on any floor. */
static void take_off(const Ride *ride, Draft *draft)
{
    Movement *move = &draft->move;
    const Profile *profile = draft->profile;
    draft_take_bounce(draft);
    momentum_widen(&move->momentum, ride->throw.across, ride->throw.slack);
    if (ride->throw.up == 0)
        return;
    double lift =
        lesser(ride->throw.up * draft->seconds, way_round(draft, &ride->perch.carrier).max.y);
    Arc jump = arc_launch(profile, ride->perch.floor + lift);
    jump = arc_after(arc_boosted(&jump, profile, ride->throw.up), draft->seconds);
    arc_prefer(&move->arc, jump, profile);
}

/* How the row's end lies to the carrier, which for a correction is not where its claim was. */
static Perch perch_at_end(const Ride *ride, const Draft *draft)
{
    Perch perch = ride->perch;
    if (draft->verdict == VERDICT_ACCEPTED)
        return perch;
    Trace trace = draft_trace(draft);
    Vec3 feet = draft->move.feet;
    double gap =
        carrier_gap(&trace, &perch.carrier, feet, carrier_rival(trace, perch.carrier.object, feet),
                    draft->profile->climb);
    return (Perch){perch.carrier, gap < INFINITY, gap <= draft->profile->hover, false,
                   feet.y - gap};
}

/* A body that doesn't stand on the carrier goes along only as far as that would have pushed it. */
static Vec3 least_shift(const Draft *draft, const Carrier *seen)
{
    Trace trace = draft_trace(draft);
    Vec3 feet = draft->move.feet, spot = vec3_sub(feet, seen->shift);
    Way way;
    way_of(&way, seen->object, seen_since(draft));
    for (int i = 0; i < way.count && !vec3_equal(way.shifts[i], seen->shift); i++)
        if (gets_about(&trace, &(Carrier){seen->object, way.shifts[i]}, spot, feet))
            return way.shifts[i];
    return seen->shift;
}

void ride_end(const Ride *ride, Draft *draft)
{
    const Object *object = ride->perch.carrier.object;
    Movement *move = &draft->move;
    /* It may stand on one that it doesn't ride, and that is no longer there. */
    move->precarious |= draft->carrier_count > ride->perch.stands && move->stance == STANCE_GROUND;
    draft->carrier_count = 0;
    if (!object)
        return;
    draft->swept_apart = draft->swept_apart == object->id ? 0 : draft->swept_apart;
    Perch perch = perch_at_end(ride, draft);
    if (perch.touches && move->stance == STANCE_AIR)
        take_off(ride, draft);
    Vec3 claim = move->feet,
         shift = perch.stands ? perch.carrier.shift : least_shift(draft, &perch.carrier);
    if (vec3_length(shift) > 0)
        movement_shift(move, carry_along(draft, object, vec3_scale(shift, -1)));
    if ((ride->has_stood && perch.is_over) || vec3_length(shift) > 0)
        movement_ride(move, object->id, claim);
}
