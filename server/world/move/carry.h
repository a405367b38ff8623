/* Takes a body along with the object that carries it. */
#ifndef FOOTING_WORLD_MOVE_CARRY_H
#define FOOTING_WORLD_MOVE_CARRY_H

#include "world/body/draft.h"

/* Where the draft gets to if that object moves it by `delta`. Walls, ceilings and other floors hold
 * it back. */
Vec3 carry_along(const Draft *draft, const Object *object, Vec3 delta);

#endif
