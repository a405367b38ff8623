/* A level as the bytes of a baked file, whose layout is in docs/formats.md. */
#ifndef FOOTING_SPACE_FILE_LEVEL_FILE_H
#define FOOTING_SPACE_FILE_LEVEL_FILE_H

#include "space/level.h"

#define LEVEL_FILE_VERSION 2
#define LEVEL_FILE_MAGIC_SIZE 8
#define LEVEL_FILE_MAX_BYTES ((size_t)16 << 30)

/* Whether a file that starts with these bytes is a baked file, or a cut-off one. */
bool level_file_starts(const void *bytes, size_t size);

/* The same level always gives the same bytes. The caller frees them. */
void *level_encode(const Level *level, size_t *size, Error *error);

/* Fills a level fresh from level_create, copying all that it keeps. Any bytes are safe. After a
 * failure the level is fit only for release. */
bool level_decode(const void *bytes, size_t size, Level *level, Error *error);

#endif
