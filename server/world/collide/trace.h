/* All that can stop one body, in its frame's coordinates, and the work that its row may still
 * spend on looking. The mover sees the world through nothing else. */
#ifndef FOOTING_WORLD_COLLIDE_TRACE_H
#define FOOTING_WORLD_COLLIDE_TRACE_H

#include "geometry/facets.h"
#include "world/frame/frame.h"
#include "world/state/profile.h"
#include "world/world.h"

/* The work that one row may cause, in the units of space_scan. An honest row spends about 100. */
#define ROW_WORK 48000

/* What was in the way. */
typedef struct {
    SurfaceRef surface;
    Id id;         /* the entity or prop that it is part of, or 0 */
    bool envelope; /* an object's or a body's, and not the level */
} Obstacle;

typedef struct {
    const World *world;
    const Frame *frame;
    const Profile *profile;
    Id self, ignored;  /* neither is ever met */
    Id shunned;        /* a vehicle that has no room for it even aboard */
    bool bodies;       /* whether others are */
    bool baked_only;   /* then no object is either */
    const Frame *site; /* the building that it is in, whose outer walls it doesn't meet */
    Vec3 feet;         /* where it starts, which says whether it is at a vehicle's way in */
    long work;
    Obstacle shown; /* what the solid that a visitor is being shown is part of */
} Trace;

static inline Trace trace_of(const World *world, const Frame *frame, const Profile *profile)
{
    /* Field by field, since GCC clears a struct of this size with a slow instruction. */
    Trace trace;
    trace.world = world;
    trace.frame = frame;
    trace.profile = profile;
    trace.self = trace.ignored = trace.shunned = 0;
    trace.bodies = trace.baked_only = false;
    trace.site = NULL;
    trace.feet = vec3(0, 0, 0);
    trace.work = ROW_WORK;
    trace.shown = (Obstacle){0};
    return trace;
}

/* Whether a face of that frame stops this body. If so, it is what is `shown`. */
bool trace_meet(Trace *trace, const Triangle *triangle, const Frame *of);
typedef struct {
    Box box;
    const Sweep *sweep; /* triangles whose planes it misses are left out; or NULL */
    SolidVisitor *visit;
    void *context;
} TraceQuery;

/* The two parts of a search: all that belongs to frames, and then objects and bodies. */
bool trace_scan_faces(Trace *trace, TraceQuery query);
bool trace_scan_envelopes(Trace *trace, TraceQuery query);

/* Whether the core of a body at `feet` shares room with an object. A scan shows only an object's
 * skin, and so misses a body that is wholly inside. */
bool trace_engulf(Trace *trace, Vec3 feet);

/* What was found since the work ran out is incomplete, and must not let a body move. */
static inline bool trace_spent(const Trace *trace)
{
    return trace->work < 0;
}

static inline bool groups_meet(uint16_t group, uint16_t mask, uint16_t other_group,
                               uint16_t other_mask)
{
    return (group & other_mask) && (other_group & mask);
}

static inline bool face_stops(const Level *level, uint32_t flags, const BodySettings *settings)
{
    const Prop *owner = level_owner(level, flags);
    return (flags & FACE_BLOCKS_MOVE) &&
           (!owner || groups_meet(owner->group, owner->mask, settings->group, settings->mask));
}

#endif
