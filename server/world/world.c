#include <stdlib.h>

#include "world/frame/building.h"
#include "world/frame/elevator.h"
#include "world/frame/transfer.h"
#include "world/move/walk.h"
#include "world/object/object_move.h"
#include "world/populate.h"
#include "world/state/types.h"

/* A body has left the world once it is this far below the lowest triangle, in metres. */
#define ABYSS_DEPTH 50

double world_abyss_under(const Frame *building)
{
    return building->local.origin.y + building->model->bounds.min.y - ABYSS_DEPTH;
}

void world_find_abyss(World *world)
{
    const Level *level = world->level;
    world->abyss =
        (box_is_empty(level->ground.bounds) ? 0 : level->ground.bounds.min.y) - ABYSS_DEPTH;
    for (size_t i = 0; i < level->props.count; i++)
        world->abyss = lesser(world->abyss, level->props.items[i].position.y - ABYSS_DEPTH);
    for (size_t i = 0; i < world->frames.count; i++)
        if (building_in_slot(world, i))
            world->abyss = lesser(world->abyss, world_abyss_under(world->frames.items[i]));
}

World *world_create(Level *level)
{
    World *world = calloc(1, sizeof *world);
    if (!world)
        return NULL;
    world->level = level_hold(level);
    world->strolls = true;
    world->ground = (Frame){.space = &level->ground, .pose = POSE_IDENTITY, .turn = QUAT_IDENTITY};
    world_find_abyss(world);
    if (populate(world))
        return world;
    world_free(world);
    return NULL;
}

/* Now and then cuts an array down to its first `count` items and pauses, since the system takes
 * long to free many pages at once. */
static void *shed(const World *world, void *items, size_t count, size_t size)
{
    if (count == 0 || count % 8192 != 0)
        return items;
    void *shorter = realloc(items, count * size);
    world_pause(world);
    return shorter ? shorter : items;
}

void world_free(World *world)
{
    if (!world)
        return;
    while (world->bodies.count) {
        body_release(&world->bodies.items[--world->bodies.count]);
        world->bodies.items = shed(world, world->bodies.items, world->bodies.count, sizeof(Body));
    }
    free(world->bodies.items);
    while (world->objects.count) {
        envelope_free(&world->objects.items[--world->objects.count].spec.envelope);
        world->objects.items =
            shed(world, world->objects.items, world->objects.count, sizeof(Object));
    }
    free(world->objects.items);
    for (size_t i = 0; i < world->frames.count; i++)
        frame_free(world->frames.items[i]);
    free(world->frames.items);
    broad_phase_free(&world->near_frames);
    broad_phase_free(&world->near_bodies);
    broad_phase_free(&world->near_objects);
    broad_phase_free(&world->near_sensors);
    id_map_free(&world->ids);
    profile_release(world->last_profile);
    populate_free(world);
    level_release(world->level);
    free(world);
}

Level *world_level(const World *world)
{
    return world->level;
}

void world_listen(World *world, EventListener *listener, void *context)
{
    world->listener = listener;
    world->listener_context = context;
}

void world_set_pacer(World *world, Pacer *pacer)
{
    world->pacer = world->ids.pacer = pacer;
    world->near_bodies.pacer = world->near_objects.pacer = pacer;
}

void world_pause(const World *world)
{
    pacer_pause(world->pacer);
}

void world_set_observe(World *world, bool observe)
{
    world->observe = observe;
}

bool world_observes(const World *world)
{
    return world->observe;
}

void world_set_clock(World *world, double now_ms)
{
    world->now_ms = greater(now_ms, world->now_ms);
}

double world_clock(const World *world)
{
    return world->now_ms;
}

