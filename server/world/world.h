/* A world: frames, bodies and a clock on a shared level. It does no I/O and reads no clock, so the
 * same calls give the same bits. A call that fails changes nothing. Coordinates are Footing's own,
 * with Y up; the level's `wire_axes` lead to the game's. */
#ifndef FOOTING_WORLD_WORLD_H
#define FOOTING_WORLD_WORLD_H

#include "base/pacer.h"
#include "protocol/verdict.h"
#include "space/level.h"
#include "world/state/event.h"
#include "world/state/settings.h"

typedef struct World World;

/* Holds the level until world_free. NULL without memory. */
World *world_create(Level *level);
void world_free(World *world);
Level *world_level(const World *world);
/* Why the level's prop with this number could not be put in the world, or NULL if it could. */
const char *world_prop_fault(const World *world, size_t prop);
void world_listen(World *world, EventListener *listener, void *context);
/* Long calls then pause with it. Nothing may touch the world while one is paused. */
void world_set_pacer(World *world, Pacer *pacer);
/* For each round of a loop over this world that may be long. */
void world_pause(const World *world);

/* In observe mode every body's faults are reported, and none is corrected. */
void world_set_observe(World *world, bool observe);
bool world_observes(const World *world);

/* Tells the world the time since it began. An earlier time than the last is ignored. */
void world_set_clock(World *world, double now_ms);
double world_clock(const World *world);
/* Counts a tick, and moves on whatever has waited too long for a row. */
void world_tick(World *world);
uint64_t world_ticks(const World *world);
/* For a new world that takes the place of one which had got this far. */
void world_resume_time(World *world, uint64_t ticks, double now_ms);

/* One row of `move` or `walk`. Any values are safe: wrong ones get VERDICT_INVALID. */
typedef struct {
    Id id;
    int64_t seq, epoch;
    double dt_ms;
    Vec3 vector; /* the claimed position, or the velocity to walk at */
    Id parent;
} Row;

typedef struct {
    Verdict verdict; /* with VERDICT_NO_BODY the rest is zero */
    bool has_velocity;
    int64_t epoch;
    Id parent;
    Vec3 position, local, velocity; /* `local` counts only with a parent */
} RowResult;

/* A day. A player may have been idle for long, and gets no more than the bank for it. */
#define MAX_DT_MS 86400000.0

/* Rows to hand over at once where they are converted: few enough for the first-level cache. */
#define ROW_CHUNK 64

/* Each takes the rows in order, fills one result for each, and allocates nothing. */
void world_move(World *world, const Row *rows, size_t count, RowResult *results);
void world_walk(World *world, const Row *rows, size_t count, RowResult *results);

typedef enum {
    STANCE_GROUND,
    STANCE_AIR,
    STANCE_WALKWAY,
} Stance;

typedef struct {
    Id id, parent;
    Vec3 position, local, velocity;
    Stance stance;
    uint32_t surface; /* the last one that it stood on, or 0 */
    Id site;          /* the building or vehicle that has that surface, or 0 */
    WalkwayKind walkway;
    double ceiling;          /* that surface's head room, or 0 */
    const char *room, *user; /* the level's, or NULL */
    int64_t epoch, seq;
    double violation;      /* its score, as it has decayed by now */
    BodySettings settings; /* the newest, even if they still wait for their row */
} BodyView;

const char *stance_name(Stance stance);
/* NULL for WALKWAY_NONE. */
const char *walkway_name(WalkwayKind kind);

/* With a parent, `position` is local to it. A `from_seq` of 0 means now. */
bool body_spawn(World *world, Id id, Vec3 position, Id parent, const BodySettings *settings,
                Error *error);
bool body_get(const World *world, Id id, BodyView *view, Error *error);
bool body_set(World *world, Id id, const BodySettings *settings, int64_t from_seq, Error *error);
bool body_teleport(World *world, Id id, Vec3 position, Id parent, Error *error);
/* A duration of 0 means until it lands. */
bool body_impulse(World *world, Id id, Vec3 velocity, int64_t from_seq, double duration_ms,
                  Error *error);
/* For a body that is back after a restart. Its client may have got further than what was saved, so
 * its first row may have any epoch from this one on, and any `seq`. */
bool body_resume(World *world, Id id, int64_t epoch, Error *error);
/* Gives a body that has been resumed the score that it had. */
void body_resume_score(World *world, Id id, double violation);
/* For a client that predicts: makes the body what the daemon's result for the row `seq` says. */
bool body_reconcile(World *world, Id id, int64_t seq, const RowResult *result, Error *error);
bool body_remove(World *world, Id id, Error *error);

typedef enum {
    ENTITY_BODY,
    ENTITY_OBJECT,
    ENTITY_FRAME, /* only those that move have a placement */
    ENTITY_KIND_COUNT
} EntityKind;

/* Where something is, for lists and streams. */
typedef struct {
    Id id, parent;
    Vec3 position, local;
    bool has_rotation; /* a body has none */
    Quat rotation;     /* in the world */
} Placement;

/* Each entity keeps one slot among those of its kind for life; a freed slot is used again. */
size_t world_count(const World *world, EntityKind kind);
size_t world_slot_count(const World *world, EntityKind kind);
/* False for a free slot. */
bool world_placement(const World *world, EntityKind kind, size_t slot, Placement *placement);
/* False if nothing has that id. */
bool world_find(const World *world, Id id, Placement *placement);

#endif
