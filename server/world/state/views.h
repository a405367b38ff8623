/* What goes into a world and comes out of it: rows, their results, and where things are. */
#ifndef FOOTING_WORLD_STATE_VIEWS_H
#define FOOTING_WORLD_STATE_VIEWS_H

#include "geometry/pose.h"
#include "world/state/event.h"
#include "world/state/settings.h"

typedef struct World World;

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

typedef enum {
    STANCE_GROUND,
    STANCE_AIR,
    STANCE_WALKWAY,
    STANCE_SWIM,
    STANCE_COUNT
} Stance;

/* Which end of a body stays put when its height changes. */
typedef enum {
    ANCHOR_FEET,
    ANCHOR_HEAD,
} Anchor;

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

/* For each round of a loop over this world that may be long. */
void world_pause(const World *world);

/* Each entity keeps one slot among those of its kind for life; a freed slot is used again. */
size_t world_count(const World *world, EntityKind kind);
size_t world_slot_count(const World *world, EntityKind kind);
/* False for a free slot. */
bool world_placement(const World *world, EntityKind kind, size_t slot, Placement *placement);
/* False if nothing has that id. */
bool world_find(const World *world, Id id, Placement *placement);

#endif
