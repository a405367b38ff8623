/* The skin of a mesh that is grown by a margin: each face moved out to both sides, a strip along
 * each edge that sticks out, and a cap on each such corner. */
#ifndef FOOTING_BAKE_PROPS_MARGIN_H
#define FOOTING_BAKE_PROPS_MARGIN_H

#include "bake/props/mesh.h"

/* Adds the skin to `soup`, within 2 cm of the true one. A margin of 1 cm or less adds the mesh. */
bool margin_grow(const Mesh *mesh, double margin, Soup *soup, Error *error);

#endif
