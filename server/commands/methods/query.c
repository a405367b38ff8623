#include "commands/handlers.h"

#include <stdlib.h>

#include "commands/methods/body.h"
#include "commands/methods/filter_keys.h"
#include "commands/methods/views.h"
#include "world/collide/query.h"
#include "world/frame/frame.h"
#include "world/state/sector_cache.h"

#define DEFAULT_FREE_DISTANCE 8.0

static void describe_hit(Map *map, const RayHit *hit)
{
    map_flag(map, "hit", hit->hit);
    map_vector(map, "position", hit->hit ? &hit->position : NULL);
    map_vector(map, "normal", hit->hit ? &hit->normal : NULL);
    map_integer(map, "id", hit->id);
    map_number_if(map, "distance", hit->hit, hit->distance);
    map_integer(map, "surface", hit->surface);
}

static bool cast_into(Map *map, const Call *call, const Ray *ray, long *work)
{
    RayHit hit;
    if (!query_ray(call->world, ray, &hit, work, call->error))
        return false;
    query_note_ray(call->world, ray, &hit);
    describe_hit(map, &hit);
    return true;
}

static bool read_point(const Call *call, const Value *value, Vec3 *point)
{
    msgpack_object_array list;
    if (!value_list(value, &list) || list.size != 3 || !value_coordinates(list.ptr, point))
        return false;
    *point = axes_in(call->result.axes, *point);
    return true;
}

/* Changes what a row of `rays` gives. */
static bool read_ray(const Call *call, const Value *value, IgnoredRoom *room, Ray *ray)
{
    msgpack_object_array row;
    if (!value_list(value, &row) || row.size < 2 || row.size > 3 ||
        !read_point(call, &row.ptr[0], &ray->from) || !read_point(call, &row.ptr[1], &ray->to))
        return FAIL(call->error, ERROR_INVALID,
                    "must be [from, to] or [from, to, ignore], with three numbers in each point");
    return row.size == 2 || read_ignored(&row.ptr[2], room, &ray->filter.ignore, call->error);
}

static bool cast_batch(Call *call, const Ray *common, long *work)
{
    msgpack_object_array rays = call_list(call, "rays");
    size_t most = call->service->limits.rows_per_call;
    if (call_has(call, "from") || call_has(call, "to"))
        return FAIL(call->error, ERROR_INVALID, "give \"rays\", or \"from\" and \"to\", not both");
    if (rays.size > most)
        return FAIL(call->error, ERROR_LIMIT,
                    "key \"rays\" has more than %zu rays (limits.rows_per_call)", most);
    Writer *hits = map_key(&call->result, "hits");
    write_array(hits, rays.size);
    for (size_t i = 0; i < rays.size; i++) {
        world_pause(call->world);
        Ray ray = *common;
        IgnoredRoom room;
        Map map = write_map(hits, call->result.axes);
        if (!read_ray(call, &rays.ptr[i], &room, &ray) || !cast_into(&map, call, &ray, work)) {
            error_prefix(call->error, "rays[%zu]", i);
            return false;
        }
    }
    return true;
}

bool handle_raycast(Call *call)
{
    bool is_move = text_is(call_text(call, "kind"), "move");
    Ray ray = {.from = call_vector(call, "from"),
               .to = call_vector(call, "to"),
               .faces = is_move ? FACE_BLOCKS_MOVE : FACE_BLOCKS_SIGHT,
               .radius = call_number(call, "radius", 0),
               .is_rewound = call_has(call, "at_tick"),
               .tick = call_number(call, "at_tick", 0)};
    IgnoredRoom room;
    if (!read_filter(call, &room, &ray.filter) || !query_check_ray(call->world, &ray, call->error))
        return false;
    long work = QUERY_WORK;
    if (call_has_list(call, "rays", "from"))
        return cast_batch(call, &ray, &work);
    if (!call_has(call, "from") || !call_has(call, "to"))
        return FAIL(call->error, ERROR_INVALID, "key \"%s\" is missing",
                    call_has(call, "from") ? "to" : "from");
    return cast_into(&call->result, call, &ray, &work);
}

bool handle_ground(Call *call)
{
    RayHit hit;
    IgnoredRoom room;
    Filter filter;
    if (!read_filter(call, &room, &filter) ||
        !query_ground(call->world, call_vector(call, "position"), filter, &hit, call->error))
        return false;
    sectors_note_ray(call->world, call_vector(call, "position"), call_vector(call, "position"));
    describe_hit(&call->result, &hit);
    map_number_if(&call->result, "height", hit.hit, hit.position.y);
    map_flag(&call->result, "walkable", hit.is_floor);
    const Plan *plan = &world_level(call->world)->ground.plan;
    if (!hit.id && hit.surface && plan->surfaces.items[hit.surface - 1].underside)
        map_flag(&call->result, "underside", true);
    return true;
}

bool handle_nearest_free(Call *call)
{
    FreeSearch search = {.position = call_vector(call, "position"),
                         .within = call_number(call, "within", DEFAULT_FREE_DISTANCE),
                         .reachable = call_flag(call, "reachable", false)};
    IgnoredRoom room;
    BodySettings settings = settings_default();
    FreePlace place;
    if (!read_ignored(arguments_find(&call->arguments, "ignore"), &room, &search.ignore,
                      call->error) ||
        !read_settings(call, &settings) ||
        !query_free(call->world, &search, &settings, &place, call->error))
        return false;
    map_flag(&call->result, "found", place.found);
    map_vector(&call->result, "position", place.found ? &place.position : NULL);
    map_number_if(&call->result, "distance", place.found, place.distance);
    map_integer(&call->result, "surface", (uint32_t)place.surface);
    map_integer(&call->result, "site", frame_of_surface(call->world, place.surface)->id);
    return true;
}

bool handle_body_near(Call *call)
{
    size_t limit;
    NearBodies found = {0};
    IgnoredRoom room;
    Filter filter;
    bool ok = CALL_LIMIT(call, bodies_per_list, &limit) && read_filter(call, &room, &filter) &&
              query_near(call->world, call_vector(call, "position"), call_number(call, "radius", 0),
                         filter, &found, call->error);
    size_t count = !ok ? 0 : found.count < limit ? found.count : limit;
    Writer *bodies = map_key(&call->result, "bodies");
    write_array(bodies, count);
    for (size_t i = 0; i < count; i++) {
        world_pause(call->world);
        Map map = write_map(bodies, call->result.axes);
        map_integer(&map, "id", found.items[i].id);
        map_vector(&map, "position", &found.items[i].position);
        map_number(&map, "distance", found.items[i].distance);
    }
    map_flag(&call->result, "more", count < found.count);
    free(found.items);
    return ok;
}
