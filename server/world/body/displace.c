#include "world/body/displace.h"

#include <inttypes.h>
#include <stdlib.h>

#include "world/collide/free_place.h"
#include "world/collide/support.h"

/* How much further than the cause's own size a body may be moved, in metres. */
#define ELBOW_ROOM 3.0

/* Bodies are gathered this many at a time, since moving one changes the broad phase. */
#define BATCH 256
#define MAX_BATCHES 64

typedef struct {
    uint32_t least, count; /* of the slots that are wanted, and that were found */
    uint32_t slots[BATCH];
} Batch;

/* Keeps the lowest slots, so that the next batch can go on from the highest. */
static bool gather(void *context, uint32_t slot)
{
    Batch *batch = context;
    if (slot < batch->least || (batch->count == BATCH && slot > batch->slots[BATCH - 1]))
        return true;
    uint32_t at = batch->count < BATCH ? batch->count++ : BATCH - 1;
    for (; at > 0 && batch->slots[at - 1] > slot; at--)
        batch->slots[at] = batch->slots[at - 1];
    batch->slots[at] = slot;
    return true;
}

void bodies_visit_near(World *world, const Frame *frame, Box box, NearBodyVisitor *visit,
                       void *context)
{
    Batch batch;
    batch.least = 0;
    for (int round = 0; round < MAX_BATCHES; round++) {
        batch.count = 0;
        broad_phase_scan(&world->near_bodies, frame->number, &box, gather, &batch,
                         &(long){EVICTION_WORK});
        for (uint32_t i = 0; i < batch.count; i++) {
            world_pause(world);
            visit(context, &world->bodies.items[batch.slots[i]]);
        }
        if (batch.count < BATCH)
            return;
        batch.least = batch.slots[BATCH - 1] + 1;
    }
}

void body_displace(World *world, Body *body, Vec3 feet, SurfaceRef surface, Id cause)
{
    Draft draft;
    draft_begin(&draft, world, body);
    draft.move.surface = surface ? surface : body->move.surface;
    draft_place(&draft, feet, feet, STANCE_GROUND);
    Trace trace = draft_trace(&draft);
    const Arc *was = &body->move.arc;
    /* Only a floor renews its limit of height. */
    if (was->cap < draft.move.arc.cap &&
        support_find(&trace, body->profile, footing_at(feet), INFINITY).kind != SUPPORT_FIRM) {
        draft.move.arc.cap = was->cap + greater(feet.y - body->move.feet.y, 0);
        draft.move.arc.loosened = was->loosened;
        draft.move.arc.jumps = was->jumps;
    }
    draft.raises_epoch = true;
    draft_tell(&draft, (Event){.type = EVENT_DISPLACED, .other = cause});
    body_commit(world, body, &draft);
}

bool body_move_clear(World *world, Body *body, FreeSearch search, Id cause, long *work)
{
    long allowed = *work < CLEARING_WORK ? *work : CLEARING_WORK, left = allowed;
    search.ignore = (Ignored){&body->id, 1};
    FreePlace place = free_place_find(world, body->move.frame, body->profile, &search, &left);
    *work -= allowed - left;
    if (place.found)
        body_displace(world, body, place.position, place.surface, cause);
    return place.found;
}

void body_crush(World *world, Body *body, Id by)
{
    if (body->crushed_by != by)
        body_emit(world, body, (Event){.type = EVENT_CRUSH, .other = by});
    body->crushed_by = by;
}

static bool is_held(const World *world, const Body *body)
{
    const Movement *move = &body->move;
    if (move->stance != STANCE_GROUND)
        return move->stance == STANCE_AIR || !move->precarious ||
               medium_remains(world, move, body->profile);
    Trace trace = body_trace(world, body);
    trace.split = move->claimed ? SPLIT_LOWER : SPLIT_OWN;
    return support_find(&trace, body->profile, footing_at(move->feet), INFINITY).kind ==
           SUPPORT_FIRM;
}

void body_unsettle(World *world, Body *body)
{
    if (is_held(world, body))
        return;
    Draft draft;
    draft_begin(&draft, world, body);
    Movement *move = &draft.move;
    move->stance = STANCE_AIR;
    move->precarious = false;
    move->known = move->known == KNOWN_RIDE ? KNOWN_RIDE : KNOWN_NOTHING;
    move->velocity.y = 0;
    move->air_clock = world->now_ms;
    /* A player's own engine will make the fall, once it hears. */
    move->coasting = !move->claimed;
    body_commit(world, body, &draft);
}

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
           ARRAY_PUSH(&eviction->evicted, (Evicted){.body = body, .from = body->move.feet});
}

static bool find_place(World *world, const Eviction *eviction, Evicted *evicted, long *work,
                       Error *error)
{
    Body *body = evicted->body;
    Vec3 size = vec3_sub(eviction->bounds.max, eviction->bounds.min);
    double within =
        vec2_length(vec2_of(size)) + size.y + body->profile->settings.radius + ELBOW_ROOM;
    FreeSearch search = {.position = body->move.feet,
                         .within = lesser(within, 4 * MAX_FREE_DISTANCE),
                         .reachable = true,
                         .ignore = {&body->id, 1},
                         .through = eviction->cause};
    FreePlace place = free_place_find(world, body->move.frame, body->profile, &search, work);
    if (!place.found)
        return FAIL(error, ERROR_BLOCKED, "body %" PRId64 " is in the way, and has nowhere to go",
                    body->id);
    evicted->to = place.position;
    evicted->surface = place.surface;
    /* For now, so that the next one doesn't pick the same place. */
    body_reserve_place(world, body, place.position);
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
        body_reserve_place(world, eviction->evicted.items[i].body, eviction->evicted.items[i].from);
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
