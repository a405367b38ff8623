/* The short way through the claim rules for the usual row: a modest step from one floor to another
 * with nothing else going on. It only ever accepts, and only what the full rules would, leaving the
 * body exactly as they would. */
#ifndef FOOTING_WORLD_STROLL_H
#define FOOTING_WORLD_STROLL_H

#include "world/body.h"

/* False, with nothing changed, if the full rules must decide. */
bool stroll_accepts(const World *world, Body *body, Vec3 to, double seconds);

#endif
