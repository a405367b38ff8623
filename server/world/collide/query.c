#include "world/collide/query.h"

#include <stdlib.h>

#include "world/collide/free_place.h"
#include "world/collide/overlap.h"
#include "world/collide/raycast.h"
#include "world/state/lookup.h"
#include "world/state/tick_history.h"

/* Feet may be this far into the floor that they stand on, in metres. */
#define GROUND_LIFT 0.125

static bool check_length(double length, const char *name, double most, Error *error)
{
    return (length >= 0 && length <= most) ||
           FAIL(error, ERROR_INVALID, "%s must be from 0 to %.0f", name, most);
}

static bool check_work(long work, Error *error)
{
    return work >= 0 ||
           FAIL(error, ERROR_LIMIT, "the query takes too much work; ask for less in one call");
}

bool query_check_ray(const World *world, const Ray *ray, Error *error)
{
    return check_length(ray->radius, "radius", MAX_RAY_RADIUS, error) &&
           (!ray->is_rewound || tick_history_check(world, ray->tick, error));
}

bool query_ray(const World *world, const Ray *ray, RayHit *hit, long *work, Error *error)
{
    if (!position_check(ray->from, "from", error) || !position_check(ray->to, "to", error) ||
        !query_check_ray(world, ray, error))
        return false;
    *hit = raycast(world, ray, CAST_AT_ALL, work);
    return check_work(*work, error);
}

void query_note_ray(World *world, const Ray *ray, const RayHit *hit)
{
    if (ray->filter.mask && ray->radius == 0 && !ray->is_rewound)
        sectors_note_ray(world, ray->from, hit->hit ? hit->position : ray->to);
}

bool query_ground(const World *world, Vec3 position, Filter filter, RayHit *hit, Error *error)
{
    if (!position_check(position, "position", error))
        return false;
    double bottom = lesser(world->abyss, position.y) - 1;
    Ray ray = {.from = vec3_raised(position, GROUND_LIFT),
               .to = vec2_at(vec2_of(position), bottom),
               .faces = FACE_BLOCKS_MOVE,
               .filter = filter};
    long work = QUERY_WORK;
    *hit = raycast(world, &ray, CAST_FOR_GROUND, &work);
    if (hit->hit)
        hit->distance = position.y - hit->position.y;
    return check_work(work, error);
}

/* Small, since qsort puts larger items in their places in one go at its end. */
typedef struct {
    double distance;
    Id id;
} Rank;

typedef struct {
    Vec3 centre;
    double radius;
    Filter filter;
    ARRAY(Rank) ranks;
} Gathering;

static bool gather(void *context, const Body *body, Vec3 feet)
{
    Gathering *gathering = context;
    double distance = vec3_distance(feet, gathering->centre);
    return distance > gathering->radius || !filter_passes(gathering->filter, body) ||
           ARRAY_PUSH(&gathering->ranks, (Rank){distance, body->id});
}

static int by_distance(const void *first, const void *second, void *world)
{
    world_pause(world);
    const Rank *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static bool list_in_order(const World *world, Rank *ranks, size_t count, NearBodies *found)
{
    if (count)
        qsort_r(ranks, count, sizeof *ranks, by_distance, (void *)world);
    if (!ARRAY_RESERVE(found, count))
        return false;
    for (const Rank *rank = ranks; found->count < count; rank++) {
        world_pause(world);
        Placement body;
        world_find(world, rank->id, &body);
        found->items[found->count++] = (NearBody){rank->id, body.position, rank->distance};
    }
    return true;
}

bool query_near(const World *world, Vec3 centre, double radius, Filter filter, NearBodies *found,
                Error *error)
{
    if (!position_check(centre, "position", error) ||
        !check_length(radius, "radius", MAX_NEAR_RADIUS, error))
        return false;
    Gathering gathering = {centre, radius, filter, {0}};
    Box box = box_grown((Box){centre, centre}, radius);
    long work = QUERY_WORK;
    bool ok = overlap_bodies(world, &box, gather, &gathering, &work) &&
              list_in_order(world, gathering.ranks.items, gathering.ranks.count, found);
    free(gathering.ranks.items);
    return ok || (check_work(work, error) && FAIL_MEMORY(error));
}

bool query_free(World *world, const FreeSearch *search, const BodySettings *settings,
                FreePlace *place, Error *error)
{
    if (!position_check(search->position, "position", error) ||
        !check_length(search->within, "within", MAX_FREE_DISTANCE, error))
        return false;
    Profile *profile = world_profile(world, settings, error);
    if (!profile)
        return false;
    long work = QUERY_WORK;
    sectors_note_search(world, search->position);
    *place = free_place_find(world, &world->ground, profile, search, &work);
    profile_release(profile);
    return check_work(work, error);
}
