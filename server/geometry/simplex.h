/* Up to four points, and the place between them that is nearest to another point. */
#ifndef FOOTING_GEOMETRY_SIMPLEX_H
#define FOOTING_GEOMETRY_SIMPLEX_H

#include "geometry/vec.h"

typedef struct {
    Vec3 at;
    Vec3 source; /* the caller's, and blended as `at` is */
} Corner;

typedef struct {
    Corner corners[4];
    int count;
} Simplex;

typedef struct {
    Vec3 away; /* from the nearest place to the point; zero if the point is inside */
    Vec3 source;
} Nearest;

/* Adds a corner to at most three, and keeps only those that the nearest place lies between. */
Nearest simplex_grow(Simplex *simplex, Corner corner, Vec3 point);

#endif
