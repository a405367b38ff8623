/* The public calls that open levels and run worlds. */
#include <stdlib.h>

#include "base/file.h"
#include "library/handles.h"
#include "protocol/version.h"
#include "space/file/level_file.h"
#include "world/state/tick_history.h"

const char *footing_version(void)
{
    return FOOTING_VERSION;
}

static Level *decode(const void *bytes, size_t size, Error *error)
{
    Level *level = level_create();
    if ((level || FAIL_MEMORY(error)) && level_decode(bytes, size, level, error))
        return level;
    level_release(level);
    return NULL;
}

FootingLevel *footing_level_read(const void *bytes, size_t size, FootingError *error)
{
    Error cause;
    Level *level = decode(bytes, size, &cause);
    if (!level)
        error_prefix(&cause, "the level in memory");
    status_of(level, &cause, error);
    return (FootingLevel *)level;
}

FootingLevel *footing_level_open(const char *path, FootingError *error)
{
    Error cause;
    size_t size;
    char *bytes = file_read(path, LEVEL_FILE_MAX_BYTES, &size, &cause);
    Level *level = bytes ? decode(bytes, size, &cause) : NULL;
    if (bytes && !level)
        error_prefix(&cause, "%s", path);
    free(bytes);
    status_of(level, &cause, error);
    return (FootingLevel *)level;
}

void footing_level_close(FootingLevel *level)
{
    level_release((Level *)level);
}

FootingWorld *footing_world_create(FootingLevel *level, FootingError *error)
{
    Error cause;
    World *world = world_create((Level *)level);
    status_of(world || FAIL_MEMORY(&cause), &cause, error);
    return (FootingWorld *)world;
}

void footing_world_free(FootingWorld *world)
{
    world_free(world_of(world));
}

void footing_world_tick(FootingWorld *world, double now_ms)
{
    if (isfinite(now_ms))
        world_set_clock(world_of(world), now_ms);
    world_tick(world_of(world));
}

uint64_t footing_world_ticks(const FootingWorld *world)
{
    return world_ticks(world_of(world));
}

FootingStatus footing_world_keep_history(FootingWorld *world, double history_ms,
                                         FootingError *error)
{
    Error cause;
    return status_of(world_keep_history(world_of(world), history_ms, &cause), &cause, error);
}
