/* Heightmaps in PNG files, and raw ones of 16 bits a sample. */
#ifndef FOOTING_SCENE_HEIGHTMAP_H
#define FOOTING_SCENE_HEIGHTMAP_H

#include "scene/manifest.h"
#include "space/height_field.h"

bool heightmap_is_named(const char *path);
/* Fills in a field's size and samples, with white as 65535. The caller frees the field, even after
 * a failure. */
bool heightmap_read(const char *path, const HeightmapKeys *keys, Field *field, Error *error);

#endif
