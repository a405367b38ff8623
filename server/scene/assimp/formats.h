/* The formats that assimp parses, and what it leaves undone for each: it passes over some units and
 * axes, and doesn't notice some losses. */
#ifndef FOOTING_SCENE_ASSIMP_FORMATS_H
#define FOOTING_SCENE_ASSIMP_FORMATS_H

#include <assimp/scene.h>

#include "scene/scene.h"

typedef struct {
    const char *path;
    char *bytes; /* with a NUL after them */
    size_t size;
    const struct aiScene *imported;
    Transform root; /* from the root node to metres, in the file's axes */
    SceneAxes axes;
    Error *error;
} Import;

typedef struct {
    const char *extension;
    bool is_text;       /* always */
    bool may_be_empty;  /* or else assimp may have taken rubbish for an empty scene */
    const char *ending; /* the last word of a whole file, where assimp doesn't miss it, or NULL */
    /* Each may be NULL. One runs before the import, and the other corrects `root` and `axes`. */
    bool (*check)(Import *import);
    bool (*orient)(Import *import);
} AssimpFormat;

/* NULL for an extension that none has, in any letter case. */
const AssimpFormat *assimp_format(const char *extension);
/* Each extension, counted from 0, and then NULL. */
const char *assimp_extension(size_t number);

#endif
