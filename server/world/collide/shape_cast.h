/* What is in an object's way: the faces of its frame and of buildings, and the solid objects and
 * bodies that its group and mask meet. Nothing here changes the world, or allocates. */
#ifndef FOOTING_WORLD_COLLIDE_SHAPE_CAST_H
#define FOOTING_WORLD_COLLIDE_SHAPE_CAST_H

#include "world/state/lookup.h"

/* Whether a thing counts, given its id and the normal of the face that is met. */
typedef bool ShapeFilter(const void *context, Id other, Vec3 normal);

typedef struct {
    const World *world;
    const Object *object;
    Pose pose; /* where it is being tried, in its frame */
    long *work;
    bool passes_bodies; /* as a vehicle does, which pushes them afterwards */
    bool carries;       /* it passes the bodies that ride it */
    bool falls;         /* by itself, and so through loose objects that it is in the midst of */
    long surcharge;     /* how many more times each exact test counts against the work */
    ShapeFilter *heeds; /* or NULL for everything */
    const void *context;
} ShapeCast;

typedef struct {
    bool blocked;
    bool by_body;
    Id other;    /* 0 for the level */
    Vec3 normal; /* zero if it was the work that ran out */
} ShapeHit;

/* Moves `pose` as far along `delta` as is clear. */
ShapeHit shape_cast_advance(ShapeCast *cast, Vec3 delta);
/* What it overlaps at `pose`. It is blocked, too, once the work has run out. */
ShapeHit shape_cast_overlap(const ShapeCast *cast);

#endif
