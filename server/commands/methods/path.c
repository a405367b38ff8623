#include "commands/handlers.h"

#include <limits.h>
#include <stdlib.h>

#include "commands/methods/body.h"
#include "commands/methods/views.h"
#include "nav/drape.h"
#include "nav/planner.h"
#include "service/paths.h"
#include "world/state/lookup.h"

/* A call lets go of its world while tiles are built, up to this often, and each time for up to so
 * many waits. After that it keeps the world, whose tiles may be changing as fast. */
#define PATIENT_TRIES 256
#define MAX_WAITS 200

static void describe_path(Map *map, const NavPath *path, bool is_found)
{
    map_flag(map, "found", is_found);
    Writer *points = map_key(map, "points");
    write_array(points, is_found ? path->count : 0);
    for (size_t i = 0; is_found && i < path->count; i++) {
        char *at = writer_room(points, VECTOR_SIZE);
        if (at)
            writer_advance(points, put_vector(at, map->axes, &path->items[i].at));
    }
    map_number_if(map, "length", is_found, nav_path_length(path, 0));
}

/* Writes the result, unless it sets `*is_later`. */
static bool try_path(Call *call, const BodySettings *settings, bool waits, bool *is_later)
{
    PathQuery query = {.tiles = paths_tiles(call->service, call->instance),
                       .from = call_vector(call, "from"),
                       .to = call_vector(call, "to"),
                       .waits = waits ? LONG_MAX : 0};
    const Frame *frame =
        frame_find_parent(call->world, call_integer(call, "parent", 0), call->error);
    if (!frame || !position_check(query.from, "from", call->error) ||
        !position_check(query.to, "to", call->error))
        return false;
    Profile *profile = world_profile(call->world, settings, call->error);
    if (!profile)
        return false;
    query.view = nav_view(call->world, frame, profile, false);
    NavPath path = {0};
    PathOutcome outcome = query.tiles ? path_find(&query, &path) : PATH_NO_MEMORY;
    bool ok =
        outcome != PATH_NO_MEMORY && (outcome != PATH_FOUND || path_drape(&query.view, &path));
    *is_later = outcome == PATH_LATER;
    if (ok && !*is_later)
        describe_path(&call->result, &path, outcome == PATH_FOUND);
    free(path.items);
    profile_release(profile);
    return ok || FAIL_MEMORY(call->error);
}

/* Its players' rows and its ticks go on meanwhile, and it may be reloaded or removed. */
static bool wait_outside(Call *call)
{
    Service *service = call->service;
    TileCache *tiles = tile_cache_hold(call->instance->tiles);
    job_unlock_all(&service->jobs);
    for (int i = 0; i < MAX_WAITS && tile_cache_figures(tiles).building > 0; i++)
        tile_cache_wait(&service->jobs.pacer);
    tile_cache_release(tiles);
    call->instance = service_find(service, call_text(call, "world"), call->error);
    if (!call->instance)
        return false;
    call->world = call->instance->world;
    call->result.axes = call->instance->axes;
    if (call->peer)
        streams_tell(&service->streams, call->peer, &service->jobs.pacer);
    return true;
}

bool handle_path(Call *call)
{
    BodySettings settings = settings_default();
    bool is_later = true, ok = read_settings(call, &settings);
    for (int tries = 0; ok && is_later; tries++)
        ok = try_path(call, &settings, tries == PATIENT_TRIES || !paths_run_on_time(call->service),
                      &is_later) &&
             (!is_later || wait_outside(call));
    return ok;
}

bool handle_body_follow(Call *call)
{
    bool has_position = call_has(call, "position");
    NavGoal goal = {.target = call_integer(call, "target", 0),
                    .parent = call_integer(call, "parent", 0),
                    .position = call_vector(call, "position")};
    goal.is_set = has_position || goal.target;
    if (has_position && goal.target)
        return FAIL(call->error, ERROR_INVALID, "give \"position\" or \"target\", not both");
    if (goal.parent && !has_position)
        return FAIL(call->error, ERROR_INVALID, "key \"parent\" needs \"position\"");
    return body_follow(call->world, call_id(call), goal, call->error) && handle_body_get(call);
}
