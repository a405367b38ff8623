/* Objects: sets of shapes that come, move and go at any time. The world owns them. */
#ifndef FOOTING_WORLD_OBJECT_OBJECT_H
#define FOOTING_WORLD_OBJECT_OBJECT_H

#include "geometry/convex.h"
#include "world/collide/trace.h"

/* All that the game says about an object. */
typedef struct {
    Id parent;
    Vec3 position; /* local to the parent, as is the rotation */
    Quat rotation;
    Envelope envelope;
    double mass; /* kg. With one it falls and can be pushed; 0 is none. */
    uint16_t group, mask;
    uint32_t blocks;  /* FACE_BLOCKS_MOVE, FACE_BLOCKS_SIGHT or both */
    bool solid;       /* off, it blocks nothing, as an open door */
    bool sensor;      /* it blocks nothing, and tells who enters and leaves */
    bool turns;       /* an off-centre push turns it about the up axis */
    PropType type;    /* where it came from */
    const char *name; /* the level's, or NULL */
} ObjectSpec;

typedef struct {
    Id id; /* 0 in a free slot */
    ObjectSpec spec;
    Frame *frame;
    Pose pose;  /* in the frame, from the spec */
    Box bounds; /* likewise */
    Vec3 velocity;
    bool awake;  /* it has a mass, and may not be at rest */
    bool stuck;  /* its fall took too much work, so it stays until the game moves or sets it */
    Id touching; /* what last stopped it, so that a contact is told of once */
} Object;

/* No shapes, at the origin, and otherwise as the protocol's defaults. */
ObjectSpec object_defaults(void);

/* These two copy the envelope. A body in the way is moved clear, with an event; if one has nowhere
 * to go, the call fails as `blocked`. */
bool object_add(World *world, Id id, const ObjectSpec *spec, Error *error);
bool object_set(World *world, Id id, const ObjectSpec *spec, Error *error);
bool object_remove(World *world, Id id, Error *error);
/* NULL, with an error, if there is none. It is good until the next add or remove. */
Object *object_find(const World *world, Id id, Error *error);

/* For this layer: puts it at a pose to which the way is clear. It tells the sensors on that way,
 * and wakes what rested on it. */
void object_shift(World *world, Object *object, Vec3 position, Quat rotation);

/* Wakes the objects and bodies that may have rested on something that was in that box. */
void objects_disturb(World *world, const Frame *frame, Box vacated);

static inline bool object_overlaps(const Object *object, const Convex *convex)
{
    return envelope_overlaps(&object->spec.envelope, &object->pose, convex);
}

static inline bool object_blocks(const Object *object, uint32_t what)
{
    return object->spec.solid && !object->spec.sensor && (object->spec.blocks & what);
}

#endif
