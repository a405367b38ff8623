/* Tries every floor on the upright lines of a lattice, ring by ring outward, and then closes in
 * from the best place in ever smaller steps. */
#include "world/collide/free_place.h"

#include "world/collide/footprint.h"
#include "world/collide/overlap.h"
#include "world/collide/probe.h"

#define MAX_RINGS 160
/* In metres: where closing in ends, and how near two floors on one line count as one. */
#define FINEST_STEP 0.002
#define SAME_FLOOR 0.01

typedef struct {
    const World *world;
    const Frame *frame;
    const Profile *profile;
    const FreeSearch *search;
    long *work;
    bool heeds_bodies;
    FreePlace best;      /* its distance is the search's limit until one is found */
    const Frame *barred; /* the building that it is leaving, or NULL */
    const Frame *site;   /* the one in which the search starts, or NULL */
    Vec3 tried;          /* in the world's coordinates */
} FreeScan;

bool free_place_stand(Trace *trace, const Profile *profile, Vec3 *feet, SurfaceRef *surface)
{
    double step = greater(profile->settings.step, profile->hover) + SKIN;
    Vec2 place = vec2_of(*feet);
    trace->feet = *feet;
    Profile fitted = *profile;
    profile = &fitted;
    Ground axis = probe_axis(trace, place, feet->y - step, feet->y + step);
    if (axis.centre_is_floor) {
        trace->site = frame_of_surface(trace->world, axis.surface);
        profile_fit_grade(&fitted, axis.grade);
    }
    double near = axis.centre_is_floor ? axis.centre : feet->y;
    Sweep cylinder = {
        .from = place, .radius = profile->core, .low = near - step, .high = near + step};
    Ground ground;
    probe_ground(trace, &cylinder, profile->core, 0, &ground);
    if (ground.floor == -INFINITY)
        return false;
    /* Only floors may lift it: a wall that it overlaps is a reason to refuse. */
    ground.top = ground.floor;
    Vec3 rest = vec2_at(place, ground_rest_height(profile, &ground));
    if (!probe_fits(trace, profile, rest))
        return false;
    *feet = rest;
    *surface = ground.surface;
    return true;
}

static bool keeps_clear(void *context, const Body *body, Vec3 feet)
{
    const FreeScan *scan = context;
    const BodySettings *own = &scan->profile->settings, *other = &body->profile->settings;
    Vec3 apart = vec3_sub(feet, scan->tried);
    return is_ignored(scan->search->ignore, body->id) ||
           !groups_meet(own->group, own->mask, other->group, other->mask) ||
           apart.y >= own->height || -apart.y >= other->height ||
           vec2_length(vec2_of(apart)) >= own->radius + other->radius;
}

static bool is_clear_of_bodies(FreeScan *scan, Vec3 feet)
{
    const BodySettings *settings = &scan->profile->settings;
    scan->tried = frame_to_world(scan->frame, feet);
    Box box = box_grown(box_between(scan->tried, vec3_raised(scan->tried, settings->height)),
                        settings->radius);
    return overlap_bodies(scan->world, &box, keeps_clear, scan, scan->work);
}

/* A spawn asks only that the core be clear. A free place has room for the whole cylinder, above
 * what a step or a slope may take. */
static bool fits_whole(Trace *trace, const Profile *profile, Vec3 feet)
{
    const BodySettings *settings = &profile->settings;
    double low =
        lesser(greater(settings->step, settings->radius * profile->grade), settings->height / 2);
    Sweep cylinder = {.from = vec2_of(feet),
                      .radius = settings->radius,
                      .low = feet.y + low + SKIN,
                      .high = feet.y + settings->height - SKIN};
    Obstacle obstacle;
    return !probe_touches(trace, &cylinder, &obstacle);
}

/* An engine rounds a place and keeps its skin from what it meets. From feet that are right at a
 * riser, that would be a claim to be under the next tread. */
static bool has_toe_room(Trace *trace, const Profile *profile, Vec3 feet)
{
    Sweep toes = {.from = vec2_of(feet),
                  .radius = lesser(profile->hover, profile->foot),
                  .low = feet.y - profile->hover,
                  .high = feet.y + profile->knee};
    Ground ground;
    probe_ground(trace, &toes, toes.radius, 0, &ground);
    return ground.top <= feet.y + profile->sunk / 2 + toes.radius * ground.grade;
}

static bool is_reachable(const FreeScan *scan, Trace *trace, Vec3 feet)
{
    trace->ignored = scan->search->through;
    trace->site = scan->site;
    return !scan->search->reachable ||
           !probe_crosses(trace, scan->profile, scan->search->position, feet);
}

