/* Turns a mesh, a manifest or a baked file into a level. The caller releases the level. */
#ifndef FOOTING_BAKE_BAKE_H
#define FOOTING_BAKE_BAKE_H

#include "base/progress.h"
#include "space/level.h"

/* A zeroed one takes every file as it describes itself. */
typedef struct {
    double scale; /* multiplies the level's size, or 0 if not given */
    char up;      /* 'y' or 'z', or 0 if not given */
    bool has_axes;
    Axes axes;          /* from the world's axes to the wire's */
    bool with_interior; /* a lone file that is tagged as an interior also becomes a model */
    Progress progress;
} LevelOptions;

/* A baked file is known by its first bytes, whatever its name, and the rest by their extension in
 * any letter case. Meshes are read in a forked child, which this call waits for. */
Level *level_load(const char *path, const LevelOptions *options, Error *error);

#endif
