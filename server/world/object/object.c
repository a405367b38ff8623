#include "world/object/object.h"

#include <inttypes.h>
#include <stdlib.h>

#include "geometry/convex.h"
#include "world/body/displace.h"
#include "world/collide/slide.h"
#include "world/object/rest.h"

/* What is within this of an object, in metres, may have been resting on it. */
#define RESTING_GAP 0.25
/* A player within this of it, in metres, may yet step on to where it has been. */
#define WITNESS_RANGE 8.0

Object *object_find(const World *world, Id id, Error *error)
{
    Object *object = world_object(world, id);
    if (!object)
        error_set(error, ERROR_NOT_FOUND, "there is no object with id %" PRId64, id);
    return object;
}

static void pose_from_spec(Object *object)
{
    object->pose = pose_make(object->spec.position, object->spec.rotation);
    object->bounds = envelope_bounds(&object->spec.envelope, &object->pose);
}

static void refile(World *world, const Object *object, const Object *before)
{
    uint32_t slot = (uint32_t)(object - world->objects.items);
    BroadPhaseKey key = object->id ? broad_phase_key_for(object->frame->number, object->bounds) : 0;
    rest_file(world, object, before);
    broad_phase_file(&world->near_sensors, slot, object->spec.sensor ? key : 0);
    if (slot < world->near_effects.links.count)
        broad_phase_file(&world->near_effects, slot, object_has_effect(&object->spec) ? key : 0);
    world_note_change(world, ENTITY_OBJECT, slot, object->id);
    if (object->id && object_is_attached(object)) {
        object->frame->attached = box_union(object->frame->attached, object->bounds);
        frame_refile(world, object->frame);
    }
}

typedef struct {
    World *world;
    Box box;
} Disturbance;

static bool wake_object(void *context, uint32_t slot)
{
    const Disturbance *disturbance = context;
    Object *object = &disturbance->world->objects.items[slot];
    object->awake |= object->spec.mass > 0 && box_overlaps(&object->bounds, &disturbance->box);
    return true;
}

static bool wake_body(void *context, uint32_t slot)
{
    const Disturbance *disturbance = context;
    Body *body = &disturbance->world->bodies.items[slot];
    Box bounds = body_bounds(body);
    if (box_overlaps(&bounds, &disturbance->box) &&
        body->move.feet.y > disturbance->box.min.y + RESTING_GAP - body->profile->sunk)
        body_unsettle(disturbance->world, body);
    return true;
}

void objects_disturb(World *world, const Frame *frame, Box vacated)
{
    Disturbance disturbance = {world, box_grown(vacated, RESTING_GAP)};
    long work = 100L * ROW_WORK;
    broad_phase_scan(&world->near_loose, frame->number, &disturbance.box, wake_object, &disturbance,
                     &work);
    broad_phase_scan(&world->near_bodies, frame->number, &disturbance.box, wake_body, &disturbance,
                     &work);
}

static bool is_nobody(void *context, uint32_t slot)
{
    (void)context, (void)slot;
    return false;
}

static bool has_witness(const World *world, const Object *object)
{
    Box near = box_grown(object->bounds, WITNESS_RANGE);
    return !broad_phase_scan(&world->near_bodies, object->frame->number, &near, is_nobody, NULL,
                             &(long){ROW_WORK});
}

bool object_is_seen(const World *world, const Object *object)
{
    return object_blocks(object, FACE_BLOCKS_MOVE) && has_witness(world, object);
}

/* Keeps what an object was for the late players near it. With `retires`, its envelope is freed then
 * or now. */
static void remember(World *world, const Object *was, bool retires)
{
    ObjectHistory *history = &world->past_objects;
    const ObjectSpec *spec = &was->spec;
    if (retires)
        object_history_tend(history, world->now_ms - HISTORY_MS);
    if (!was->id)
        return;
    PastObject past = {spec->envelope,
                       retires,
                       object_is_seen(world, was),
                       .group = spec->group,
                       .mask = spec->mask,
                       .pose = was->pose,
                       .bounds = was->bounds,
                       .until_ms = world->now_ms,
                       .id = was->id};
    if (object_has_effect(spec) && has_witness(world, was)) {
        past.medium = (uint8_t)spec->medium;
        past.launch = spec->launch;
        past.flow = spec->flow;
    }
    if (retires || past.is_solid || past_has_effect(&past))
        object_history_add(history, was->frame->number, past);
}

/* Frees what an object owned. The history takes over its envelope. */
static void retire(World *world, Object *was)
{
    remember(world, was, true);
    was->spec.envelope = (Envelope){0};
    object_spec_free(&was->spec);
}

/* Tells the sensors, and wakes what rested on it. Either may be NULL. */
static void announce(World *world, const Object *before, const Object *after, bool swept)
{
    Presence was = before ? presence_of_object(before) : (Presence){0},
             is = after ? presence_of_object(after) : (Presence){0};
    world->water_count += (size_t)(after && after->spec.medium == MEDIUM_WATER) -
                          (size_t)(before && before->spec.medium == MEDIUM_WATER);
    sensors_notice(world, before ? &was : NULL, after ? &is : NULL, swept);
    if (before && object_blocks(before, FACE_BLOCKS_MOVE))
        objects_disturb(world, before->frame, before->bounds);
}

