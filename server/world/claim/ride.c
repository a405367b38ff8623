#include "world/claim/ride.h"

#include "world/collide/carrier.h"
#include "world/move/carry.h"

static bool stands_on(const Draft *draft, const Object *object)
{
    Trace trace = draft_trace(draft);
    Vec3 feet = draft->move.feet;
    return carrier_gap(&trace, &(Carrier){object, {0, 0, 0}}, feet,
                       carrier_rival(trace, object, feet), 0) <= draft->profile->hover;
}

/* The nearest place to the claim that the body has been carried through. One that has only been
 * pushed aside went along none of that way. */
static Vec3 nearest_on_the_way(const Draft *draft, const Object *own)
{
    Vec3 spot = draft->move.feet, back = vec3_sub(draft->vector, spot), best = {0, 0, 0};
    if (!carrier_has_moved(own, perch_seen_since(draft)) || !stands_on(draft, own))
        return spot;
    Way way;
    perch_way(&way, own, perch_seen_since(draft));
    for (int i = 1; i < way.count; i++)
        best =
            vec3_distance(way.shifts[i], back) < vec3_distance(best, back) ? way.shifts[i] : best;
    return carry_along(draft, own, best);
}

/* Where the row starts. A player who has idled on a carrier was taken along in that time, which its
 * bank then doesn't get. */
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
    if (move->known != KNOWN_RIDE || move->stance != STANCE_GROUND ||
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
    draft_throw(draft, throw->across, throw->slack);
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
    return carrier_has_moved(object, perch_seen_since(draft))
               ? throw_since(object->history, perch_seen_since(draft), vec3(0, 0, 0))
               : (Throw){0};
}

/* The bounds of its way, as shifts from where it is seen. */
static Box way_round(const Draft *draft, const Carrier *carrier)
{
    Way way;
    perch_way(&way, carrier->object, perch_seen_since(draft));
    Box box = {0};
    for (int i = 0; i < way.count; i++)
        box = box_with(box, vec3_sub(way.shifts[i], carrier->shift));
    return box;
}

/* Whether the body can have got on to the perch by itself, anywhere on that one's way. */
static bool is_within_reach(const Draft *draft, const Perch *perch, const Throw *throw)
{
    const Movement *move = &draft->move;
    const Carrier *carrier = &perch->carrier;
    Box way = way_round(draft, carrier), bounds = carrier->object->bounds;
    Vec3 feet = vec3_sub(move->feet, carrier->shift),
         nearest =
             vec3_min(vec3_max(feet, vec3_add(bounds.min, way.min)), vec3_add(bounds.max, way.max));
    double given = vec2_length(momentum_velocity(&move->momentum)) + move->momentum.slack +
                   draft->profile->surplus,
           across = budget_distance(&move->budget, draft->profile, draft->seconds) +
                    given * draft->seconds + draft->profile->rim,
           risen = lesser(throw->up * draft->seconds, -way.min.y);
    Arc arc = move->arc;
    arc.longest += (float)draft->seconds;
    return vec2_length(vec2_of(vec3_sub(nearest, feet))) <= across &&
           perch->floor - risen <= arc_landing(&arc, draft->profile);
}

/* Whether its carrier has come through the place, with none of its way leaving room there. */
static bool is_overrun(const Draft *draft, const Object *own, Vec3 start)
{
    Trace trace = draft_trace(draft);
    return own && !vec3_equal(start, draft->move.feet) &&
           !perch_gets_about(&trace, &(Carrier){own, {0, 0, 0}}, draft->move.feet, start);
}

/* Whether anything has come between the body and the place, which may now be in a closed room. */
static bool is_walled_off(const Draft *draft, const Object *own, Vec3 start)
{
    Vec3 feet = draft->move.feet;
    if (!own || vec3_equal(start, feet))
        return false;
    Trace sight = draft_sight(draft);
    sight.when = NULL;
    sight.ignored = own->id;
    /* A one-way floor that it was carried up through is no wall. */
    sight.feet = start.y < feet.y ? start : feet;
    return probe_crosses(&sight, draft->profile, feet, start);
}

