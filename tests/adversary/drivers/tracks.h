/* The scenes in which a driver searches for cheats. Each is a few slabs, from which both the level
 * and the oracle's geometry come. */
#ifndef FOOTING_ADVERSARY_DRIVERS_TRACKS_H
#define FOOTING_ADVERSARY_DRIVERS_TRACKS_H

#include "world/drive/drive.h"

#define MAX_SLABS 24

/* Every vehicle is this box, with its origin in the middle of its underside. */
#define CAR_HALF ((Vec3){2, 0.75, 1})

/* Its top rises along x by `rise`, to `box.max.y`. */
typedef struct {
    Box box;
    double rise;
} Slab;

/* A limit of 0 is none. */
typedef struct {
    const char *name;
    DriverSettings settings;
    Vec3 start;
    Slab slabs[MAX_SLABS]; /* they end with an empty one; the first is the ground */
    bool has_objects;      /* the other slabs, which are then flat, are objects */
    bool has_partner;      /* a second cheater starts beside the first */
    bool is_open;          /* there is nothing to crash into or roll down, so the pace is known */
    Box water;
    double barrier; /* the x of a wall with no way round or over */
    double shore;   /* the x at which the water ends */
    double ceiling; /* the highest that its lowest point may get, from the documented bounds */
    double slope;   /* the share of its speed that a face may turn upward, on top of that */
    double aloft;   /* and the most seconds for which it may be far from every slab */
} Track;

/* Ends with a NULL name. */
extern const Track TRACKS[];

/* NULL if there is none. */
const Track *track_named(const char *name);

/* The caller releases it. */
Level *track_bake(const Track *track);
/* Adds its objects, its water and its vehicles, whose ids are from 1. */
void track_populate(const Track *track, World *world);

static inline int track_drivers(const Track *track)
{
    return 1 + track->has_partner;
}

static inline bool is_slab(const Slab *slab)
{
    return slab->box.max.x > slab->box.min.x;
}

static inline double slab_top(const Slab *slab, double x)
{
    const Box *box = &slab->box;
    return box->max.y - slab->rise * clamp((box->max.x - x) / (box->max.x - box->min.x), 0, 1);
}

#endif
