/* Honest paths through a level that the load knows nothing of. Scouts are dropped into a scratch
 * instance, and the daemon's own `walk` leads them about. A route stays on the ground, so it is as
 * honest backwards as forwards. The caller frees `items`. */
#ifndef FOOTING_CLI_LOAD_ROUTES_H
#define FOOTING_CLI_LOAD_ROUTES_H

#include "base/array.h"
#include "cli/load/load.h"

#define ROUTE_POINTS 160

typedef struct {
    Vec3 points[ROUTE_POINTS]; /* a row apart */
    size_t count;              /* at least 2 */
} Route;

typedef ARRAY(Route) Routes;

/* Finds at least one, unless it is interrupted. */
bool routes_find(Routes *routes, Load *load, FootingClient *client, Error *error);

#endif
