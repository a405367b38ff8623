/* The walls round a mesh that nobody may leave. */
#ifndef FOOTING_BAKE_PROPS_RIM_H
#define FOOTING_BAKE_PROPS_RIM_H

#include "bake/props/mesh.h"

/* Adds a wall with these flags on each stretch of an edge that no other face continues. It
 * rises without end, or to just under a face of the mesh that lies above. */
bool rim_wall(const Mesh *mesh, uint32_t flags, Soup *soup, Error *error);

#endif
