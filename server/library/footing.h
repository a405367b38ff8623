/* libfooting: the daemon's own mover, for a game to link. Given the same baked file and the same
 * calls, it gives the daemon's results bit for bit, so a client can predict.
 *
 * It has no globals, threads, sockets or clock, and prints nothing. A level and its worlds are for
 * one thread at a time. Units, axes, ids, settings and rows are the protocol's. A call that fails
 * changes nothing, and fills `error` unless that is NULL. */
#ifndef FOOTING_H
#define FOOTING_H

#include <stddef.h>

#include "footing_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct FootingLevel FootingLevel;
typedef struct FootingWorld FootingWorld;

typedef struct {
    FootingStatus status;
    char message[1024];
} FootingError;

/* Results match only a daemon whose `hello` gives the same version. */
const char *footing_version(void);

/* ---- Levels and worlds ---- */

/* What `footing bake` wrote, from a file or from memory, which is copied. NULL on failure. */
FootingLevel *footing_level_open(const char *path, FootingError *error);
FootingLevel *footing_level_read(const void *bytes, size_t size, FootingError *error);
/* Worlds that were made from it go on. NULL is fine, here and in footing_world_free. */
void footing_level_close(FootingLevel *level);

FootingWorld *footing_world_create(FootingLevel *level, FootingError *error);
void footing_world_free(FootingWorld *world);
/* One tick, at that time since the world began. It fills the bodies' banks of time, and moves
 * elevators, loose objects and bodies whose rows are overdue. */
void footing_world_tick(FootingWorld *world, double now_ms);
/* The number of the last tick. The first is 1. */
uint64_t footing_world_ticks(const FootingWorld *world);
/* How far back footing_cast may go, from the next tick on: 0 at first, and 10,000 at most. */
FootingStatus footing_world_keep_history(FootingWorld *world, double history_ms,
                                         FootingError *error);

/* ---- Bodies ---- */

/* A list of settings ends with one that has no name. NULL is an empty list. A flag is 0 or 1,
 * and "engine" is a FootingEngine. footing_body_set also takes "anchor", a FootingAnchor. */
typedef struct {
    const char *name;
    double value;
} FootingSetting;

typedef enum {
    FOOTING_ANCHOR_FEET = 0,
    FOOTING_ANCHOR_HEAD = 1,
} FootingAnchor;

FootingStatus footing_body_spawn(FootingWorld *world, int64_t id, const double position[3],
                                 int64_t parent, const FootingSetting *settings,
                                 FootingError *error);
/* Its texts last as long as the world. */
FootingStatus footing_body_get(const FootingWorld *world, int64_t id, FootingBody *body,
                               FootingError *error);
/* A `from_seq` of 0 means now, and a `duration_ms` of 0 until it lands. */
FootingStatus footing_body_set(FootingWorld *world, int64_t id, const FootingSetting *settings,
                               int64_t from_seq, FootingError *error);
FootingStatus footing_body_impulse(FootingWorld *world, int64_t id, const double velocity[3],
                                   int64_t from_seq, double duration_ms, FootingError *error);
/* The same, with `enforce`. */
FootingStatus footing_body_enforce_impulse(FootingWorld *world, int64_t id,
                                           const double velocity[3], int64_t from_seq,
                                           double duration_ms, FootingError *error);
FootingStatus footing_body_teleport(FootingWorld *world, int64_t id, const double position[3],
                                    int64_t parent, FootingError *error);
/* Takes the daemon's word: puts the body as that result has it, with a full bank of time, so that
 * the rows after the result's `seq` can run again. */
FootingStatus footing_body_rewind(FootingWorld *world, const FootingResult *result,
                                  FootingError *error);

/* Each fills one result for each row, and allocates nothing. Any values are safe. */
void footing_move(FootingWorld *world, const FootingRow *rows, size_t count,
                  FootingResult *results);
void footing_walk(FootingWorld *world, const FootingRow *rows, size_t count,
                  FootingResult *results);

/* ---- What the game places ---- */

typedef struct {
    double position[3];
    double yaw;
    double rotation[4]; /* xyzw; it stands in for `yaw` unless it is all zero */
} FootingPose;

typedef enum {
    FOOTING_CYLINDER = 0,
    FOOTING_SPHERE = 1,
    FOOTING_BOX = 2,
    FOOTING_CAPSULE = 3,
} FootingShapeType;

typedef struct {
    FootingShapeType type;
    double radius, height, half_extents[3]; /* those that the type has */
    FootingPose offset;
} FootingShape;

/* An object with the envelope and the properties of `model`, or, where that is NULL, a solid one
 * with the shapes. */
