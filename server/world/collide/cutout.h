/* Takes footprints out of triangles as they are looked at, so that placing a building changes
 * nothing in the landscape, which other worlds share. It lives on the stack for one scan. */
#ifndef FOOTING_WORLD_COLLIDE_CUTOUT_H
#define FOOTING_WORLD_COLLIDE_CUTOUT_H

#include "space/model.h"

#define MAX_CUT_PIECES 96

/* The box is grown by this, so that what a query sees of a part never ends at its own edge. */
#define CUT_MARGIN 0.05

/* Its maker sets the first two fields, and zeroes the count. */
typedef struct {
    Box box; /* only what is within its plan matters */
    long *work;
    int count;
    Vec2 pieces[MAX_CUT_PIECES][3];
} Cutout;

/* Adds what is near the box of a footprint at that pose. Too much of it spends all the work. */
bool cutout_add(Cutout *cutout, const Model *model, const Pose *pose);
bool cutout_add_piece(Cutout *cutout, const Triangle *triangle, const Pose *pose);

/* Shows what is left of a triangle, in parts that have its plane, surface and flags. False if the
 * visitor ended the scan or the work ran out. */
bool cutout_show(const Cutout *cutout, const Triangle *triangle, SpaceVisitor *visit,
                 void *context);

#endif