void object_shift(World *world, Object *object, Vec3 position, Quat rotation)
{
    Object before = *object;
    object->spec.position = position;
    object->spec.rotation = rotation;
    object->stuck = false;
    object->has_moved = true;
    object->changed_ms = world->now_ms;
    pose_from_spec(object);
    refile(world, object, &before);
    remember(world, &before, false);
    announce(world, &before, object, true);
}

void object_tell_contact(World *world, Object *object, ShapeHit stop)
{
    /* Nothing touches itself, so its own id can stand for the level. */
    Id touching = !stop.blocked ? 0 : stop.other ? stop.other : object->id;
    if (touching != 0 && touching != object->touching)
        world_emit(world, object->frame,
                   (Event){.type = EVENT_CONTACT,
                           .id = object->id,
                           .position = object->pose.origin,
                           .other = stop.other});
    object->touching = touching;
}

bool object_arrive(World *world, Object *object, Vec3 position, Quat rotation)
{
    if (vec3_distance(position, object->pose.origin) < LEAST_MOVE)
        return false;
    object_shift(world, object, position, rotation);
    object->awake = object->spec.mass > 0;
    return true;
}

/* An object that isn't in the world yet, and owns a copy of the spec. */
static bool draft(World *world, Id id, const ObjectSpec *spec, Object *object, Error *error)
{
    *object = (Object){.id = id, .changed_ms = world->now_ms, .awake = spec->mass > 0};
    if (!object_spec_check(spec, error))
        return false;
    object->frame = frame_find_parent(world, spec->parent, error);
    if (!object->frame || !envelope_check(&spec->envelope, error))
        return false;
    if (!object_spec_copy(&object->spec, spec))
        return FAIL_MEMORY(error);
    object_spec_choose_meshes(&object->spec);
    pose_from_spec(object);
    return true;
}

static bool is_in_the_way(const void *context, const Body *body)
{
    const Object *object = context;
    const Profile *profile = body->profile;
    Convex trunk = body_trunk(body);
    Convex shins = convex_standing(vec3_raised(body->move.feet, profile->sunk), 5 * TOUCH_DEPTH,
                                   profile->knee);
    return !object->spec.one_way && profile_meets(profile, object->spec.group, object->spec.mask) &&
           (object_overlaps(object, &trunk) || object_overlaps(object, &shins));
}

/* Puts `next` in a slot, which holds what it replaces or is free. It takes over next's spec. */
static bool install(World *world, Object *slot, Object *next, Error *error)
{
    if (object_has_effect(&next->spec) &&
        !broad_phase_reserve(&world->near_effects, (size_t)(slot - world->objects.items) + 1)) {
        object_spec_free(&next->spec);
        return FAIL_MEMORY(error);
    }
    Object before = *slot;
    *slot = *next;
    slot->history = before.history;
    refile(world, slot, &before);
    Eviction eviction = {.cause = slot->id,
                         .frame = slot->frame,
                         .bounds = slot->bounds,
                         .is_in_the_way = is_in_the_way,
                         .context = slot};
    if (object_blocks(slot, FACE_BLOCKS_MOVE) && !eviction_plan(world, &eviction, error)) {
        *slot = before;
        refile(world, slot, next);
        object_spec_free(&next->spec);
        return false;
    }
    if (!before.id)
        world_emit(world, slot->frame,
                   (Event){.type = EVENT_SPAWNED, .id = slot->id, .position = slot->spec.position});
    announce(world, before.id ? &before : NULL, slot, false);
    eviction_carry_out(world, &eviction);
    retire(world, &before);
    return true;
}

bool object_add(World *world, Id id, const ObjectSpec *spec, Error *error)
{
    size_t slots = world->objects.count + 1;
    if (!id_map_admit(&world->ids, id, ENTITY_OBJECT, error))
        return false;
    if (!ARRAY_RESERVE(&world->objects, slots) ||
        !broad_phase_reserve(&world->near_objects, slots) ||
        !broad_phase_reserve(&world->near_loose, slots) ||
        !broad_phase_reserve(&world->near_sensors, slots))
        return FAIL_MEMORY(error);
    Object next;
    if (!draft(world, id, spec, &next, error))
        return false;
    Object *slot = &world->objects.items[id_map_add(&world->ids, id, ENTITY_OBJECT)];
    world->objects.count = world_slot_count(world, ENTITY_OBJECT);
    *slot = (Object){0};
    if (install(world, slot, &next, error))
        return true;
    id_map_remove(&world->ids, id);
    return false;
}

bool object_set(World *world, Id id, const ObjectSpec *spec, Error *error)
{
    Object next, *object = object_find(world, id, error);
    if (!object || !draft(world, id, spec, &next, error))
        return false;
    if (vec3_equal(spec->position, object->spec.position))
        next.velocity = object->velocity;
    next.has_moved = !vec3_equal(next.pose.origin, object->pose.origin) ||
                     !vec3_equal(next.pose.x, object->pose.x) ||
                     !vec3_equal(next.pose.y, object->pose.y);
    return install(world, object, &next, error);
}

bool object_remove(World *world, Id id, Error *error)
{
    Object *object = object_find(world, id, error);
    if (!object)
        return false;
    Object before = *object;
    *object = (Object){0};
    refile(world, object, &before);
    free(before.history);
    announce(world, &before, NULL, false);
    world_emit(world, before.frame,
               (Event){.type = EVENT_REMOVED, .id = id, .position = before.spec.position});
    world_note_removal(world, id);
    id_map_remove(&world->ids, id);
    retire(world, &before);
    return true;
}
