/* Levels as plain lists of faces, going in and coming out. */
#ifndef FOOTING_TESTS_FACES_H
#define FOOTING_TESTS_FACES_H

#include "space/level.h"

/* Bakes three corners a triangle, in Footing's own coordinates. */
Level *level_bake_triangles(const Vec3 *corners, size_t triangle_count, double gravity,
                            double slope_limit, Error *error);
/* Its triangles, and then its fields' faces. */
Triangle space_face(const Space *space, size_t index);

#endif
