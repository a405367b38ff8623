/* All that can stop one body, in its frame's coordinates, and the work that its row may still
 * spend on looking. The rules and the mover see the world through nothing else. */
#ifndef FOOTING_WORLD_COLLIDE_TRACE_H
#define FOOTING_WORLD_COLLIDE_TRACE_H

#include "geometry/facets.h"
#include "world/state/lookup.h"

/* What was in the way. */
typedef struct {
    SurfaceRef surface;
    Id id;         /* the entity or prop that it is part of, or 0 */
    bool envelope; /* an object's or a body's, and not the level */
} Obstacle;

/* Where a row would push an object to. It goes there only if the row is committed. */
typedef struct {
    Object *object;
    Vec3 position;
    Quat rotation;
    bool moves, blocked;
    Id blocker; /* what stops it, or 0 for the level */
} ObjectPush;

/* An object as a late player sees it: shifted from where it is. */
typedef struct {
    const Object *object;
    Vec3 shift;
} Carrier;

typedef struct {
    const World *world;
    const Frame *frame;
    const Profile *profile;
    Id self, ignored;         /* neither is ever met */
    Id shunned;               /* a vehicle that has no room for it even aboard */
    const Frame *site;        /* the building that it is in, whose outer walls it doesn't meet */
    const Moment *when;       /* or NULL for the present */
    const ObjectPush *pushes; /* these objects are met where they are going */
    const Carrier *carriers;  /* and these where they were */
    const Vec3 *sole; /* where else than at `feet` a one-way floor under it counts; or NULL */
    uint8_t push_count, carrier_count;
    uint8_t split;      /* a FieldSplit */
    bool bodies;        /* whether others are met */
    bool baked_only;    /* then no object is */
    bool stays_inside;  /* nothing outside its frame is met */
    bool seeks_support; /* so objects count where they have been since `earliest_ms`, too */
    bool alone;         /* nothing but the carriers is met */
    bool stands;        /* so that its feet may be a little way into a one-way floor */
    double earliest_ms;
    Vec3 feet;  /* where it starts, which says whether it is at a vehicle's way in */
    double cap; /* of its arc, or -INFINITY for a body that is yet to be put somewhere */
    long work;
    Obstacle shown; /* what the solid that a visitor is being shown is part of */
} Trace;

/* In place and field by field, since GCC is slow to clear or copy a struct of this size. */
INLINE void trace_begin(Trace *trace, const World *world, const Frame *frame,
                        const Profile *profile)
{
    trace->world = world;
    trace->frame = frame;
    trace->profile = profile;
    trace->self = trace->ignored = trace->shunned = 0;
    trace->site = NULL;
    trace->when = NULL;
    trace->pushes = NULL;
    trace->carriers = NULL;
    trace->sole = NULL;
    trace->push_count = trace->carrier_count = 0;
    trace->split = SPLIT_OWN;
    trace->bodies = trace->baked_only = trace->stays_inside = trace->seeks_support = false;
    trace->alone = trace->stands = false;
    trace->earliest_ms = INFINITY;
    trace->feet = vec3(0, 0, 0);
    trace->cap = -INFINITY;
    trace->work = ROW_WORK;
    trace->shown = (Obstacle){0};
}

INLINE Trace trace_of(const World *world, const Frame *frame, const Profile *profile)
{
    Trace trace;
    trace_begin(&trace, world, frame, profile);
    return trace;
}

/* Makes it that of a body that moves like this. */
INLINE void trace_follow(Trace *trace, Id self, const Movement *move)
{
    trace->self = self;
    trace->feet = move->feet;
    trace->stands = move->stance == STANCE_GROUND;
    trace->cap = move->arc.cap;
    trace->site = move->surface >> 32 ? frame_of_surface(trace->world, move->surface) : NULL;
}

static inline Trace body_trace(const World *world, const Body *body)
{
    Trace trace = trace_of(world, body->move.frame, body->profile);
    trace_follow(&trace, body->id, &body->move);
    return trace;
}

/* A copy that meets that and nothing else. */
static inline Trace trace_alone(const Trace *trace, const Carrier *carrier, Vec3 feet)
{
    Trace alone = *trace;
    alone.carriers = carrier;
    alone.carrier_count = 1;
    alone.alone = true;
    alone.ignored = 0;
    alone.feet = feet;
    return alone;
}

/* Whether a face of that frame stops this body. If so, it is what is `shown`. */
bool trace_meet(Trace *trace, const Triangle *triangle, const Frame *of);

typedef struct {
    Box box;
    const Sweep *sweep; /* triangles whose planes it misses are left out; or NULL */
    SolidVisitor *visit;
    void *context;
} TraceQuery;

/* The same for a face of one of a sector's pieces. */
INLINE bool trace_meet_piece(Trace *trace, const Sector *sector, uint32_t flags)
{
    const Piece *piece = sector_piece(sector, flags);
    if (!(flags & FACE_BLOCKS_MOVE) || piece->id == trace->ignored ||
        !profile_meets(trace->profile, piece->group, piece->mask))
        return false;
    trace->shown = (Obstacle){0, piece->id, true};
    return true;
}

/* The sector that shows it the objects at rest in a box, or NULL. */
INLINE const Sector *trace_sector(const Trace *trace, Box box)
{
    if (trace->world->sectors.count == 0 || trace->baked_only || trace->carrier_count > 0)
        return NULL;
    return world_sector(trace->world, trace->frame, vec2_of(vec3_lerp(box.min, box.max, 0.5)), box);
}

/* The three parts of a search: all that belongs to frames; a sector's pieces; and bodies, with the
 * objects that its sector, which may be NULL, leaves out. */
bool trace_scan_faces(Trace *trace, TraceQuery query);
bool trace_scan_pieces(Trace *trace, TraceQuery query, const Sector *sector);
bool trace_scan_envelopes(Trace *trace, TraceQuery query, const Sector *sector);

/* Whether the core of a body at `feet`, which touches nothing, is inside an object. A scan shows
 * only its skin, and so misses a body that is wholly inside. */
bool trace_engulf(Trace *trace, Vec3 feet);
/* Whether it starts with more than one body within that radius. */
bool trace_is_in_a_crowd(Trace *trace, double radius);

/* What was found since the work ran out is incomplete, and must not let a body move. */
static inline bool trace_spent(const Trace *trace)
{
    return trace->work < 0;
}

static inline bool face_stops(const Level *level, uint32_t flags, const Profile *profile)
{
    const Prop *owner = level_owner(level, flags);
    return (flags & FACE_BLOCKS_MOVE) &&
           (!owner || profile_meets(profile, owner->group, owner->mask));
}

#endif
