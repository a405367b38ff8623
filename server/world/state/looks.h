/* What a ray needs to know of a body, an object or a frame, apart from its position. It seldom
 * changes, so the ticks of a history share one copy. Each kind's begins with a Look. */
#ifndef FOOTING_WORLD_STATE_LOOKS_H
#define FOOTING_WORLD_STATE_LOOKS_H

#include "world/state/types.h"

typedef struct {
    Id id;
    Quat rotation; /* in the world; a body has one only while what it rides is tilted */
    double reach;  /* no part is further from its position, seen from above, in metres */
} Look;

typedef struct {
    Look look;
    double radius, height;
    uint16_t group;
} BodyLook;

typedef struct {
    Look look;
    ObjectSpec spec; /* without its texts */
} ObjectLook;

typedef struct {
    Look look;
    Frame frame; /* without its parent and its history. An elevator's `lift` is the next field. */
    ElevatorState lift;
    uint32_t owner; /* an elevator's: the slot of its parent */
} FrameLook;

typedef union {
    Look look;
    BodyLook body;
    ObjectLook object;
    FrameLook frame;
} AnyLook;

/* Fills in one that borrows from the world. False if the slot holds nothing that a ray meets. */
bool look_at(const World *world, EntityKind kind, size_t slot, AnyLook *look, Vec3 *position);
bool looks_equal(EntityKind kind, const Look *kept, const AnyLook *look);
/* A copy that borrows only from the level, for look_free. NULL without memory. */
Look *look_keep(EntityKind kind, const AnyLook *look);
size_t look_bytes(EntityKind kind, const Look *kept);
void look_free(EntityKind kind, Look *kept);

#endif
