#include "bake/bake.h"

#include <malloc.h>
#include <stdlib.h>
#include <strings.h>

#include "bake/assembly.h"
#include "bake/ground/ground.h"
#include "bake/surveying.h"
#include "base/file.h"
#include "scene/mishap.h"
#include "space/file/level_file.h"

static bool check_baked_with(const Survey *baked, const LevelOptions *options, Error *error)
{
    if (options->scale > 0 && options->scale != baked->scale)
        return FAIL(error, ERROR_INVALID,
                    "was baked with --scale %g; bake its source again to change that",
                    baked->scale);
    if (options->up && options->up != baked->up)
        return FAIL(error, ERROR_INVALID,
                    "was baked with --up %c; bake its source again to change that", baked->up);
    return true;
}

static bool open_baked(const char *path, const LevelOptions *options, Level *level, Error *error)
{
    size_t size;
    char *bytes = file_read(path, LEVEL_FILE_MAX_BYTES, &size, error);
    if (!bytes)
        return false;
    bool ok =
        level_decode(bytes, size, level, error) && check_baked_with(&level->survey, options, error);
    if (!ok) {
        mishap_explain(path, error);
        error_prefix(error, "%s", path);
    }
    free(bytes);
    return ok;
}

static bool load(const char *path, const LevelOptions *options, Level *level, Error *error)
{
    size_t size;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return false;
    char start[LEVEL_FILE_MAGIC_SIZE];
    size = fread(start, 1, sizeof start, stream);
    fclose(stream);
    bool is_baked =
        level_file_starts(start, size) || strcasecmp(file_extension(path), "footing") == 0;
    if (!(is_baked ? open_baked : assembly_bake)(path, options, level, error))
        return false;
    /* Baking frees far more than it keeps, and a daemon would hold on to that. */
    malloc_trim(0);
    if (options->has_axes)
        level->wire_axes = axes_after(options->axes, level->world_axes);
    return true;
}

Level *level_load(const char *path, const LevelOptions *options, Error *error)
{
    Level *level = level_create();
    if (level ? load(path, options, level, error) : FAIL_MEMORY(error))
        return level;
    level_release(level);
    return NULL;
}
