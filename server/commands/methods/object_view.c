#include "commands/methods/object_view.h"

#include "commands/methods/pose_keys.h"
#include "wire/ids.h"

static const char *const BLOCKS[FACE_SOLID + 1] = {
    [FACE_BLOCKS_MOVE] = "move",
    [FACE_BLOCKS_SIGHT] = "sight",
    [FACE_SOLID] = "both",
};

uint32_t blocks_named(Text name)
{
    for (uint32_t flags = 0; flags < COUNT_OF(BLOCKS); flags++)
        if (BLOCKS[flags] && text_is(name, BLOCKS[flags]))
            return flags;
    return 0;
}

bool prop_stands_in(const World *world, const Prop *prop)
{
    bool placed = world_find(world, prop->id, &(Placement){0});
    return prop->type == PROP_CHARACTER ? placed : !placed && prop->envelope.count == 0;
}

bool object_view_find(const World *world, Id id, ObjectView *view, Error *error)
{
    *view = (ObjectView){id, object_find(world, id, error), NULL};
    const Level *level = world_level(world);
    for (size_t i = 0; !view->object && !view->prop && id < 0 && i < level->props.count; i++)
        if (level->props.items[i].id == id && prop_stands_in(world, &level->props.items[i]))
            view->prop = &level->props.items[i];
    return view->object || view->prop;
}

static bool has_name(const char *own, const Text *wanted)
{
    return !wanted || (own && text_is(*wanted, own));
}

static void sort_views(ObjectViews *views)
{
    if (views->count)
        qsort(views->items, views->count, sizeof *views->items, ids_compare);
}

bool object_views_list(const World *world, Id after, const Text *name, size_t limit,
                       ObjectViews *views, Error *error)
{
    Id before = INT64_MAX;
    for (size_t slot = 0; slot < world_slot_count(world, ENTITY_OBJECT); slot++) {
        world_pause(world);
        if (views->count > 2 * limit) {
            sort_views(views);
            views->count = limit + 1;
            before = views->items[limit].id;
        }
        Placement at;
        if (!world_placement(world, ENTITY_OBJECT, slot, &at) || at.id <= after || at.id > before)
            continue;
        const Object *object = object_find(world, at.id, error);
        if (has_name(object->spec.name, name) &&
            !ARRAY_PUSH(views, (ObjectView){at.id, object, NULL}))
            return FAIL_MEMORY(error);
    }
    const Level *level = world_level(world);
    for (size_t i = 0; i < level->props.count; i++) {
        const Prop *prop = &level->props.items[i];
        if (prop->id > after && has_name(prop->name, name) && prop_stands_in(world, prop) &&
            !ARRAY_PUSH(views, (ObjectView){prop->id, NULL, prop}))
            return FAIL_MEMORY(error);
    }
    sort_views(views);
    return true;
}

static void describe_collision(Map *map, double mass, uint16_t group, uint16_t mask)
{
    map_number(map, "mass", mass);
    map_integer(map, "group", group);
    map_integer(map, "mask", mask);
}

static void describe_kind(Map *map, const char *kind, const char *name, PropType type)
{
    map_text(map, "kind", kind);
    map_text(map, "name", name);
    map_text(map, "type", type == PROP_PLAIN ? NULL : PHYSICS_TYPE_NAMES[type]);
}

void describe_object(Map *map, const World *world, const ObjectView *view)
{
    const Prop *prop = view->prop;
    Placement at = {.id = view->id};
    if (!world_find(world, view->id, &at) && prop)
        at = (Placement){.id = prop->id, .position = prop->position};
    if (prop) {
        at.has_rotation = true;
        at.rotation = prop->rotation;
    }
    describe_placement(map, &at);
    if (prop) {
        BodyView body;
        Error no_body;
        bool walks = body_get(world, prop->id, &body, &no_body);
        describe_kind(map, walks ? "body" : "level", prop->name, prop->type);
        if (walks)
            describe_collision(map, body.settings.mass, body.settings.group, body.settings.mask);
        else
            describe_collision(map, 0, prop->group, prop->mask);
        return;
    }
    const ObjectSpec *spec = &view->object->spec;
    Vec3 velocity = pose_turn(&view->object->frame->pose, view->object->velocity);
    describe_kind(map, "object", spec->name, spec->type);
    describe_collision(map, spec->mass, spec->group, spec->mask);
    map_vector(map, "velocity", &velocity);
    map_text(map, "blocks", BLOCKS[spec->blocks & FACE_SOLID]);
    map_flag(map, "solid", spec->solid);
    map_flag(map, "sensor", spec->sensor);
    map_flag(map, "turns", spec->turns);
    map_flag(map, "carries", spec->carries);
    map_flag(map, "one_way", spec->one_way);
    map_text(map, "medium", spec->medium ? MEDIUM_NAMES[spec->medium] : NULL);
    map_vector(map, "launch", &spec->launch);
    map_vector(map, "flow", &spec->flow);
    map_text(map, "user", spec->user);
    map_text(map, "model", spec->model);
}

const Envelope *object_view_envelope(const ObjectView *view)
{
    static const Envelope none;
    return view->object ? &view->object->spec.envelope : &none;
}
