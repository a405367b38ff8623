/* Makes a prop of each node's triangles whose tags ask for an object, such as a pond or a pad. */
#ifndef FOOTING_BAKE_PROPS_TAGGED_PROPS_H
#define FOOTING_BAKE_PROPS_TAGGED_PROPS_H

#include "bake/siting.h"
#include "space/level.h"

/* It leaves out the nodes whose physics have made them such a prop already. */
bool tagged_props_bake(const Siting *siting, Level *level, Error *error);

#endif
