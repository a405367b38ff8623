/* What a level holds beside its ground: the things that its scenes put in every world, and the
 * models from which the game makes more. The level owns them all. */
#ifndef FOOTING_SPACE_PROP_H
#define FOOTING_SPACE_PROP_H

#include "geometry/shape.h"

/* A scene's physics types, and PROP_PLAIN for what the game adds. These values are in baked files.
 */
typedef enum {
    PROP_PLAIN,
    PROP_STATIC,
    PROP_DYNAMIC,
    PROP_RIGID_BODY,
    PROP_SOFT_BODY,
    PROP_OCCLUDER,
    PROP_SENSOR,
    PROP_NAVMESH,
    PROP_CHARACTER,
    PROP_TYPE_COUNT
} PropType;

/* What fills an object that is not solid. These values are in baked files and saved state. */
typedef enum {
    MEDIUM_NONE,
    MEDIUM_WATER,
    MEDIUM_LADDER,
    MEDIUM_COUNT
} Medium;

/* In that order, ending with NULL. */
extern const char *const MEDIUM_NAMES[];

/* Of each part of a `launch` or a `flow`, in m/s. */
#define MAX_OBJECT_SPEED 1000.0

/* What an object does to bodies, as a level gives it. Zeroed, it is as any other object. */
typedef struct {
    Vec3 launch, flow; /* in the world's axes */
    Medium medium;
    bool one_way;
    bool slips; /* it doesn't carry */
} Behaviour;

/* Whether baked triangles can't have it, so that it takes an object. */
static inline bool behaviour_needs_object(const Behaviour *behaviour)
{
    return behaviour->medium || behaviour->one_way ||
           !vec3_equal(behaviour->launch, vec3(0, 0, 0)) ||
           !vec3_equal(behaviour->flow, vec3(0, 0, 0));
}

static inline bool behaviours_equal(const Behaviour *a, const Behaviour *b)
{
    return vec3_equal(a->launch, b->launch) && vec3_equal(a->flow, b->flow) &&
           a->medium == b->medium && a->one_way == b->one_way && a->slips == b->slips;
}

#define MAX_PROPS 100000
#define MAX_MODELS 10000
#define LEAST_PROP_ID (1 - ((int64_t)1 << 52))

/* One with an empty envelope is wholly in the ground, whose triangles name it as their owner. */
typedef struct {
    int64_t id; /* negative, and the same whenever the scene is read */
    char *name;
    PropType type;
    Vec3 position;
    Quat rotation;
    Envelope envelope;
    double mass;
    uint16_t group, mask;
    Behaviour behaviour;
} Prop;

#endif
