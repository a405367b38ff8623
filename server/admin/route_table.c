/* Each route of the admin port, with its query's parameters.
 * Made from protocol/schema.json by `make generate`. Don't edit it. */
#include "admin/responders.h"
#include "admin/routes.h"

/* clang-format off */
const Route ROUTES[] = {
    {"GET", "/healthz", get_health, NULL, NULL},
    {"GET", "/metrics", get_metrics, NULL, NULL},
    {"GET", "/openapi.json", get_openapi, NULL, NULL},
    {"GET", "/v1/connections", get_connections, TEXTS("after", "limit"), NULL},
    {"GET", "/v1/cluster", get_cluster, TEXTS("after", "limit"), NULL},
    {"POST", "/v1/drain", post_drain, NULL, NULL},
    {"GET", "/v1/backup", get_backup, NULL, NULL},
    {"GET", "/v1/waiting", get_waiting_worlds, NULL, NULL},
    {"GET", "/v1/worlds", call_method, NULL, "world.list"},
    {"GET", "/v1/worlds/{name}", call_method, NULL, "world.get"},
    {"PUT", "/v1/worlds/{name}", put_world, NULL, NULL},
    {"DELETE", "/v1/worlds/{name}", delete_world, NULL, NULL},
    {"GET", "/v1/worlds/{name}/bodies", get_bodies,
        TEXTS("after", "limit", "parent", "box", "state", "room", "min_violation"), NULL},
    {"GET", "/v1/worlds/{name}/bodies/{id}", call_method, NULL, "body.get"},
    {"GET", "/v1/worlds/{name}/objects", get_objects, TEXTS("after", "limit", "parent", "box"),
        NULL},
    {"GET", "/v1/worlds/{name}/objects/{id}", call_method, NULL, "object.get"},
    {"GET", "/v1/worlds/{name}/buildings", get_buildings, TEXTS("after", "limit", "box"), NULL},
    {"GET", "/v1/worlds/{name}/buildings/{id}", call_method, NULL, "building.get"},
    {"GET", "/v1/worlds/{name}/vehicles", get_vehicles, TEXTS("after", "limit", "box"), NULL},
    {"GET", "/v1/worlds/{name}/vehicles/{id}", call_method, NULL, "vehicle.get"},
    {"GET", "/v1/worlds/{name}/waiting", get_waiting, TEXTS("after", "limit"), NULL},
    {"GET", "/v1/worlds/{name}/zones", call_method, NULL, "zone.list"},
    {"GET", "/v1/worlds/{name}/surfaces", get_surfaces, TEXTS("after", "limit", "site"), NULL},
    {"GET", "/v1/worlds/{name}/positions", get_positions, TEXTS("after", "limit", "parent", "box"),
        NULL},
    {"GET", "/v1/worlds/{name}/corrections", get_corrections, TEXTS("id", "former", "limit"), NULL},
    {"GET", "/v1/worlds/{name}/track", get_track, TEXTS("id", "from", "seconds"), NULL},
    {"GET", "/v1/worlds/{name}/map/plan", get_map_plan, NULL, NULL},
    {"GET", "/v1/worlds/{name}/map/tile", get_map_tile,
        TEXTS("plan", "sheet", "storey", "zoom", "x", "y"), NULL},
    {"GET", "/v1/worlds/{name}/map/bodies", get_map_bodies, TEXTS("box", "id", "at"), NULL},
    {"GET", "/v1/worlds/{name}/map/objects", get_map_objects, TEXTS("box"), NULL},
    {"POST", "/v1/rpc/{method}", post_call, NULL, NULL},
    {0},
};
