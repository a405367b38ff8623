/* Makes a level's ground of its triangles: cleans them, finds the floors and traces their surfaces.
 * The level owns the result. */
#ifndef FOOTING_BAKE_GROUND_GROUND_H
#define FOOTING_BAKE_GROUND_GROUND_H

#include "base/progress.h"
#include "space/level.h"

/* Bakes three corners a triangle into an empty level whose slope limit is set. `flags`
 * holds each triangle's FACE_BLOCKS flags and owner, or is NULL if all are solid. */
bool ground_bake(const Vec3 *corners, const uint32_t *flags, size_t count, const Progress *progress,
                 Level *level, Error *error);

#endif
