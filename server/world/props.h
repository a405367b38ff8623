/* Brings a level's fixed buildings and props to life in a new world. */
#ifndef FOOTING_WORLD_PROPS_H
#define FOOTING_WORLD_PROPS_H

#include "world/world.h"

/* False without memory. */
bool props_add(World *world);
void props_free(World *world);

#endif
