#include "world/claim/perch.h"

#include "world/claim/air_rule.h"
#include "world/claim/sweep.h"
#include "world/collide/carrier.h"

/* The places of a carrier's way are at least this far apart, in metres. */
#define SPACING 0.05

/* The row began that long ago, unless it was held up too. One bank pays for both. */
double perch_seen_since(const Draft *draft)
{
    const World *world = draft->world;
    double oldest_ms = world->now_ms - draft->body->lag_ms - world_patience(world, draft->profile);
    return greater(draft->move.earliest_ms - 1000 * draft->seconds, oldest_ms - IDLE_MS);
}

void perch_way(Way *way, const Object *object, double since_ms)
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

bool perch_gets_about(Trace *trace, const Carrier *carrier, Vec3 spot, Vec3 feet)
{
    return sweep_is_clear_of(trace, carrier, vec3_add(spot, carrier->shift), feet);
}

/* One who is beside a carrier as that rises or sinks doesn't go along, so it boards from its own
 * height. */
static bool gets_on(Trace *trace, const Carrier *carrier, Vec3 spot, Vec3 feet)
{
    if (perch_gets_about(trace, carrier, spot, feet))
        return true;
    Vec3 carried = vec3_add(spot, carrier->shift), left = vec2_at(vec2_of(carried), spot.y);
    Trace alone = trace_alone(trace, carrier, carried);
    bool is_beside = carried.y != left.y && !probe_crosses(&alone, trace->profile, carried, left) &&
                     !probe_crosses(&alone, trace->profile, left, feet) &&
                     !probe_crosses(&alone, trace->profile, spot, feet);
    trace->work = alone.work;
    return is_beside && sweep_is_clear_of(trace, carrier, left, feet);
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
    perch_way(&way, object, perch_seen_since(draft));
    for (int i = 0; i < way.count && !(found.stands && least > -SPACING / 2) && !trace_spent(trace);
         i++) {
        Carrier carrier = {object, way.shifts[i]};
        double depth = !found.is_over  ? profile->climb
                       : found.touches ? 0
                                       : greater(dip, 0),
               gap = carrier_gap(trace, &carrier, feet, rival, depth);
        if (fabs(gap) >= fabs(least) - SKIN || !gets_on(trace, &carrier, draft->move.feet, feet))
            continue;
        least = gap;
        found = (Perch){carrier, true, gap <= profile->hover,
                        gap <= profile->hover + greater(dip, 0), feet.y - gap};
    }
    /* One who is getting off meets it where it leaves room. */
    bool is_own = object->id == movement_carrier(&draft->move);
    for (int i = 0; i < way.count && !found.carrier.object && is_own; i++)
        if (perch_gets_about(trace, &(Carrier){object, way.shifts[i]}, draft->move.feet, feet))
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
    if (carrier_has_moved(object, perch_seen_since(draft)) && object->frame == draft->move.frame &&
        profile_meets(draft->profile, object->spec.group, object->spec.mask))
        candidates->objects[candidates->count++] = object;
}

static bool offer_past(void *context, uint32_t slot)
{
    Candidates *candidates = context;
    const World *world = candidates->draft->world;
    const PastObject *past = &world->past_objects.entries.items[slot];
    const Object *object = world_object(world, past->id);
    if (object && past->until_ms >= perch_seen_since(candidates->draft)) {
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

static Perch best_perch(Trace *trace, const Candidates *candidates, Vec3 feet, const Object *except)
{
    Perch best = {0};
    for (int i = 0; i < candidates->count && !best.stands; i++) {
        if (candidates->objects[i] == except)
            continue;
        Perch perch = find_perch(trace, candidates->draft, candidates->objects[i], feet);
        best = rank_of(perch) > rank_of(best) ? perch : best;
    }
    return best;
}

/* Whether a fall through the front half of a slab would have got past it, had it been as much
 * further on as the slab has come. That is then no lid. */
static bool has_way_round(Trace *trace, const Carrier *seen, const Vec3 now[2])
{
    const Profile *profile = trace->profile;
    const Box *bounds = &seen->object->bounds;
    Vec3 come = vec2_at(vec2_scale(vec2_of(seen->shift), -1), 0),
         ahead = vec3_sub(now[1], vec3_lerp(bounds->min, bounds->max, 0.5));
    const Vec3 corners[] = {now[0], vec3_add(now[0], come), vec3_add(now[1], come), now[1]};
    bool has_room = vec3_dot(ahead, come) > profile->settings.radius * vec3_length(come);
    Trace others = *trace;
    for (size_t i = 1; i < COUNT_OF(corners) && has_room; i++) {
        others.ignored = i == 2 ? 0 : seen->object->id;
        has_room = sweep_is_clear(&others, profile, corners[i - 1], corners[i], 0, &(Obstacle){0});
    }
    trace->work = others.work;
    return has_room;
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
    perch_way(&way, object, perch_seen_since(draft));
    bool crosses = probe_crosses(&alone, profile, now[0], now[1]) ||
                   probe_crosses(&alone, profile, then[0], then[1]),
         falls_past = draft->move.stance == STANCE_AIR && now[1].y < now[0].y &&
                      object->bounds.max.y - object->bounds.min.y < profile->settings.height / 2 &&
                      vec3_equal(now[0], then[0]) && vec3_equal(now[1], then[1]),
         is_clear = false;
    for (int i = 0; i < way.count && !is_clear && (falls_past || !crosses) && !trace_spent(&alone);
         i++) {
        carrier.shift = way.shifts[i];
        is_clear = sweep_is_clear_of(&alone, &carrier, then[0], then[1]);
    }
    trace->work = alone.work;
    return is_clear && (!crosses || has_way_round(trace, &carrier, now)) ? carrier : present;
}

void perch_find(Perches *found, Draft *draft, const Object *own, Vec3 start, Vec3 feet)
{
    Trace trace = draft_trace(draft);
    Candidates candidates = find_candidates(&trace, draft, own, feet);
    found->count = candidates.count;
    found->best = best_perch(&trace, &candidates, feet, NULL);
    const Carrier *first = &found->best.carrier;
    Vec3 now[] = {draft->move.feet, vec3_sub(feet, first->shift)}, then[] = {start, feet};
    for (int i = 0; i < candidates.count; i++) {
        const Object *object = candidates.objects[i];
        if (object == first->object)
            found->seen[i] = *first;
        else if (object == own && !first->object)
            found->seen[i] = (Carrier){own, {0, 0, 0}};
        else
            found->seen[i] = passing_place(&trace, draft, object, now, then);
    }
    found->second =
        found->best.touches ? best_perch(&trace, &candidates, feet, first->object) : (Perch){0};
    draft->spent += ROW_WORK - trace.work;
}
