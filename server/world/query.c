#include "world/query.h"

#include <stdlib.h>

#include "geometry/convex.h"
#include "geometry/span.h"
#include "space/ray.h"
#include "world/neighbours.h"
#include "world/state.h"
#include "world/vacancy.h"

/* Feet may be this far into the floor that they stand on, in metres. */
#define GROUND_LIFT 0.125

static bool check_point(Vec3 point, const char *name, Error *error)
{
    return vec3_within(point, MAX_COORDINATE) ||
           FAIL(error, ERROR_INVALID, "%s must be finite, and within %.0f m of the origin", name,
                MAX_COORDINATE);
}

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

static bool passes(Filter filter, const Body *body)
{
    return body->id != filter.ignore && (body->figure->settings.group & filter.mask);
}

typedef struct {
    const World *world;
    const Ray *ray;
    long *work;
    double fraction; /* of the nearest hit so far */
    RayHit hit;
} Cast;

/* In a tie the level wins, and then the lower id. */
static void offer(Cast *cast, double fraction, RayHit hit)
{
    if (fraction > cast->fraction || (fraction == cast->fraction && cast->hit.hit &&
                                      (cast->hit.id == 0 || hit.id >= cast->hit.id)))
        return;
    cast->fraction = fraction;
    cast->hit = hit;
}

static bool cast_at_body(void *context, const Body *body, Vec3 feet)
{
    Cast *cast = context;
    const Ray *ray = cast->ray;
    const BodySettings *settings = &body->figure->settings;
    double fraction;
    Vec3 normal;
    if (passes(ray->filter, body) &&
        span_enters_cylinder(ray->from, vec3_sub(ray->to, ray->from), feet, settings->radius,
                             settings->height, &fraction, &normal))
        offer(cast, fraction, (RayHit){.hit = true, .normal = normal, .id = body->id});
    return true;
}

static bool cast_at_object(void *context, uint32_t slot)
{
    Cast *cast = context;
    const Ray *ray = cast->ray;
    const Object *object = &cast->world->objects.items[slot];
    Vec3 delta = vec3_sub(ray->to, ray->from);
    Span span = {0, cast->fraction};
    if (!object_blocks(object, ray->faces) || object->id == ray->filter.ignore ||
        !(object->spec.group & ray->filter.mask) ||
        !span_clip_box(&span, ray->from, delta, box_grown(object->bounds, TOUCH_DEPTH)))
        return true;
    for (size_t i = 0; i < object->spec.envelope.count; i++) {
        Convex convex = shape_place(&object->spec.envelope.items[i], &object->pose);
        Impact impact;
        *cast->work -= convex_work(&convex);
        if (!convex_ray(&convex, ray->from, delta, &impact))
            continue;
        bool is_floor = object_blocks(object, FACE_BLOCKS_MOVE) &&
                        impact.normal.y >= level_floor_normal(cast->world->level);
        offer(
            cast, impact.fraction,
            (RayHit){.hit = true, .is_floor = is_floor, .normal = impact.normal, .id = object->id});
    }
    return *cast->work >= 0;
}

static bool owner_passes(const void *context, uint32_t flags)
{
    const Cast *cast = context;
    const Prop *owner = level_owner(cast->world->level, flags);
    return owner->id != cast->ray->filter.ignore && (owner->group & cast->ray->filter.mask);
}

static void cast_at_level(Cast *cast)
{
    const Ray *ray = cast->ray;
    SpaceHit face;
    if (!space_ray_where(cast->world->ground.space, ray->from, ray->to, ray->faces, owner_passes,
                         cast, &face, cast->work))
        return;
    const Prop *owner = level_owner(cast->world->level, face.flags);
    offer(cast, face.fraction,
          (RayHit){.hit = true,
                   .is_floor = face.flags & FACE_FLOOR,
                   .normal = face.normal,
                   .id = owner ? owner->id : 0,
                   .surface = face.surface});
}

static RayHit cast_ray(const World *world, const Ray *ray, bool at_bodies, long *work)
{
    Cast cast = {.world = world, .ray = ray, .work = work, .fraction = 1};
    cast_at_level(&cast);
    Box box = box_between(ray->from, vec3_lerp(ray->from, ray->to, cast.fraction));
    if (ray->filter.mask)
        nearby_scan(&world->near_objects, world->ground.number, &box, cast_at_object, &cast, work);
    if (ray->filter.mask && at_bodies)
        neighbours_scan(world, &box, cast_at_body, &cast, work);
    if (cast.hit.hit) {
        cast.hit.position = vec3_lerp(ray->from, ray->to, cast.fraction);
        cast.hit.distance = cast.fraction * vec3_distance(ray->from, ray->to);
    }
    return cast.hit;
}

bool query_ray(const World *world, const Ray *ray, RayHit *hit, long *work, Error *error)
{
    if (!check_point(ray->from, "from", error) || !check_point(ray->to, "to", error))
        return false;
    *hit = cast_ray(world, ray, true, work);
    return check_work(*work, error);
}

bool query_ground(const World *world, Vec3 position, RayHit *hit, Error *error)
{
    if (!check_point(position, "position", error))
        return false;
    double bottom = lesser(world->abyss, position.y) - 1;
    Ray ray = {.from = vec3_raised(position, GROUND_LIFT),
               .to = vec2_at(vec2_of(position), bottom),
               .faces = FACE_BLOCKS_MOVE,
               .filter = {.mask = UINT16_MAX}};
    long work = QUERY_WORK;
    *hit = cast_ray(world, &ray, false, &work);
    if (hit->hit)
        hit->distance = position.y - hit->position.y;
    return check_work(work, error);
}

typedef struct {
    Vec3 centre;
    double radius;
    Filter filter;
    NearBodies *found;
} Gathering;

static bool gather(void *context, const Body *body, Vec3 feet)
{
    Gathering *gathering = context;
    double distance = vec3_distance(feet, gathering->centre);
    return distance > gathering->radius || !passes(gathering->filter, body) ||
           ARRAY_PUSH(gathering->found, (NearBody){body->id, feet, distance});
}

static int by_distance(const void *first, const void *second)
{
    const NearBody *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

bool query_near(const World *world, Vec3 centre, double radius, Filter filter, NearBodies *found,
                Error *error)
{
    if (!check_point(centre, "position", error) ||
        !check_length(radius, "radius", MAX_NEAR_RADIUS, error))
        return false;
    Gathering gathering = {centre, radius, filter, found};
    Box box = box_grown((Box){centre, centre}, radius);
    long work = QUERY_WORK;
    if (!neighbours_scan(world, &box, gather, &gathering, &work))
        return check_work(work, error) && FAIL_MEMORY(error);
    if (found->count)
        qsort(found->items, found->count, sizeof(NearBody), by_distance);
    return true;
}

bool query_free(World *world, const FreeSearch *search, const BodySettings *settings,
                FreePlace *place, Error *error)
{
    if (!check_point(search->position, "position", error) ||
        !check_length(search->within, "within", MAX_FREE_DISTANCE, error))
        return false;
    Figure *figure = world_figure(world, settings, error);
    if (!figure)
        return false;
    long work = QUERY_WORK;
    *place = vacancy_find(world, &world->ground, figure, search, &work);
    figure_release(figure);
    return check_work(work, error);
}
