/* Brings a level's fixed buildings and props to life in a new world. */
#ifndef FOOTING_WORLD_POPULATE_H
#define FOOTING_WORLD_POPULATE_H

#include "world/world.h"

/* False without memory. */
bool populate(World *world);
void populate_free(World *world);

#endif