/* `throw` is that of `own`, the one that it rode. */
static void take_throws(Ride *ride, Draft *draft, const Object *own, const Throw *throw)
{
    const Perch *perch = &ride->perches.best, *second = &ride->perches.second;
    const Object *object = perch->carrier.object;
    bool stands = perch->stands && !ride->stays;
    ride->has_stood = perch->touches || (perch->is_over && object == own);
    ride->throw = object == own ? *throw : throw_of(draft, object);
    if (own && (draft->move.stance == STANCE_GROUND || (object == own && perch->is_over)))
        take_throw(draft, throw, stands && object == own);
    if (perch->touches && object != own && is_within_reach(draft, perch, &ride->throw))
        take_throw(draft, &ride->throw, stands);
    Throw other = throw_of(draft, second->carrier.object);
    if (second->touches && second->carrier.object != own && is_within_reach(draft, second, &other))
        draft_throw(draft, other.across, other.slack);
}

void ride_begin(Ride *ride, Draft *draft, bool stays)
{
    Movement *move = &draft->move;
    *ride = (Ride){.stays = stays};
    if (!ride_is_possible(draft->world, move))
        return;
    const Object *own = world_object(draft->world, movement_carrier(move));
    Throw throw = throw_of(draft, own);
    Vec3 start = find_start(draft, own, &throw, stays);
    start = is_walled_off(draft, own, start) ? move->feet : start;
    perch_find(&ride->perches, draft, own, start, stays ? start : draft->vector);
    const Perch *perch = &ride->perches.best;
    const Object *object = perch->carrier.object;
    /* It then stays where that has taken it. */
    if (!object && is_overrun(draft, own, start))
        return;
    if (move->known == KNOWN_RIDE)
        movement_shift(move, start);
    draft->carriers = ride->perches.seen;
    draft->carrier_count = (uint8_t)ride->perches.count;
    if (object && !stays && !draft->swept_apart)
        draft->swept_apart = object->id;
    if (move->stance == STANCE_GROUND && (own || perch->stands) &&
        !momentum_is_skimming(&move->momentum))
        move->momentum.slack = 0;
    take_throws(ride, draft, own, &throw);
}

/* The rules take a bounce on it for one on any floor. */
static void take_off(const Ride *ride, Draft *draft)
{
    Movement *move = &draft->move;
    const Profile *profile = draft->profile;
    draft_take_bounce(draft);
    draft_throw(draft, ride->throw.across, ride->throw.slack);
    if (ride->throw.up == 0)
        return;
    double lift = lesser(ride->throw.up * draft->seconds,
                         way_round(draft, &ride->perches.best.carrier).max.y);
    Arc jump = arc_launch(profile, ride->perches.best.floor + lift);
    jump = arc_after(arc_boosted(&jump, profile, ride->throw.up), draft->seconds);
    arc_prefer(&move->arc, jump, profile);
}

/* How the row's end lies to the carrier. */
static Perch perch_at_end(const Ride *ride, const Draft *draft)
{
    Perch perch = ride->perches.best;
    if (!ride->stays)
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
    perch_way(&way, seen->object, perch_seen_since(draft));
    for (int i = 0; i < way.count && !vec3_equal(way.shifts[i], seen->shift); i++)
        if (perch_gets_about(&trace, &(Carrier){seen->object, way.shifts[i]}, spot, feet))
            return way.shifts[i];
    return seen->shift;
}

void ride_end(const Ride *ride, Draft *draft)
{
    const Object *object = ride->perches.best.carrier.object;
    Movement *move = &draft->move;
    /* It may stand on one that it doesn't ride, and that is no longer there. */
    move->precarious |=
        draft->carrier_count > ride->perches.best.stands && move->stance == STANCE_GROUND;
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
