/* Questions about a world, which change nothing in it. Positions are in the world's coordinates,
 * and the caller owns every answer. */
#ifndef FOOTING_WORLD_COLLIDE_QUERY_H
#define FOOTING_WORLD_COLLIDE_QUERY_H

#include "base/array.h"
#include "world/state/views.h"

/* The work that one call may cause, in the units of space_scan: about a second. */
#define QUERY_WORK 200000000L
/* In metres. */
#define MAX_FREE_DISTANCE 32.0
#define MAX_NEAR_RADIUS 1e7
#define MAX_RAY_RADIUS 32.0

#define MAX_IGNORED 1024

/* Borrowed ids, in rising order. */
typedef struct {
    const Id *ids;
    size_t count;
} Ignored;

static inline bool is_ignored(Ignored ignored, Id id)
{
    const Id *at = ignored.ids;
    for (size_t left = ignored.count; left > 1; left -= left / 2)
        at += at[left / 2] <= id ? left / 2 : 0;
    return ignored.count && *at == id;
}

/* What of the world a query sees, apart from the level. */
typedef struct {
    uint16_t mask;  /* bodies, objects and a scene's props whose `group` meets this */
    Ignored ignore; /* but not these */
} Filter;

#define FILTER_NONE ((Filter){.mask = UINT16_MAX})

typedef struct {
    Vec3 from, to;
    uint32_t faces; /* FACE_BLOCKS_SIGHT or FACE_BLOCKS_MOVE */
    Filter filter;
    double radius;   /* of a sphere whose centre goes that way, or 0 */
    bool is_rewound; /* it meets things as they were at `tick` */
    double tick;
} Ray;

/* Without `hit`, the rest is zero. */
typedef struct {
    bool hit;
    bool is_floor;
    Vec3 position, normal; /* where it touches */
    double distance;       /* that a sphere's centre went */
    Id id;                 /* a building's for its faces, and 0 for the level */
    uint32_t surface;      /* or 0 */
} RayHit;

/* Fails unless its radius and its tick can be used. */
bool query_check_ray(const World *world, const Ray *ray, Error *error);
/* Fails for that too, and once `*work`, which the rays of a batch share, is spent. */
bool query_ray(const World *world, const Ray *ray, RayHit *hit, long *work, Error *error);
/* For a ray that is recorded: it lets the next ones on that way be quicker. */
void query_note_ray(World *world, const Ray *ray, const RayHit *hit);
/* The first thing under a position that stops movement, bodies apart. */
bool query_ground(const World *world, Vec3 position, Filter filter, RayHit *hit, Error *error);

typedef struct {
    Id id;
    Vec3 position;
    double distance;
} NearBody;

typedef ARRAY(NearBody) NearBodies;

/* Fills an empty list with the bodies whose feet are in the sphere, by distance and then by id. */
bool query_near(const World *world, Vec3 centre, double radius, Filter filter, NearBodies *found,
                Error *error);

typedef struct {
    Vec3 position;
    double within;  /* metres */
    bool reachable; /* only where the body's centre gets to in a straight line */
    Ignored ignore; /* bodies that are never in the way */
    Id through;     /* what the straight line may pass through; a building is left altogether */
} FreeSearch;

/* Without `found`, the rest is zero. */
typedef struct {
    bool found;
    Vec3 position;
    double distance;
    SurfaceRef surface;
} FreePlace;

/* The nearest place where a body with these settings stands clear of the level and of bodies. */
bool query_free(World *world, const FreeSearch *search, const BodySettings *settings,
                FreePlace *place, Error *error);

#endif
