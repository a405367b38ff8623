/* Cuts a polygon into triangles. assimp's own step leaves out the rest of a polygon in which it
 * finds no ear, which would be a hole in a wall. */
#ifndef FOOTING_SCENE_POLYGON_H
#define FOOTING_SCENE_POLYGON_H

#include <stddef.h>

#include "geometry/vec.h"

/* Takes one triangle off a polygon of three corners or more, which may be concave or bent, and
 * leaves the other `count - 1` corners at the front of `corners`. */
void polygon_cut_ear(Vec3 *corners, size_t count, Vec3 ear[3]);

#endif
