/* What is in an object's way: the faces of its frame and of buildings, and the solid objects and
 * bodies that its group and mask meet. Nothing here changes the world, or allocates. */
#ifndef FOOTING_WORLD_PASSAGE_H
#define FOOTING_WORLD_PASSAGE_H

#include "world/object.h"

typedef struct {
    const World *world;
    const Object *object;
    Pose pose; /* where it is being tried, in its frame */
    long *work;
    bool passes_bodies; /* as a vehicle does, which pushes them afterwards */
    long surcharge;     /* how many more times each exact test counts against the work */
} Passage;

typedef struct {
    bool blocked;
    bool by_body;
    Id other;    /* 0 for the level */
    Vec3 normal; /* zero if it was the work that ran out */
} Blockage;

/* Moves `pose` as far along `delta` as is clear. */
Blockage passage_advance(Passage *passage, Vec3 delta);
/* What it overlaps at `pose`. It is blocked, too, once the work has run out. */
Blockage passage_overlap(const Passage *passage);

#endif
