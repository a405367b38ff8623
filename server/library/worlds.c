/* The public calls that open levels and run worlds. */
#include <stdlib.h>

#include "base/file.h"
#include "library/handles.h"
#include "protocol/version.h"
#include "space/file/level_file.h"
#include "world/collide/query.h"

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

FootingStatus footing_raycast(const FootingWorld *world, const FootingRay *ray, FootingHit *hit,
                              FootingError *error)
{
    Axes axes = axes_of(world);
    Ray inner = {vector_in(axes, ray->from),
                 vector_in(axes, ray->to),
                 ray->movement ? FACE_BLOCKS_MOVE : FACE_BLOCKS_SIGHT,
                 {ray->mask, {&ray->ignore, 1}}};
    RayHit found;
    Error cause;
    long work = QUERY_WORK;
    if (!query_ray(world_of(world), &inner, &found, &work, &cause))
        return status_of(false, &cause, error);
    *hit = (FootingHit){.hit = found.hit, .distance = found.distance, .id = found.id};
    vector_out(axes, found.position, hit->position);
    vector_out(axes, found.normal, hit->normal);
    return FOOTING_OK;
}
