/* A space with a pose: the ground, or a model that was put in another frame. The world owns its
 * frames; they borrow their models from the level. */
#ifndef FOOTING_WORLD_FRAME_H
#define FOOTING_WORLD_FRAME_H

#include "space/model.h"
#include "world/world.h"

/* It is part of a broad phase's keys, which have 20 bits for it. */
#define MAX_FRAMES 1000000

typedef enum {
    FRAME_GROUND,
    /* It stands still, so bodies in it keep its parent's coordinates, and claims their bits. */
    FRAME_BUILDING,
} FrameKind;

typedef struct Frame {
    Id id;           /* 0 for the ground */
    uint32_t number; /* 0 for the ground, and otherwise its slot counted from 1 */
    FrameKind kind;
    const Space *space;
    const Model *model;   /* NULL for the ground */
    struct Frame *parent; /* likewise */
    Pose pose;            /* in the world */
    Quat turn;            /* that pose's rotation */
    Pose local;           /* in the parent */
    Quat rotation;        /* that pose's */
    Box bounds;           /* in the parent */
} Frame;

static inline Vec3 frame_to_world(const Frame *frame, Vec3 local)
{
    return frame->parent ? pose_apply(&frame->pose, local) : local;
}

static inline SurfaceRef surface_ref(const Frame *frame, uint32_t surface)
{
    return surface ? (SurfaceRef)frame->number << 32 | surface : 0;
}

/* A new frame, which the mover sees at once. NULL, with an error, if its id is taken or memory
 * runs out. It tells nobody, and moves nothing out of its way. */
Frame *frame_add(World *world, Id id, FrameKind kind, const Model *model, Frame *parent,
                 Vec3 position, Quat rotation, Error *error);
/* Nothing may be in it, or remember one of its surfaces. */
void frame_remove(World *world, Frame *frame);
/* NULL if there is none with that id. */
Frame *frame_find(const World *world, Id id);
/* The frame that a surface is in, which for 0 is the ground, and the surface itself or NULL. */
Frame *frame_of_surface(const World *world, SurfaceRef ref);
const Surface *surface_find(const World *world, SurfaceRef ref);

/* Whether a place in the frame's own plan lies within its footprint. */
bool frame_covers(const Frame *frame, Vec2 place);
/* Whether the footprint shares area with a disc in the parent's plan. */
bool frame_meets_disc(const Frame *frame, Vec2 centre, double radius);
/* The building whose footprint holds a point of `parent`, or NULL. */
const Frame *frame_covering(const World *world, const Frame *parent, Vec3 point);

#endif
