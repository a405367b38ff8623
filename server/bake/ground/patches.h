/* A landscape's patches, each on its own, and the defects in and between them. The list owns its
 * patches, but a heightmap's samples are the level's. */
#ifndef FOOTING_BAKE_GROUND_PATCHES_H
#define FOOTING_BAKE_GROUND_PATCHES_H

#include "bake/ground/seams.h"
#include "bake/soup.h"
#include "scene/manifest.h"
#include "space/level.h"

typedef struct {
    Space space;
    Borders edges; /* a heightmap's rim, or the borders of a mesh's floors */
} Patch;

typedef ARRAY(Patch) Patches;

/* Reads a heightmap into the level's ground. In both, the level's slope limit is set. */
bool patches_add_heightmap(Patches *patches, const ManifestFile *file, const Pose *pose,
                           double scale, Level *level, Error *error);
/* Makes landscape of the soup's triangles from `first` on, and notes where they overlap. */
bool patches_add_mesh(Patches *patches, Soup *soup, size_t first, Level *level, Error *error);
/* Notes where patches that lie side by side don't meet. */
bool patches_check_joins(const Patches *patches, Survey *survey, Error *error);
void patches_free(Patches *patches);

#endif
