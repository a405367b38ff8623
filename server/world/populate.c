#include "world/populate.h"

#include <stdlib.h>
#include <string.h>

#include "world/collide/query.h"
#include "world/frame/building.h"
#include "world/world.h"

/* How far a character that the scene put inside something is moved, in metres. */
#define CHARACTER_SEARCH 8.0

static const struct {
    uint32_t blocks;
    bool moves, turns, sensor;
} BY_TYPE[PROP_TYPE_COUNT] = {
    [PROP_PLAIN] = {FACE_SOLID, false, false, false},
    [PROP_STATIC] = {FACE_SOLID, false, false, false},
    [PROP_DYNAMIC] = {FACE_SOLID, true, false, false},
    [PROP_RIGID_BODY] = {FACE_SOLID, true, true, false},
    [PROP_SOFT_BODY] = {FACE_SOLID, true, false, false},
    [PROP_OCCLUDER] = {FACE_BLOCKS_SIGHT, false, false, false},
    [PROP_SENSOR] = {FACE_SOLID, false, false, true},
    [PROP_NAVMESH] = {FACE_SOLID, false, false, false},
};

ObjectSpec prop_object(const Prop *prop)
{
    ObjectSpec spec = {
        .position = prop->position,
        .rotation = quat_normalized(prop->rotation),
        .envelope = prop->envelope,
        .mass = BY_TYPE[prop->type].moves ? clamp(prop->mass, 0.001, 1e9) : 0,
        .group = prop->group,
        .mask = prop->mask,
        .blocks = BY_TYPE[prop->type].blocks,
        .solid = true,
        .sensor = BY_TYPE[prop->type].sensor,
        .turns = BY_TYPE[prop->type].turns,
        .type = prop->type,
        .name = prop->name,
    };
    object_spec_take_behaviour(&spec, &prop->behaviour);
    return spec;
}

static bool add_object(World *world, const Prop *prop, Error *error)
{
    ObjectSpec spec = prop_object(prop);
    return object_add(world, prop->id, &spec, error);
}

/* Its cylinder is as wide and as tall as its shapes are before it is turned about the up axis. */
BodySettings prop_character(const Prop *prop, Vec3 *feet)
{
    Pose pose = pose_make(prop->position, prop->rotation);
    Box bounds = envelope_bounds(&prop->envelope, &pose),
        own = envelope_bounds(&prop->envelope, &POSE_IDENTITY);
    Box across = fabs(pose.y.y) > 0.999 ? own : bounds;
    BodySettings settings = settings_default();
    settings.radius =
        clamp(greater(across.max.x - across.min.x, across.max.z - across.min.z) / 2, 0.02, 20);
    settings.height = clamp(bounds.max.y - bounds.min.y, 0.1, 100);
    settings.step = lesser(settings.step, settings.height / 3);
    settings.tolerance = lesser(settings.tolerance, settings.radius / 4);
    settings.mass = clamp(prop->mass, 0.001, 1e9);
    settings.group = prop->group;
    settings.mask = prop->mask;
    *feet = vec2_at(vec2_of(vec3_lerp(bounds.min, bounds.max, 0.5)), bounds.min.y);
    return settings;
}

static bool add_character(World *world, const Prop *prop, Error *error)
{
    FreeSearch search = {0};
    BodySettings settings = prop_character(prop, &search.position);
    search.within = CHARACTER_SEARCH + settings.height;
    FreePlace place;
    if (body_spawn(world, prop->id, search.position, 0, &settings, error))
        return true;
    if (!query_free(world, &search, &settings, &place, error))
        return false;
    if (!place.found)
        return FAIL(error, ERROR_BLOCKED, "there is no room for it within %.3g m", search.within);
    return body_spawn(world, prop->id, place.position, 0, &settings, error);
}

/* False without memory. */
static bool note_fault(World *world, size_t prop, const Error *error)
{
    if (!world->prop_faults)
        world->prop_faults = calloc(world->level->props.count, sizeof *world->prop_faults);
    if (!world->prop_faults)
        return false;
    world->prop_faults[prop] = strdup(error->message);
    return world->prop_faults[prop] != NULL;
}

bool populate(World *world)
{
    const Level *level = world->level;
    for (size_t i = 0; i < level->buildings.count; i++) {
        const FixedBuilding *fixed = &level->buildings.items[i];
        if (!frame_add(world, fixed->id, FRAME_BUILDING, &level->models.items[fixed->model],
                       &world->ground, fixed->position, fixed->rotation, &(Error){0}))
            return false;
    }
    world_find_abyss(world);
    /* Characters come last, so that they stand on the rest. */
    for (int characters = 0; characters < 2; characters++) {
        for (size_t i = 0; i < world->level->props.count; i++) {
            const Prop *prop = &world->level->props.items[i];
            Error error = {0};
            world_pause(world);
            if (prop->envelope.count == 0 || (prop->type == PROP_CHARACTER) != characters)
                continue;
            if (!(characters ? add_character : add_object)(world, prop, &error) &&
                (error.code == ERROR_SYSTEM || !note_fault(world, i, &error)))
                return false;
        }
    }
    return true;
}

const char *world_prop_fault(const World *world, size_t prop)
{
    return world->prop_faults ? world->prop_faults[prop] : NULL;
}

void populate_free(World *world)
{
    for (size_t i = 0; world->prop_faults && i < world->level->props.count; i++)
        free(world->prop_faults[i]);
    free((void *)world->prop_faults);
}
