/* Gives a world the tiles of its level, and its followers their share of each tick. A world that
 * asks for no path has neither. */
#ifndef FOOTING_SERVICE_PATHS_H
#define FOOTING_SERVICE_PATHS_H

#include "service/service.h"

/* The instance holds it. NULL without memory. */
TileCache *paths_tiles(Service *service, Instance *instance);
/* Whether a search may be put off until its tiles are built. Otherwise it waits for each. */
bool paths_run_on_time(const Service *service);
void paths_tick(Service *service, Instance *instance);
/* Before its world is freed. */
void paths_end(Instance *instance);

#endif
