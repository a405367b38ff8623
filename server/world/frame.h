/* A space with a pose. Every body is in one frame, at coordinates that are local to it. The world
 * owns its frames; they only borrow their spaces from the level. */
#ifndef FOOTING_WORLD_FRAME_H
#define FOOTING_WORLD_FRAME_H

#include "geometry/pose.h"
#include "space/space.h"
#include "world/event.h"

typedef struct Frame {
    Id id;           /* 0 for the ground */
    uint32_t number; /* its part of a broad phase's keys */
    const Space *space;
    struct Frame *parent; /* NULL for the ground */
    Pose pose;            /* in the world */
} Frame;

static inline Vec3 frame_to_world(const Frame *frame, Vec3 local)
{
    return frame->parent ? pose_apply(&frame->pose, local) : local;
}

#endif