/* The top of a vehicle is no way out of it. */
static bool rests_on_barred(const FreeScan *scan, Vec3 feet)
{
    const Profile *profile = scan->profile;
    Convex shins =
        convex_standing(vec3_raised(feet, -profile->knee), profile->core, 2 * profile->knee);
    return scan->barred && scan->barred->kind == FRAME_VEHICLE &&
           frame_envelope_overlaps(scan->barred, &shins);
}

static void try_floor(FreeScan *scan, Vec3 feet)
{
    const FreeSearch *search = scan->search;
    /* What a spawn may spend, so that one succeeds here. */
    Trace trace = trace_of(scan->world, scan->frame, scan->profile);
    trace.shunned = search->through;
    FreePlace place = {.found = true, .position = feet};
    bool stands = free_place_stand(&trace, scan->profile, &place.position, &place.surface);
    place.distance = vec3_distance(place.position, search->position);
    bool is_better = stands && vec3_within(place.position, MAX_COORDINATE) &&
                     (scan->best.found ? place.distance < scan->best.distance
                                       : place.distance <= scan->best.distance) &&
                     !rests_on_barred(scan, place.position) &&
                     fits_whole(&trace, scan->profile, place.position) &&
                     has_toe_room(&trace, scan->profile, place.position) &&
                     is_reachable(scan, &trace, place.position) && !trace_spent(&trace);
    *scan->work -= ROW_WORK - trace.work;
    if (is_better && (!scan->heeds_bodies || is_clear_of_bodies(scan, place.position)))
        scan->best = place;
}

static void try_line(FreeScan *scan, Vec2 place)
{
    Vec3 origin = scan->search->position;
    double across = vec2_length(vec2_sub(place, vec2_of(origin))), limit = scan->best.distance;
    if (across > limit ||
        (scan->barred && frame_meets_disc(scan->barred, place, scan->profile->settings.radius)))
        return;
    /* A body rests up to a step above the floor under its centre. */
    double reach = sqrt(limit * limit - across * across) + SKIN;
    double low = origin.y - reach - scan->profile->settings.step, high = origin.y + reach;
    while (*scan->work >= 0 && high >= low) {
        world_pause(scan->world);
        Trace trace = trace_of(scan->world, scan->frame, scan->profile);
        trace.work = *scan->work;
        Ground ground = probe_axis(&trace, place, low, high);
        *scan->work = trace.work;
        if (ground.centre_is_floor)
            try_floor(scan, vec2_at(place, ground.centre));
        high = ground.centre - SAME_FLOOR;
    }
}

/* The square of lines that lie `ring` steps out from `centre`. */
static void try_ring(FreeScan *scan, Vec2 centre, int ring, double step)
{
    for (int i = -ring; i < ring; i++) {
        double out = ring * step, along = i * step;
        Vec2 sides[] = {{out, along}, {-along, out}, {-out, -along}, {along, -out}};
        for (size_t side = 0; side < COUNT_OF(sides); side++)
            try_line(scan, vec2_add(centre, sides[side]));
    }
}

static void close_in(FreeScan *scan, double step)
{
    while (step >= FINEST_STEP && *scan->work >= 0) {
        double before = scan->best.distance;
        try_ring(scan, vec2_of(scan->best.position), 2, step / 2);
        if (scan->best.distance > before - FINEST_STEP / 2)
            step /= 2;
    }
}

static FreePlace find(const World *world, const Frame *frame, const Profile *profile,
                      const FreeSearch *search, long *work, bool heeds_bodies)
{
    FreeScan scan = {
        world, frame, profile, search, work, heeds_bodies, .best = {.distance = search->within}};
    scan.barred = search->through ? frame_find(world, search->through) : NULL;
    scan.site = frame_covering(world, frame, search->position);
    Vec2 centre = vec2_of(search->position);
    double step = greater(profile->settings.radius / 2, search->within / MAX_RINGS);
    try_line(&scan, centre);
    for (int ring = 1; ring * step <= scan.best.distance && *work >= 0; ring++)
        try_ring(&scan, centre, ring, step);
    if (!scan.best.found)
        return (FreePlace){0};
    close_in(&scan, step);
    return scan.best;
}

FreePlace free_place_find(const World *world, const Frame *frame, const Profile *profile,
                          const FreeSearch *search, long *work)
{
    return find(world, frame, profile, search, work, true);
}

FreePlace free_place_find_alone(const World *world, const Frame *frame, const Profile *profile,
                                const FreeSearch *search, long *work)
{
    return find(world, frame, profile, search, work, false);
}
