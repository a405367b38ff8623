/* Lists of points, and samples of plain shapes from which to make hulls. The caller frees `items`.
 */
#ifndef FOOTING_BAKE_PROPS_POINTS_H
#define FOOTING_BAKE_PROPS_POINTS_H

#include "base/array.h"
#include "geometry/vec.h"

/* The most that a sampled round shape falls short of the true one, in metres. */
#define SAMPLING_LOSS 0.002

typedef ARRAY(Vec3) Points;

/* Each is false without memory. The sphere and the circle, at height `z`, have radius 1, and enough
 * points to be scaled by `radius`. */
bool points_add_sphere(Points *points, double radius);
bool points_add_circle(Points *points, double radius, double z);
bool points_add_box(Points *points, Vec3 half);

#endif