FootingStatus footing_object_add(FootingWorld *world, int64_t id, const char *model,
                                 const FootingShape *shapes, size_t shape_count,
                                 const FootingPose *pose, int64_t parent, FootingError *error);

typedef enum {
    FOOTING_MEDIUM_NONE = 0,
    FOOTING_MEDIUM_WATER = 1,
    FOOTING_MEDIUM_LADDER = 2,
} FootingMedium;

/* An object with the protocol's properties. Start from footing_object_defaults. */
typedef struct {
    const char *model; /* or NULL, and then it has the shapes */
    const FootingShape *shapes;
    size_t shape_count;
    FootingPose pose;
    int64_t parent;
    double mass, launch[3], flow[3];
    FootingMedium medium;
    uint16_t group, mask;
    bool solid, carries, one_way;
} FootingObject;

FootingObject footing_object_defaults(void);
/* Adds it, or puts it in place of the object that has that id. */
FootingStatus footing_object_put(FootingWorld *world, int64_t id, const FootingObject *object,
                                 FootingError *error);
/* Sweeps it there, as `object.move` does. */
FootingStatus footing_object_move(FootingWorld *world, int64_t id, const double position[3],
                                  FootingError *error);

FootingStatus footing_building_place(FootingWorld *world, int64_t id, const char *model,
                                     const FootingPose *pose, FootingError *error);
FootingStatus footing_vehicle_add(FootingWorld *world, int64_t id, const char *model,
                                  const FootingPose *pose, FootingError *error);
/* Sweeps it there, as `vehicle.move` does. */
FootingStatus footing_vehicle_move(FootingWorld *world, int64_t id, const FootingPose *pose,
                                   FootingError *error);
/* Puts a vehicle or an object there without a sweep. An object's pose is local to its parent. An
 * elevator goes to that place's height in its shaft, and from then on only this call moves it. */
FootingStatus footing_place(FootingWorld *world, int64_t id, const FootingPose *pose,
                            FootingError *error);
/* Removes a body, an object, a building or a vehicle. */
FootingStatus footing_remove(FootingWorld *world, int64_t id, FootingError *error);

/* For drawing: the triangles of the level if `id` is 0, or else of that object, building,
 * vehicle or elevator in its own coordinates. It writes nine floats each for up to `most`, and
 * returns how many there are. Their corners turn either way. */
size_t footing_triangles(const FootingWorld *world, int64_t id, float *corners, size_t most);

/* ---- Drivers ---- */

/* The values of the setting "medium". */
typedef enum {
    FOOTING_DRIVE_GROUND = 0,
    FOOTING_DRIVE_WATER = 1,
    FOOTING_DRIVE_AIR = 2,
} FootingDriveMedium;

/* As `vehicle.set`. `velocity` may be NULL. */
FootingStatus footing_vehicle_set(FootingWorld *world, int64_t id, const FootingSetting *settings,
                                  const double *velocity, FootingError *error);
/* Fills one result for each row. Any values are safe. */
void footing_drive(FootingWorld *world, const FootingDriveRow *rows, size_t count,
                   FootingDriveResult *results);

/* ---- Rays ---- */

typedef struct {
    double from[3], to[3];
    bool movement;  /* it meets what blocks movement, and not what blocks sight */
    uint16_t mask;  /* the groups of bodies and objects that it meets; 0 for the level alone */
    int64_t ignore; /* an id, or 0 */
} FootingRay;

/* Without `hit`, the rest is zero. */
typedef struct {
    bool hit;
    double position[3], normal[3], distance;
    int64_t id; /* 0 for the level */
} FootingHit;

FootingStatus footing_raycast(const FootingWorld *world, const FootingRay *ray, FootingHit *hit,
                              FootingError *error);
/* The same for a sphere. `distance` is how far its centre went, and `position` where it touches. */
FootingStatus footing_sweep(const FootingWorld *world, const FootingRay *ray, double radius,
                            FootingHit *hit, FootingError *error);

/* The other keys of the daemon's `raycast`. Zeroed, it changes nothing. */
typedef struct {
    double radius;
    bool rewound; /* things are where they were at `at_tick`, which may be fractional */
    double at_tick;
    const int64_t *ignore; /* up to 1,024 ids in any order, beside the ray's own */
    size_t ignore_count;
} FootingCast;

FootingStatus footing_cast(const FootingWorld *world, const FootingRay *ray,
                           const FootingCast *cast, FootingHit *hit, FootingError *error);
/* Whether a body can see another, or may within its `lag_ms`, as `visible` judges it. */
FootingStatus footing_body_sees(const FootingWorld *world, int64_t id, int64_t other, bool *sees,
                                FootingError *error);

#ifdef __cplusplus
}
#endif

#endif
