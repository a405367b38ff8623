/* The functions behind the table of routes.
 * Made from protocol/schema.json by `make generate`. Don't edit it. */
#ifndef FOOTING_ADMIN_RESPONDERS_H
#define FOOTING_ADMIN_RESPONDERS_H

#include "admin/request.h"

/* clang-format off */
Responder get_health, get_metrics, get_openapi, get_connections, get_cluster, post_drain,
    get_backup, get_waiting_worlds, call_method, put_world, delete_world, get_bodies, get_objects,
    get_buildings, get_vehicles, get_waiting, get_surfaces, get_positions, get_corrections,
    get_track, get_map_plan, get_map_tile, get_map_bodies, get_map_objects, post_call;

#endif
