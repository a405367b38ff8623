/* How assimp opens a model and the files that it names: without a byte order mark, and with URIs
 * decoded. */
#ifndef FOOTING_SCENE_ASSIMP_FILES_H
#define FOOTING_SCENE_ASSIMP_FILES_H

#include <assimp/cfileio.h>
#include <stddef.h>

/* The file to import, and the bytes that stand in for it, if any. */
typedef struct {
    const char *path;
    char *bytes;
    size_t size;
} Original;

/* It borrows `original`. */
struct aiFileIO assimp_files(Original *original);

#endif
