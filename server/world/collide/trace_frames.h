/* The baked triangles near a box, of every frame that it overlaps, in one frame's coordinates, and
 * with the footprints of buildings cut from the ground. Nothing here allocates. */
#ifndef FOOTING_WORLD_COLLIDE_TRACE_FRAMES_H
#define FOOTING_WORLD_COLLIDE_TRACE_FRAMES_H

#include "world/state/lookup.h"

/* `of` is the frame that the triangle belongs to. False ends the scan. */
typedef bool FaceVisitor(void *context, const Triangle *triangle, const Frame *of);

/* Is shown each other frame that is near, with its pose and the box in its coordinates. */
typedef bool FrameVisitor(void *context, const Frame *frame, const Pose *pose, const Box *box);

typedef struct {
    const World *world;
    const Frame *frame; /* whose coordinates the box and the triangles are in */
    const Box *box;
    FaceVisitor *visit;
    void *context;
    long *work;
    FrameVisitor *enter; /* or NULL */
    bool skips_vehicles; /* for what meets only their envelopes */
    const Moment *when;  /* or NULL for the present */
    FieldSplit split;
    bool stays_inside; /* it shows nothing outside its frame */
    /* A building whose roof is no higher ends there. With -INFINITY, none has a roof at all. */
    double highest_roof;
    const Sweep *sweep; /* faces whose planes it misses may be left out; or NULL */
    bool only_walkways;
} FrameScan;

/* False if the visitor ended the scan or the work ran out. */
bool frames_scan(const FrameScan *scan);

/* A walkway concerns a body that comes within this of it, in metres. */
#define WALKWAY_RANGE 0.6

/* A sweep in the coordinates of an upright frame. It is a hair larger, to cover rounding. */
static inline Sweep sweep_within(const Pose *local, const Sweep *sweep)
{
    return (Sweep){vec2_of(pose_unapply(local, vec2_at(sweep->from, 0))),
                   vec2_of(pose_unturn(local, vec2_at(sweep->delta, 0))), sweep->radius + SKIN,
                   sweep->low - local->origin.y - SKIN, sweep->high - local->origin.y + SKIN};
}

/* The box is in the frame's own coordinates. */
bool frame_children_are_away(const World *world, const Frame *frame, const Box *box);
/* Whether nothing of another frame is near a box, so that the frame's own space is all there is. */
bool frames_are_away(const World *world, const Frame *frame, const Box *box);

/* Whether a box on the ground is near no vehicle and no elevator. */
bool frames_are_at_rest(const World *world, const Box *box);

/* Whether the first of those holds for any box: a vehicle with no way out and no frame aboard. */
static inline bool frame_is_shut_in(const Frame *frame)
{
    return frame->kind == FRAME_VEHICLE && frame->children == 0 &&
           frame->model->openings.count == 0;
}

/* What a scan of the ground spends on finding that no frame is near a box, or -1 if one may be or
 * that is more than `most`. */
long frames_search_cost(const World *world, Box box, long most);

/* The nearest vehicle on the ground that has moved since that time, if one is near; or NULL. */
const Frame *vehicle_moving_near(const World *world, Vec3 point, double since_ms);

#endif
