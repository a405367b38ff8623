/* Turns a scene's physics into a level's props, and into triangles for its ground. */
#ifndef FOOTING_BAKE_PROPS_PHYSICS_H
#define FOOTING_BAKE_PROPS_PHYSICS_H

#include "bake/siting.h"
#include "bake/soup.h"
#include "space/level.h"

bool physics_bake(const Siting *siting, Level *level, Soup *ground, Error *error);

#endif
