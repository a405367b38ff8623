/* Says by brute force whether a line meets a level's triangles. It copies their corners and shares
 * no code with the server, so that the two can't be wrong in the same way. */
#ifndef FOOTING_TESTS_ORACLE_H
#define FOOTING_TESTS_ORACLE_H

#include <stddef.h>

#include "geometry/triangle.h"

#define ORACLE_CLEAR (-1)

typedef struct Oracle Oracle;

/* Takes the triangles that block movement. */
Oracle *oracle_create(const Triangle *triangles, size_t count);
void oracle_free(Oracle *oracle);
/* The index of a triangle that the line crosses or ends on, edges included, or ORACLE_CLEAR. */
long oracle_crossing(const Oracle *oracle, Vec3 from, Vec3 to);

#endif
