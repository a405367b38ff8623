/* Tries every floor on the upright lines of a lattice, ring by ring outward, and then closes in
 * from the best place in ever smaller steps. */
#include "world/vacancy.h"

#include "world/footprint.h"
#include "world/neighbours.h"
#include "world/path.h"
#include "world/spawn.h"

#define MAX_RINGS 160
/* In metres: where closing in ends, and how near two floors on one line count as one. */
#define FINEST_STEP 0.002
#define SAME_FLOOR 0.01

typedef struct {
    const World *world;
    const Frame *frame;
    const Figure *figure;
    const FreeSearch *search;
    long *work;
    FreePlace best;      /* its distance is the search's limit until one is found */
    const Frame *barred; /* the building that it is leaving, or NULL */
    const Frame *site;   /* the one in which the search starts, or NULL */
    Vec3 tried;          /* in the world's coordinates */
} Hunt;

static bool keeps_clear(void *context, const Body *body, Vec3 feet)
{
    const Hunt *hunt = context;
    const BodySettings *own = &hunt->figure->settings, *other = &body->figure->settings;
    Vec3 apart = vec3_sub(feet, hunt->tried);
    return body->id == hunt->search->ignore ||
           !groups_meet(own->group, own->mask, other->group, other->mask) ||
           apart.y >= own->height || -apart.y >= other->height ||
           vec2_length(vec2_of(apart)) >= own->radius + other->radius;
}

static bool is_clear_of_bodies(Hunt *hunt, Vec3 feet)
{
    const BodySettings *settings = &hunt->figure->settings;
    hunt->tried = frame_to_world(hunt->frame, feet);
    Box box = box_grown(box_between(hunt->tried, vec3_raised(hunt->tried, settings->height)),
                        settings->radius);
    return neighbours_scan(hunt->world, &box, keeps_clear, hunt, hunt->work);
}

/* A spawn asks only that the core be clear. A free place has room for the whole cylinder, above
 * what a step or a slope may take. */
static bool fits_whole(Surroundings *around, const Figure *figure, Vec3 feet)
{
    const BodySettings *settings = &figure->settings;
    double low =
        lesser(greater(settings->step, settings->radius * figure->grade), settings->height / 2);
    Sweep cylinder = {.from = vec2_of(feet),
                      .radius = settings->radius,
                      .low = feet.y + low + SKIN,
                      .high = feet.y + settings->height - SKIN};
    Obstacle obstacle;
    return !probe_touches(around, &cylinder, &obstacle);
}

static bool is_reachable(const Hunt *hunt, Surroundings *around, Vec3 feet)
{
    around->ignored = hunt->search->through;
    around->site = hunt->site;
    return !hunt->search->reachable ||
           !path_crosses(around, hunt->figure, hunt->search->position, feet);
}

/* The top of a vehicle is no way out of it. */
static bool rests_on_barred(const Hunt *hunt, Vec3 feet)
{
    const Figure *figure = hunt->figure;
    Convex shins =
        convex_standing(vec3_raised(feet, -figure->knee), figure->core, 2 * figure->knee);
    return hunt->barred && hunt->barred->kind == FRAME_VEHICLE &&
           frame_envelope_overlaps(hunt->barred, &shins);
}

static void try_floor(Hunt *hunt, Vec3 feet)
{
    const FreeSearch *search = hunt->search;
    /* What a spawn may spend, so that one succeeds here. */
    Surroundings around = surroundings_of(hunt->world, hunt->frame, hunt->figure);
    around.shunned = search->through;
    FreePlace place = {.found = true, .position = feet};
    bool stands = spawn_stand(&around, hunt->figure, &place.position, &place.surface);
    place.distance = vec3_distance(place.position, search->position);
    bool is_better = stands && vec3_within(place.position, MAX_COORDINATE) &&
                     (hunt->best.found ? place.distance < hunt->best.distance
                                       : place.distance <= hunt->best.distance) &&
                     !rests_on_barred(hunt, place.position) &&
                     fits_whole(&around, hunt->figure, place.position) &&
                     is_reachable(hunt, &around, place.position) && !surroundings_spent(&around);
    *hunt->work -= ROW_WORK - around.work;
    if (is_better && is_clear_of_bodies(hunt, place.position))
        hunt->best = place;
}

static void try_line(Hunt *hunt, Vec2 place)
{
    Vec3 origin = hunt->search->position;
    double across = vec2_length(vec2_sub(place, vec2_of(origin))), limit = hunt->best.distance;
    if (across > limit ||
        (hunt->barred && frame_meets_disc(hunt->barred, place, hunt->figure->settings.radius)))
        return;
    /* A body rests up to a step above the floor under its centre. */
    double reach = sqrt(limit * limit - across * across) + SKIN;
    double low = origin.y - reach - hunt->figure->settings.step, high = origin.y + reach;
    while (*hunt->work >= 0 && high >= low) {
        Surroundings around = surroundings_of(hunt->world, hunt->frame, hunt->figure);
        around.work = *hunt->work;
        Ground ground = probe_axis(&around, place, low, high);
        *hunt->work = around.work;
        if (ground.centre_is_floor)
            try_floor(hunt, vec2_at(place, ground.centre));
        high = ground.centre - SAME_FLOOR;
    }
}

/* The square of lines that lie `ring` steps out from `centre`. */
static void try_ring(Hunt *hunt, Vec2 centre, int ring, double step)
{
    for (int i = -ring; i < ring; i++) {
        double out = ring * step, along = i * step;
        Vec2 sides[] = {{out, along}, {-along, out}, {-out, -along}, {along, -out}};
        for (size_t side = 0; side < COUNT_OF(sides); side++)
            try_line(hunt, vec2_add(centre, sides[side]));
    }
}

static void close_in(Hunt *hunt, double step)
{
    while (step >= FINEST_STEP && *hunt->work >= 0) {
        double before = hunt->best.distance;
        try_ring(hunt, vec2_of(hunt->best.position), 2, step / 2);
        if (hunt->best.distance > before - FINEST_STEP / 2)
            step /= 2;
    }
}

FreePlace vacancy_find(const World *world, const Frame *frame, const Figure *figure,
                       const FreeSearch *search, long *work)
{
    Hunt hunt = {world, frame, figure, search, work, .best = {.distance = search->within}};
    hunt.barred = search->through ? frame_find(world, search->through) : NULL;
    hunt.site = frame_covering(world, frame, search->position);
    Vec2 centre = vec2_of(search->position);
    double step = greater(figure->settings.radius / 2, search->within / MAX_RINGS);
    try_line(&hunt, centre);
    for (int ring = 1; ring * step <= hunt.best.distance && *work >= 0; ring++)
        try_ring(&hunt, centre, ring, step);
    if (!hunt.best.found)
        return (FreePlace){0};
    close_in(&hunt, step);
    return hunt.best;
}
