/* Turns a scene's physics into a level's props, and into triangles for its ground. */
#ifndef FOOTING_BAKE_PROPS_PHYSICS_H
#define FOOTING_BAKE_PROPS_PHYSICS_H

#include "bake/props/mesh.h"
#include "bake/siting.h"
#include "space/level.h"

bool physics_bake(const Siting *siting, Level *level, Soup *ground, Error *error);

/* Gives each prop its id, once all are in. It depends only on the prop's name, and on how many of
 * that name come before it. */
bool physics_number_props(Level *level, Error *error);

#endif
