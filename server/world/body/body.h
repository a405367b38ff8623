/* An upright cylinder that walks. The world owns it; it owns its impulse and waiting changes, and
 * holds its profile. */
#ifndef FOOTING_WORLD_BODY_BODY_H
#define FOOTING_WORLD_BODY_BODY_H

#include "world/body/impulse.h"
#include "world/body/violation.h"
#include "world/claim/fall_bound.h"
#include "world/collide/probe.h"
#include "world/frame/frame.h"
#include "world/move/mover.h"
#include "world/state/air_bounds.h"
#include "world/state/broad_phase.h"
#include "world/state/budget.h"
#include "world/world.h"

#define MAX_WAITING_CHANGES 32

/* Settings that wait for the row with which the client starts to use them. */
typedef struct Change {
    Profile *profile;
    int64_t from_seq;
    int64_t rows_left; /* so that restarting `seq` can't put it off */
    struct Change *next;
} Change;

/* What its last row found out about where it stands, which spares the next one from looking. */
typedef enum {
    KNOWN_NOTHING,
    KNOWN_IDLE,     /* a claim to stay there is clear, and its floor is at the arc's base */
    KNOWN_FOOTHOLD, /* a walk left it there, on `foothold` */
    KNOWN_STALL,    /* and that walk, which `stall` holds, had begun there too */
} Known;

/* A walk that got it nowhere. */
typedef struct {
    Vec2 velocity;
    double seconds;
} Stall;

/* In m/s, how much faster than Footing thinks a vehicle may have thrown a player. */
typedef struct {
    float across, up, down;
} Doubt;

/* In order of use, since a crowd doesn't fit in the cache: a tick reads only up to `profile`, and
 * the usual claim only up to `foothold`. */
struct Body {
    Id id; /* 0 in a free slot */
    Impulse *impulse;
    uint8_t stance; /* a Stance */
    uint8_t known;  /* a Known */
    bool new_epoch; /* no row has counted in this epoch, so any `seq` will do */
    bool claimed;   /* its position came from a claim, so it may overlap by the tolerance */
    bool coasting;  /* its rows are overdue, and the ticks move it */
    bool drifted;   /* the ticks have moved it from `placed` */
    bool dropped;   /* it has fallen from `placed` by the ticks alone, and no row has come yet */
    bool lost;      /* it fell out of the world */
    Profile *profile;
    Frame *frame;
    Vec3 feet, velocity; /* in the frame */
    int64_t epoch, seq;
    Budget budget;
    Arc arc;
    Plunge plunge;
    double peak;      /* the greatest height since it left the ground */
    double air_clock; /* how far its flight has got on the world's clock, in ms */
    Change *changes;
    Id touching; /* what stopped its last row, so that a contact is told of once */
    SurfaceRef surface;

    union {
        struct { /* for as long as `known` says so */
            Foothold foothold;
            Stall stall;
        };
        struct {
            Vec3 placed;      /* where a row or the game last left it, while the ticks move it */
            double placed_ms; /* when the game put it there */
        };
    };
    Violation violation;
    Vec2 carry;    /* the velocity of what it left, which it keeps until it lands */
    Doubt doubt;   /* about that */
    bool blocked;  /* a wall was the cause of its stall */
    bool stranded; /* what it rode is being removed */
    bool resumed;  /* its new epoch is that of a restart */
    Id crushed_by; /* so that a crush is told of once */
    double lag_ms; /* how late its player sees a frame that its claims don't name */
};

/* Where a body was, and its size, before a change. */
typedef struct {
    const Frame *frame;
    Vec3 feet;
    double radius, height;
    uint16_t group, mask;
    SurfaceRef surface;
} BodyMark;

static inline BodyMark body_mark(const Body *body)
{
    const BodySettings *settings = &body->profile->settings;
    return (BodyMark){body->frame,     body->feet,     settings->radius, settings->height,
                      settings->group, settings->mask, body->surface};
}

static inline Box body_bounds(const Body *body)
{
    double radius = body->profile->settings.radius;
    return (Box){vec3_sub(body->feet, vec3(radius, 0, radius)),
                 vec3_add(body->feet, vec3(radius, body->profile->settings.height, radius))};
}

/* How far from its centre it keeps things. A claim may lean into them by the tolerance. */
static inline double body_clear_radius(const Body *body)
{
    return body->claimed ? body->profile->core : body->profile->settings.radius;
}

/* What nothing may overlap. Anyone may have a step at their shins. */
static inline Convex body_trunk(const Body *body)
{
    const Profile *profile = body->profile;
    double top = body->claimed ? profile->head : profile->settings.height;
    return convex_standing(vec3_raised(body->feet, profile->knee), body_clear_radius(body),
                           top - profile->knee);
}

static inline void body_note_placed(Body *body, Vec3 place)
{
    body->placed = place;
    body->known = KNOWN_NOTHING;
}

static inline void body_drop_carry(Body *body)
{
    body->carry = vec2(0, 0);
    body->doubt = (Doubt){0};
}

INLINE Trace body_trace(const World *world, const Body *body)
{
    Trace trace = trace_of(world, body->frame, body->profile);
    trace.self = body->id;
    trace.feet = body->feet;
    trace.site = body->surface >> 32 ? frame_of_surface(world, body->surface) : NULL;
    return trace;
}

/* Ends every change of a body's place or size: tells the broad phase, rooms and sensors. `before`
 * is NULL for a new body; with `swept` it went straight from there. */
void body_moved(World *world, Body *body, const BodyMark *before, bool swept);
/* Only the sensors' part of that, for a jump. */
void body_tell_sensors(World *world, const Body *body, const BodyMark *before);
/* Stands it at a free place, which its client learns of as of a teleport. */
void body_displace(World *world, Body *body, Vec3 feet, SurfaceRef surface, Id cause);
/* Lets it fall if what it stood on has gone. */
void body_unsettle(World *world, Body *body);

/* The body with this id, or NULL and an error. */
Body *body_find(const World *world, Id id, Error *error);
void body_emit(World *world, const Body *body, Event event);
/* Whether its faults are only reported. */
bool body_is_observed(const World *world, const Body *body);
/* Adds a broken rule to its score, and tells of it. */
void body_report(World *world, Body *body, Event correction);
/* Makes the rows in flight stale. */
void body_raise_epoch(Body *body);
/* Starts its bounds afresh from where it is, as it is moving now. */
void body_restart_flight(Body *body);
/* Ends every move: notes where it got to, and tells of a landing at `impact` m/s or of a fall out
 * of the world. */
void body_arrive(World *world, Body *body, Vec3 feet, bool grounded, double impact);
/* Its client starts the fall only on hearing of the place, so its first row starts there too. */
void body_undo_drop(const World *world, Body *body);
/* Takes on the waiting changes that are due at the row numbered `seq`. */
void body_take_changes(World *world, Body *body, int64_t seq);
/* Frees what the body owns. */
void body_release(Body *body);

#endif