void world_tick(World *world)
{
    world->ticks++;
    elevators_tick(world);
    motion_tick(world, (world->now_ms - world->ticked_ms) / 1000);
    world->ticked_ms = world->now_ms;
    for (size_t i = 0; i < world->bodies.count; i++) {
        Body *body = &world->bodies.items[i];
        if (i + 16 < world->bodies.count)
            __builtin_prefetch(body + 16);
        if (body->id == 0 || (body->stance != STANCE_AIR && !body->impulse))
            continue;
        world_pause(world);
        BodyMark before = body_mark(body);
        walk_overdue(world, body);
        /* It may land without moving, on a deck that has come under it. */
        if (vec3_equal(before.feet, body->feet) && before.surface == body->surface)
            continue;
        if (world->near_frames.count > 0)
            ride_follow(world, body);
        body_moved(world, body, &before, true);
    }
}

uint64_t world_ticks(const World *world)
{
    return world->ticks;
}

void world_resume_time(World *world, uint64_t ticks, double now_ms)
{
    world->ticks = ticks;
    world->now_ms = world->ticked_ms = now_ms;
    for (size_t slot = 0; slot < world->frames.count; slot++)
        if (elevator_in_slot(world, slot))
            world->frames.items[slot]->lift->since_ms = now_ms;
}

void world_emit(World *world, const Frame *frame, Event event)
{
    if (!world->listener)
        return;
    event.position = frame_to_world(frame, event.position);
    world->listener(world->listener_context, &event);
}

Frame *world_frame(World *world, Id parent)
{
    Frame *frame = parent == 0 ? &world->ground : frame_find(world, parent);
    return frame && frame->kind != FRAME_BUILDING &&
                   (!frame->model || model_has_interior(frame->model))
               ? frame
               : NULL;
}

Profile *world_profile(World *world, const BodySettings *settings, Error *error)
{
    if (world->last_profile && settings_equal(settings, &world->last_profile->settings))
        return profile_hold(world->last_profile);
    if (!settings_check(settings, error))
        return NULL;
    Profile *profile = profile_create(settings, world->level);
    if (!profile) {
        error_set(error, ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    profile_release(world->last_profile);
    world->last_profile = profile_hold(profile);
    return profile;
}

size_t world_count(const World *world, EntityKind kind)
{
    return world->ids.kinds[kind].count;
}

size_t world_slot_count(const World *world, EntityKind kind)
{
    return world->ids.kinds[kind].slots;
}

static bool place_body(const World *world, size_t slot, Placement *placement)
{
    const Body *body = &world->bodies.items[slot];
    /* Streams ask for each slot in turn. */
    if (slot + 16 < world->bodies.count) {
        __builtin_prefetch(&body[16].id);
        __builtin_prefetch(&body[16].feet.z);
    }
    if (body->id == 0)
        return false;
    Vec3 position = frame_to_world(body->frame, body->feet);
    *placement = (Placement){body->id, body->frame->id, position, body->feet, false, {0, 0, 0, 0}};
    return true;
}

static bool place_object(const World *world, size_t slot, Placement *placement)
{
    const Object *object = &world->objects.items[slot];
    if (object->id == 0)
        return false;
    *placement = (Placement){
        .id = object->id,
        .parent = object->frame->id,
        .position = frame_to_world(object->frame, object->spec.position),
        .local = object->spec.position,
        .has_rotation = true,
        .rotation = object->frame->parent ? quat_after(object->frame->turn, object->spec.rotation)
                                          : object->spec.rotation};
    return true;
}

static bool place_frame(const World *world, size_t slot, Placement *placement)
{
    const Frame *frame = world->frames.items[slot];
    if (!frame || frame->kind == FRAME_BUILDING)
        return false;
    *placement = (Placement){frame->id, frame->parent->id, frame->pose.origin, frame->local.origin,
                             true,      frame->turn};
    return true;
}

bool world_placement(const World *world, EntityKind kind, size_t slot, Placement *placement)
{
    static bool (*const place[ENTITY_KIND_COUNT])(const World *, size_t, Placement *) = {
        [ENTITY_BODY] = place_body, [ENTITY_OBJECT] = place_object, [ENTITY_FRAME] = place_frame};
    return place[kind](world, slot, placement);
}

bool world_find(const World *world, Id id, Placement *placement)
{
    const IdEntry *entry = id_map_find(&world->ids, id);
    return entry && world_placement(world, entry->kind, entry->slot, placement);
}
