#include "store/rescue.h"

#include <limits.h>

#include "space/raycast.h"
#include "world/collide/query.h"
#include "world/frame/frame.h"
#include "world/world.h"

/* How far the level is looked at round a body, and how far one is moved, in metres. */
#define REACH 32.0
/* No room is so small that all its walls are within this many metres, and none has a door. */
#define CELL 4.0
/* How far a free place may be from a way out, in metres. */
#define LEEWAY 3.0
/* A move of less than this many metres is not told of. */
#define LEAST_MOVE 0.01
#define BEARINGS 32

/* How far it is to the level's own faces, up to `most`. */
static double distance_to_level(const World *world, Vec3 from, Vec3 way, double most)
{
    SpaceHit hit;
    long work = LONG_MAX;
    bool hits = space_ray(&world_level(world)->ground, from, vec3_add(from, vec3_scale(way, most)),
                          FACE_BLOCKS_MOVE, &hit, &work);
    return hits ? hit.fraction * most : most;
}

static Vec3 head_of(Vec3 feet, const BodySettings *settings)
{
    return vec3_raised(feet, 0.75 * settings->height);
}

static Vec3 bearing(int number)
{
    double degrees = number * 360.0 / BEARINGS;
    return vec3(cos_degrees(degrees), 0, cos_degrees(degrees - 90));
}

static bool has_floor(const World *world, Vec3 point)
{
    RayHit hit;
    return query_ground(world, point, (Filter){.mask = UINT16_MAX}, &hit, &(Error){0}) && hit.hit;
}

Surroundings surroundings_of_body(const World *world, const BodyView *body)
{
    Vec3 head = head_of(body->position, &body->settings);
    bool is_outdoors = !body->parent && !body->site;
    return (Surroundings){!body->settings.fly &&
                              (body->stance != STANCE_AIR || has_floor(world, head)),
                          is_outdoors ? distance_to_level(world, head, vec3(0, 1, 0), REACH) : 0,
                          is_outdoors ? distance_to_level(world, head, bearing(0), REACH) : 0};
}

Surroundings surroundings_of_object(const World *world, const ObjectSpec *spec)
{
    if (spec->mass == 0 || spec->parent)
        return (Surroundings){0};
    Pose pose = pose_make(spec->position, spec->rotation);
    Box box = envelope_bounds(&spec->envelope, &pose);
    Vec3 middle = vec3_lerp(box.min, box.max, 0.5);
    double depth = middle.y - world_level(world)->ground.bounds.min.y + 1;
    return (Surroundings){
        .has_floor = depth > 0 && distance_to_level(world, middle, vec3(0, -1, 0), depth) < depth};
}

/* Faces block from both sides, so the inside of a block is like any room. What tells them apart is
 * that it has closed round the body since it was saved. */
static bool is_shut_in(const World *world, Vec3 head, Surroundings before)
{
    if (!(distance_to_level(world, head, vec3(0, 1, 0), REACH) < before.above - 0.5))
        return false;
    double furthest = 0;
    for (int i = 0; i < BEARINGS && furthest < REACH; i++)
        furthest = greater(furthest, distance_to_level(world, head, bearing(i), REACH));
    return furthest < CELL || (furthest < REACH && distance_to_level(world, head, bearing(0),
                                                                     REACH) < before.beside - 0.1);
}

typedef struct {
    World *world;
    Vec3 from; /* in the world */
    const BodySettings *settings;
    bool was_shut_in;
    FreePlace best;
} Rescue;

static void try_near(Rescue *rescue, Vec3 point, double within)
{
    static const Surroundings open = {true, REACH, REACH};
    FreeSearch search = {.position = point, .within = within};
    FreePlace place;
    if ((rescue->best.found &&
         vec3_distance(point, rescue->from) - within > rescue->best.distance) ||
        !query_free(rescue->world, &search, rescue->settings, &place, &(Error){0}) || !place.found)
        return;
    place.distance = vec3_distance(place.position, rescue->from);
    if ((!rescue->best.found || place.distance < rescue->best.distance) &&
        !(rescue->was_shut_in &&
          is_shut_in(rescue->world, head_of(place.position, rescue->settings), open)))
        rescue->best = place;
}

/* Looks beyond each wall, and on the roof. */
static void try_ways_out(Rescue *rescue)
{
    Vec3 head = head_of(rescue->from, rescue->settings);
    for (int i = 0; rescue->was_shut_in && i < BEARINGS; i += 4) {
        double beyond = distance_to_level(rescue->world, head, bearing(i), REACH) +
                        rescue->settings->radius + 0.1;
        try_near(rescue, vec3_add(rescue->from, vec3_scale(bearing(i), beyond)), LEEWAY);
    }
    double above = distance_to_level(rescue->world, head, vec3(0, 1, 0), MAX_COORDINATE);
    if (above < MAX_COORDINATE)
        try_near(rescue, vec3_raised(head, above), LEEWAY);
}

static bool spawn_nearby(Rescue *rescue, Id id, Error *error)
{
    Error trouble = *error;
    if (!rescue->was_shut_in)
        try_near(rescue, rescue->from, REACH);
    if (!rescue->best.found)
        try_ways_out(rescue);
    if (!rescue->best.found)
        return FAIL(error, ERROR_BLOCKED, "%.200s, and no free place is near", trouble.message);
    if (!body_spawn(rescue->world, id, rescue->best.position, 0, rescue->settings, error))
        return false;
    error_set(error, ERROR_BLOCKED, "%.200s, so it was moved %.2f m", trouble.message,
              rescue->best.distance);
    return true;
}

/* Keeps the body unless it would fall for ever, and didn't before. */
static bool is_borne(World *world, Id id, Surroundings before)
{
    BodyView body;
    Error none;
    if (!before.has_floor || !body_get(world, id, &body, &none) || body.stance != STANCE_AIR ||
        has_floor(world, head_of(body.position, &body.settings)))
        return true;
    body_remove(world, id, &none);
    return false;
}

/* A spawn puts a body on a floor that is within a step. */
static void note_step(const World *world, Id id, Vec3 from, Error *error)
{
    Placement now;
    if (world_find(world, id, &now) && vec3_distance(now.position, from) > LEAST_MOVE)
        error_set(error, ERROR_BLOCKED, "its place is no longer as it was, so it was moved %.2f m",
                  vec3_distance(now.position, from));
}

bool rescue_spawn(World *world, Id id, const SavedPlace *place, const BodySettings *settings,
                  Error *error)
{
    const Frame *parent = place->parent ? frame_find(world, place->parent) : NULL;
    Rescue rescue = {.world = world,
                     .from = parent ? frame_to_world(parent, place->local) : place->local,
                     .settings = settings};
    rescue.was_shut_in = place->surroundings.above > 0 &&
                         is_shut_in(world, head_of(rescue.from, settings), place->surroundings);
    const char *trouble = "the level has closed round its place";
    if (!rescue.was_shut_in) {
        bool spawned =
            body_put_back(world, id, place->local, place->parent, settings, place->posture, error);
        if (spawned && is_borne(world, id, place->surroundings)) {
            if (place->posture.is_known)
                note_step(world, id, rescue.from, error);
            return true;
        }
        if (!spawned && error->code != ERROR_BLOCKED)
            return false;
        trouble = spawned ? "its place no longer has a floor" : "its place is no longer free";
    }
    error_set(error, ERROR_BLOCKED, "%s", trouble);
    return spawn_nearby(&rescue, id, error);
}
