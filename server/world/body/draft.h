/* What a body would become. A row, a tick or a call works on a draft, reading the world and
 * changing nothing in it, and then hands it to body_commit or throws it away. */
#ifndef FOOTING_WORLD_BODY_DRAFT_H
#define FOOTING_WORLD_BODY_DRAFT_H

#include "world/collide/effects.h"
#include "world/collide/probe.h"

#define MAX_OBJECT_PUSHES 2

typedef struct {
    Movement move;
    const World *world;
    const Body *body;       /* as it is still */
    const Profile *profile; /* the body's, or a copy that a walkway has fitted */

    /* The row, in the movement's frame. */
    Vec3 vector;
    double seconds; /* what the bank granted of its time */
    Moment when;    /* at which vehicles are met */
    Id swept_apart; /* what it moves along with, and has been swept against in that one's frame */
    const Carrier *carriers; /* objects that are met where its player sees them */
    Effects *effects;        /* those near the row, or NULL */
    long spent;              /* work */
    bool short_of_time;
    bool tentative; /* if it is refused, nobody needs the correction */

    /* What comes of it. */
    Verdict verdict;
    double impact; /* of a landing, in m/s, or 0 */
    Id contact;    /* what stops it, or 0 */
    struct {
        bool raises_epoch, fell_out, has_impulse, has_event;
        bool appears;   /* it was nowhere before */
        bool jumps;     /* it was put there, and so passed no sensor on the way */
        bool scores;    /* its event is a fault of its own */
        bool is_pushed; /* the server has played out its impulse */
        bool dips;      /* its row went by way of `dip`, as sensors are told */
        uint8_t push_count, carrier_count;
    };
    bool impulse_is_due;
    bool is_located;     /* no building is near, or its surface is right under its centre */
    bool leaves_surface; /* which is being removed, so it must not be found again */
    bool hangs;          /* it is in the air, but free fall doesn't explain the row */
    Profile *adopted;    /* a hold on the profile that it takes on, or NULL */

    /* Each of these is set only where a member above says so. */
    Momentum thrown; /* with `effects`: what the row's pads, belts and platforms have given */
    Vec3 dip;
    Impulse impulse;
    Event event;
    ObjectPush pushes[MAX_OBJECT_PUSHES];
} Draft;

/* Lets its momentum be that too, for the rest of the row and any flight that the row begins. */
void draft_throw(Draft *draft, Vec2 across, double slack);

/* In blocks of one vector register, since GCC copies a struct of this size slowly. */
INLINE void movement_copy(Movement *to, const Movement *from)
{
    typedef char Lanes __attribute__((vector_size(32), aligned(8), may_alias));
#pragma GCC unroll 8
    for (size_t at = 0; at < sizeof *to; at += sizeof(Lanes)) {
        size_t start = at + sizeof(Lanes) <= sizeof *to ? at : sizeof *to - sizeof(Lanes);
        *(Lanes *)((char *)to + start) = *(const Lanes *)((const char *)from + start);
    }
}

INLINE void draft_begin(Draft *draft, const World *world, const Body *body)
{
    movement_copy(&draft->move, &body->move);
    draft->world = world;
    draft->body = body;
    draft->profile = body->profile;
    draft->seconds = draft->impact = 0;
    draft->when = PRESENT;
    draft->spent = draft->swept_apart = 0;
    draft->verdict = VERDICT_ACCEPTED;
    draft->contact = body->touching;
    draft->leaves_surface = draft->short_of_time = draft->tentative = draft->is_located =
        draft->hangs = false;
    draft->raises_epoch = draft->fell_out = draft->has_impulse = draft->has_event = false;
    draft->appears = draft->jumps = draft->scores = draft->is_pushed = draft->dips = false;
    draft->carriers = NULL;
    draft->effects = NULL;
    draft->push_count = draft->carrier_count = 0;
    draft->impulse_is_due = true;
    draft->adopted = NULL;
    if (UNLIKELY(body->impulse)) {
        draft->has_impulse = true;
        draft->impulse = *body->impulse;
    }
}

/* The impulse that counts for its row, or NULL. */
INLINE Impulse *draft_impulse(Draft *draft)
{
    return draft->has_impulse && draft->impulse_is_due && !draft->impulse.over ? &draft->impulse
                                                                               : NULL;
}

INLINE void draft_begin_trace(const Draft *draft, Trace *trace)
{
    trace_begin(trace, draft->world, draft->move.frame, draft->profile);
    trace_follow(trace, draft->body->id, &draft->move);
    trace->when = draft->when.ms < INFINITY ? &draft->when : NULL;
    trace->carriers = draft->carriers;
    trace->carrier_count = draft->carrier_count;
    trace->pushes = draft->pushes;
    trace->push_count = draft->push_count;
    trace->earliest_ms = draft->move.earliest_ms - 1000 * draft->seconds;
}

INLINE Trace draft_trace(const Draft *draft)
{
    Trace trace;
    draft_begin_trace(draft, &trace);
    return trace;
}

/* For one look along a line. */
static inline Trace draft_sight(const Draft *draft)
{
    Trace trace = draft_trace(draft);
    trace.work = SIGHT_WORK;
    trace.split = draft->move.claimed ? SPLIT_LOWER : SPLIT_OWN;
    return trace;
}

static inline void draft_tell(Draft *draft, Event event)
{
    draft->has_event = true;
    draft->event = event;
}

/* The speed of a fall that has dropped that much further. */
static inline double fall_speed_after(const Profile *profile, double speed, double drop)
{
    return lesser(sqrt(greater(speed * speed + 2 * profile->gravity * drop, 0)),
                  greater(profile->settings.fall_speed, speed));
}

/* A drop shorter than 0.1 m is no landing worth telling of. */
static inline bool is_a_landing(const Profile *profile, double impact)
{
    return impact > 0 && impact * impact >= 2 * profile->gravity * 0.1;
}

/* Notes that it has fallen out of the world, if it has. */
void draft_check_abyss(Draft *draft, Vec3 feet);

/* Ends every move: notes where it got to. */
INLINE void draft_arrive(Draft *draft, Vec3 feet, bool grounded)
{
    Movement *move = &draft->move;
    if (grounded) {
        move->air_clock = draft->world->now_ms;
        move->coasting = false;
        move->fall = move->bounce = 0;
    } else {
        draft_check_abyss(draft, feet);
    }
    move->feet = feet;
    move->tuck_mm = 0;
    move->known = KNOWN_NOTHING;
    move->stance = grounded ? STANCE_GROUND : STANCE_AIR;
}

/* For an accepted claim that may have bounced on something which gave it momentum. Gives whether
 * its fall was stopped. That landing is then told of now, since a later one would end the momentum.
 */
bool draft_take_bounce(Draft *draft);
/* Lets the water hold it up, which ends any fall. */
void draft_swim(Draft *draft);
/* Starts its bounds afresh from where it is, as it is moving now. */
void draft_restart_bounds(Draft *draft);
/* Puts it at rest where the game says: at `placed`, or at the feet that stand just there. */
void draft_place(Draft *draft, Vec3 placed, Vec3 feet, Stance stance);
/* Tells of a rule that it broke, which adds to its score unless it could not have known. */
void draft_report(Draft *draft, Event correction, bool is_excused);
/* Raises a place that lies under a heightmap only because another engine splits its cells the other
 * way. */
Vec3 lifted_on_to_land(const Frame *frame, const Profile *profile, Vec3 feet);

#endif
