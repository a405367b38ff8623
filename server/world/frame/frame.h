/* A space with a pose: the ground, or a model that was put in another frame. The world owns its
 * frames; they borrow their models from the level. */
#ifndef FOOTING_WORLD_FRAME_FRAME_H
#define FOOTING_WORLD_FRAME_FRAME_H

#include "space/model.h"
#include "world/state/pose_history.h"
#include "world/state/profile.h"
#include "world/world.h"

/* It is part of a broad phase's keys, which have 20 bits for it. */
#define MAX_FRAMES 1000000

/* From outside, the walls of what moves reach this far above its floors, in metres. */
#define WALL_HEIGHT 2.5

typedef enum {
    FRAME_GROUND,
    /* It stands still, so bodies in it keep its parent's coordinates, and claims their bits. */
    FRAME_BUILDING,
    FRAME_VEHICLE,
    FRAME_ELEVATOR,
    FRAME_KIND_COUNT
} FrameKind;

typedef struct Frame {
    Id id;           /* 0 for the ground */
    uint32_t number; /* 0 for the ground, and otherwise its slot counted from 1 */
    FrameKind kind;
    uint32_t children; /* how many frames have it as their parent */
    const Space *space;
    const Model *model;   /* NULL for the ground */
    struct Frame *parent; /* likewise */
    Pose pose;            /* in the world */
    Quat turn;            /* that pose's rotation */
    Pose local;           /* in the parent */
    Quat rotation;        /* that pose's */
    Box bounds;           /* in the parent */

    /* For one that moves. */
    Wake *wake;
    Box reach;                  /* of its model and envelope, in its own coordinates */
    double overhang;            /* how far the envelope stands out from the interior, in metres */
    uint16_t group, mask;       /* of the envelope */
    bool stopped;               /* its last move was, so that a contact is told of once */
    bool has_airborne;          /* a row has left a rider in the air, which may still be so */
    bool docked;                /* an elevator at a stop, whose riders meet what is outside it */
    struct ElevatorState *lift; /* an elevator's */
} Frame;

static inline Vec3 frame_to_world(const Frame *frame, Vec3 local)
{
    return frame->parent ? pose_apply(&frame->pose, local) : local;
}

static inline SurfaceRef surface_ref(const Frame *frame, uint32_t surface)
{
    return surface ? (SurfaceRef)frame->number << 32 | surface : 0;
}

/* A new frame with its elevators, which the mover sees at once. NULL, with an error, if its id is
 * taken or memory runs out. It tells nobody, and moves nothing out of its way. */
Frame *frame_add(World *world, Id id, FrameKind kind, const Model *model, Frame *parent,
                 Vec3 position, Quat rotation, Error *error);
/* Moves a vehicle or an elevator, with all that is in it, whatever is in the way. After a jump it
 * has no velocity, and no claim is judged against where it was. */
void frame_move(World *world, Frame *frame, Vec3 position, Quat rotation, bool jumps);
/* Nothing may be in it, or remember one of its surfaces. Its elevators go too. */
void frame_remove(World *world, Frame *frame);
/* Only its memory, for a world that ends. It may be NULL. */
void frame_free(Frame *frame);
/* NULL if there is none with that id. */
Frame *frame_find(const World *world, Id id);
/* The same for a `parent` that a call names, with an error. 0 is the ground. */
Frame *frame_find_parent(World *world, Id parent, Error *error);
size_t frame_count(const World *world, FrameKind kind);
/* Of a slot of ENTITY_FRAME; NULL if it is free. */
const Frame *frame_in_slot(const World *world, size_t slot);
/* The frame that a surface is in, which for 0 is the ground, and the surface itself or NULL. */
Frame *frame_of_surface(const World *world, SurfaceRef ref);
const Surface *surface_find(const World *world, SurfaceRef ref);

/* The frame whose coordinates a body in this one has: itself, unless it is a building. */
static inline Frame *frame_host(Frame *frame)
{
    while (frame->kind == FRAME_BUILDING)
        frame = frame->parent;
    return frame;
}

static inline bool frame_is_within(const Frame *inner, const Frame *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

/* Its pose in the world at a recent time, and the velocity in the world then of a point in it. */
Pose frame_pose_at(const Frame *frame, double ms);
Vec3 frame_velocity(const Frame *frame, Vec3 local, double ms);
/* A point of one frame in another's coordinates, as they stood at a recent time. */
Vec3 frame_convert_at(const Frame *from, const Frame *to, Vec3 point, double ms);
/* For one row, shows it and those that it is in where they were at that time. */
void frame_rewind(Frame *frame, double ms);

/* Of something in its parent's coordinates. */
bool frame_envelope_overlaps(const Frame *frame, const Convex *convex);

#endif
