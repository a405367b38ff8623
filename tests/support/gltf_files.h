/* glTF files that a test puts together, in the folder of level_files.h. In their JSON an apostrophe
 * stands for a double quote. */
#ifndef FOOTING_TESTS_GLTF_FILES_H
#define FOOTING_TESTS_GLTF_FILES_H

#include "tests/support/level_files.h"

#define FLOATS "'componentType': 5126, "

/* Adds bytes to the one buffer, as a view with these further keys. Views count from 0. */
void gltf_add_view(const void *bytes, size_t size, const char *keys);
/* Adds a view, and an accessor on it with these further keys. Accessors count from 0. */
void gltf_add(const void *bytes, size_t size, const char *keys);
void gltf_add_accessor(const char *keys);
#define GLTF_ADD(Type, keys, ...)                                                                  \
    gltf_add((const Type[]){__VA_ARGS__}, sizeof((const Type[]){__VA_ARGS__}), keys)

/* Adds two accessors: the corners of a box from (0, 0, 0) to (1, 1, 1), and their indices. */
void gltf_add_box(void);

/* Writes all that was added, with these further keys, as .gltf or .glb. Returns its path. */
const char *gltf_write(const char *name, const char *keys);

#endif
