#include "world/object/object_spec.h"

#include <stdlib.h>
#include <string.h>

#include "world/state/lookup.h"

#define MAX_MASS 1e9 /* kg */

ObjectSpec object_defaults(void)
{
    return (ObjectSpec){.rotation = QUAT_IDENTITY,
                        .group = 1,
                        .mask = UINT16_MAX,
                        .blocks = FACE_SOLID,
                        .solid = true,
                        .carries = true};
}

void object_spec_take_behaviour(ObjectSpec *spec, const Behaviour *behaviour)
{
    spec->launch = behaviour->launch;
    spec->flow = behaviour->flow;
    spec->medium = behaviour->medium;
    spec->one_way = behaviour->one_way;
    spec->carries = !behaviour->slips;
}

void object_spec_choose_meshes(ObjectSpec *spec)
{
    bool needs_inside = spec->sensor || spec->medium || !spec->solid;
    for (size_t i = 0; i < spec->envelope.count; i++) {
        Shape *shape = &spec->envelope.items[i];
        if (!shape_has_mesh(shape))
            continue;
        bool is_hull = spec->mass > 0 || spec->medium == MEDIUM_LADDER ||
                       (needs_inside && !shape->hull->mesh.is_closed);
        shape->kind = is_hull ? SHAPE_HULL : SHAPE_MESH;
    }
}

static bool check_velocity(Vec3 velocity, const char *name, Error *error)
{
    return vec3_within(velocity, MAX_OBJECT_SPEED) ||
           FAIL(error, ERROR_INVALID, "key \"%s\" must be at most %g m/s along each axis", name,
                MAX_OBJECT_SPEED);
}

bool object_spec_check(const ObjectSpec *spec, Error *error)
{
    Quat turn = spec->rotation;
    double squared = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w;
    if (!(fabs(squared - 1) < 1e-6))
        return FAIL(error, ERROR_INVALID, "rotation must be a quaternion of length 1");
    if (!(spec->mass >= 0 && spec->mass <= MAX_MASS))
        return FAIL(error, ERROR_INVALID, "key \"mass\" must be from 0 to %g", MAX_MASS);
    if ((unsigned)spec->medium >= MEDIUM_COUNT)
        return FAIL(error, ERROR_INVALID, "there is no medium %d", (int)spec->medium);
    return position_check(spec->position, "position", error) &&
           check_velocity(spec->launch, "launch", error) &&
           check_velocity(spec->flow, "flow", error);
}

bool object_spec_copy(ObjectSpec *copy, const ObjectSpec *spec)
{
    *copy = *spec;
    copy->user = spec->user ? strdup(spec->user) : NULL;
    copy->model = spec->model ? strdup(spec->model) : NULL;
    if (envelope_copy(&copy->envelope, &spec->envelope) && !copy->user == !spec->user &&
        !copy->model == !spec->model)
        return true;
    object_spec_free(copy);
    return false;
}

void object_spec_free(ObjectSpec *spec)
{
    envelope_free(&spec->envelope);
    free(spec->user);
    free(spec->model);
    spec->user = spec->model = NULL;
}
