/* Affine transforms as scene files hold them: they may scale, shear and mirror. */
#ifndef FOOTING_SCENE_TRANSFORM_H
#define FOOTING_SCENE_TRANSFORM_H

#include "geometry/pose.h"

/* m[row][column]. Columns 0 to 2 are the images of the axes, and column 3 that of the origin. */
typedef struct {
    double m[3][4];
} Transform;

#define TRANSFORM_IDENTITY ((Transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

Transform transform_from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 origin);
/* Scales, then turns, then moves. `turn` has length 1. */
Transform transform_make(Vec3 origin, Quat turn, Vec3 scale);
Transform transform_scaling(Vec3 scale);
/* Applies `child` first. */
Transform transform_compose(const Transform *parent, Transform child);
Vec3 transform_apply(const Transform *transform, Vec3 point);
Vec3 transform_column(const Transform *transform, int column);
bool transform_mirrors(const Transform *transform);
/* Only the turn and the move: the same origin and direction of Z, with axes that are unit, square
 * and right-handed. `scale` gets the lengths that the axes had. */
Transform transform_rigid(const Transform *transform, Vec3 *scale);

#endif
