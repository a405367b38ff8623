#include "world/state/views.h"

#include "world/state/lookup.h"

const char *stance_name(Stance stance)
{
    static const char *const names[] = {[STANCE_GROUND] = "ground",
                                        [STANCE_AIR] = "air",
                                        [STANCE_WALKWAY] = "walkway",
                                        [STANCE_SWIM] = "swim"};
    return names[stance];
}

const char *walkway_name(WalkwayKind kind)
{
    static const char *const names[WALKWAY_KIND_COUNT] = {
        [WALKWAY_STAIRS] = "stairs", [WALKWAY_LADDER] = "ladder", [WALKWAY_ELEVATOR] = "elevator"};
    return names[kind];
}

void world_pause(const World *world)
{
    pacer_pause(world->pacer);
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
    if (body->id == 0)
        return false;
    Vec3 position = frame_to_world(body->move.frame, body->move.feet);
    *placement =
        (Placement){body->id, body->move.frame->id, position, body->move.feet, false, {0, 0, 0, 0}};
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
