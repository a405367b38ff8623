#include "world/body/displace.h"

#include <inttypes.h>
#include <stdlib.h>

#include "world/collide/free_place.h"

/* For all the bodies of one call, in the units of space_scan. */
#define EVICTION_WORK 40000000L

/* How much further than the cause's own size a body may be moved, in metres. */
#define ELBOW_ROOM 3.0

typedef struct {
    World *world;
    Eviction *eviction;
} Roundup;

static bool note_body(void *context, uint32_t slot)
{
    const Roundup *roundup = context;
    Eviction *eviction = roundup->eviction;
    Body *body = &roundup->world->bodies.items[slot];
    Box bounds = body_bounds(body);
    if (!box_overlaps(&bounds, &eviction->bounds) ||
        !eviction->is_in_the_way(eviction->context, body))
        return true;
    return eviction->evicted.count < MAX_EVICTED &&
           ARRAY_PUSH(&eviction->evicted, (Evicted){.body = body, .from = body->feet});
}

static void stand_at(World *world, Body *body, Vec3 feet)
{
    body->feet = feet;
    body_refile(world, body);
}

static bool find_place(World *world, const Eviction *eviction, Evicted *evicted, long *work,
                       Error *error)
{
    Body *body = evicted->body;
    Vec3 size = vec3_sub(eviction->bounds.max, eviction->bounds.min);
    double within =
        vec2_length(vec2_of(size)) + size.y + body->profile->settings.radius + ELBOW_ROOM;
    FreeSearch search = {.position = body->feet,
                         .within = lesser(within, 4 * MAX_FREE_DISTANCE),
                         .reachable = true,
                         .ignore = body->id,
                         .through = eviction->cause};
    FreePlace place = free_place_find(world, body->frame, body->profile, &search, work);
    if (!place.found)
        return FAIL(error, ERROR_BLOCKED, "body %" PRId64 " is in the way, and has nowhere to go",
                    body->id);
    evicted->to = place.position;
    evicted->surface = place.surface;
    /* For now, so that the next one doesn't pick the same place. */
    stand_at(world, body, place.position);
    return true;
}

bool eviction_plan(World *world, Eviction *eviction, Error *error)
{
    Roundup roundup = {world, eviction};
    long work = EVICTION_WORK;
    bool ok = broad_phase_scan(&world->near_bodies, eviction->frame->number, &eviction->bounds,
                               note_body, &roundup, &work) ||
              FAIL(error, ERROR_LIMIT, "more than %d bodies are in the way", MAX_EVICTED);
    for (size_t i = 0; ok && i < eviction->evicted.count; i++)
        ok = find_place(world, eviction, &eviction->evicted.items[i], &work, error);
    for (size_t i = 0; i < eviction->evicted.count; i++)
        stand_at(world, eviction->evicted.items[i].body, eviction->evicted.items[i].from);
    if (!ok)
        free(eviction->evicted.items);
    return ok;
}

void eviction_carry_out(World *world, Eviction *eviction)
{
    for (size_t i = 0; i < eviction->evicted.count; i++) {
        const Evicted *evicted = &eviction->evicted.items[i];
        body_displace(world, evicted->body, evicted->to, evicted->surface, eviction->cause);
    }
    free(eviction->evicted.items);
}
