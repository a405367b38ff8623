/* Brings a level's fixed buildings and props to life in a new world. */
#ifndef FOOTING_WORLD_POPULATE_H
#define FOOTING_WORLD_POPULATE_H

#include "world/object/object.h"

/* False without memory. */
bool populate(World *world);
void populate_free(World *world);

/* What a prop starts as. The object borrows its envelope; a character may not fit at `*feet`. */
ObjectSpec prop_object(const Prop *prop);
BodySettings prop_character(const Prop *prop, Vec3 *feet);

#endif
