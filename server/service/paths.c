#include "service/paths.h"

#include <stdlib.h>

#include "nav/tile_cache.h"

TileCache *paths_tiles(Service *service, Instance *instance)
{
    for (size_t i = 0; !instance->tiles && i < service->instances.count; i++) {
        const Instance *other = service->instances.items[i];
        if (other->tiles && world_level(other->world) == world_level(instance->world))
            instance->tiles = tile_cache_hold(other->tiles);
    }
    if (!instance->tiles)
        instance->tiles = tile_cache_create(service->loop, TILE_CACHE_BYTES);
    return instance->tiles;
}

bool paths_run_on_time(const Service *service)
{
    return service->loop && !service->manual_clock;
}

void paths_tick(Service *service, Instance *instance)
{
    PlanChoice choice = service->restoring           ? PLAN_RECORDED
                        : paths_run_on_time(service) ? PLAN_READY
                                                     : PLAN_WAITING;
    if (choice != PLAN_RECORDED)
        instance->planned.count = 0;
    if (followers_count(instance->world) > 0 && paths_tiles(service, instance))
        followers_tick(instance->world, instance->tiles, choice, &instance->planned);
}

void paths_end(Instance *instance)
{
    followers_free(instance->world);
    tile_cache_release(instance->tiles);
    free(instance->planned.items);
    instance->tiles = NULL;
    instance->planned = (PlannedIds){0};
}
