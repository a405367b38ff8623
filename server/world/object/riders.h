/* The bodies that an object's move takes along. They are marked first, so that its sweep passes
 * them, and moved before it is, so that none of them loses its floor. */
#ifndef FOOTING_WORLD_OBJECT_RIDERS_H
#define FOOTING_WORLD_OBJECT_RIDERS_H

#include "world/object/object.h"

/* Marks those who stand on it, or whom a move by `delta` would pick up. Gives whether there are
 * any. */
bool riders_mark(World *world, const Object *object, Vec3 delta);
/* Cuts `*delta` short where the object would press a rider into something. */
ShapeHit riders_limit(World *world, const Object *object, Vec3 *delta);
void riders_carry(World *world, const Object *object, Vec3 delta);

#endif
