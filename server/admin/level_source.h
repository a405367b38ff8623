/* Where a world's level comes from. A source is JSON with the keys of the request that loads one;
 * if it has no `file`, the level is one that the daemon was given. */
#ifndef FOOTING_ADMIN_LEVEL_SOURCE_H
#define FOOTING_ADMIN_LEVEL_SOURCE_H

#include <limits.h>

#include "service/service.h"

#define MAX_SOURCE_SIZE 4096

typedef struct {
    char file[MAX_SOURCE_SIZE + 1]; /* within the worlds folder, or empty */
    LevelOptions options;
} LevelSource;

/* The keys that the JSON has replace those of `source`, and null takes one away. */
bool level_source_read(const char *json, LevelSource *source, Error *error);
/* That of a world with a level of its own. */
bool level_source_of(const Service *service, const WorldRecord *record, LevelSource *source,
                     Error *error);
/* The caller frees it. NULL without memory. */
char *level_source_write(const LevelSource *source);

/* The path of its file, or else of the level with the name `given`, which may be NULL. */
bool level_source_path(const Service *service, const LevelSource *source, const char *given,
                       char path[PATH_MAX], Error *error);

#endif
