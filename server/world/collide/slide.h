/* What moving, pushing and dropping an object share: a way in legs, each along what stopped the
 * last. Nothing here allocates. */
#ifndef FOOTING_WORLD_COLLIDE_SLIDE_H
#define FOOTING_WORLD_COLLIDE_SLIDE_H

#include "world/collide/shape_cast.h"

/* The most faces that one move slides along. */
#define MAX_LEGS 4
/* A move too small to make, in metres. */
#define LEAST_MOVE 1e-7

#define STILL ((Vec3){0, 0, 0})

/* What is left of a move along a face. */
Vec3 slide_along(Vec3 move, Vec3 normal);
/* The same, or along the face's crease with the one met before. */
Vec3 slide_deflect(Vec3 move, Vec3 normal, Vec3 earlier);
/* Makes what it can of `*move`, and leaves the rest there. */
ShapeHit slide_leg(ShapeCast *cast, Vec3 *move);

#endif
