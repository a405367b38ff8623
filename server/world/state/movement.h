/* All that says how a body is moving, as one plain value. Judging a row reads it and the world and
 * makes a new one, and only body_commit stores that. Places and velocities are in `frame`. */
#ifndef FOOTING_WORLD_STATE_MOVEMENT_H
#define FOOTING_WORLD_STATE_MOVEMENT_H

#include "world/state/air_bounds.h"
#include "world/state/budget.h"
#include "world/state/views.h"

/* What its last row found out about where it stands, which spares the next one from looking. */
typedef enum {
    KNOWN_NOTHING,
    KNOWN_STEP,     /* it was a plain step, as the next will probably be */
    KNOWN_IDLE,     /* a claim to stay there is clear, and its floor is at the arc's base */
    KNOWN_FOOTHOLD, /* a walk left it there, on `foothold` */
    KNOWN_SIGHTING, /* a claim saw its vehicle at `seen_origin` */
    KNOWN_RIDE,     /* `carrier` has taken it along since it claimed to be at `placed` */
} Known;

/* What a walk that ended on the ground had under it. */
typedef struct {
    double top, floor, centre;
    bool has_heights; /* or else the walk had no need of them */
    bool lasts;   /* the body was whole, and no frame or loose object can have been among them */
    bool is_open; /* nothing stopped it, and only a floor that stays where it is holds it up */
} Foothold;

/* What walls have made of a velocity across: these shares of it, along itself and at right angles.
 * Some engines go on with that, and others have the whole again past the wall's end. */
typedef struct {
    float along, aside;
} Deflection;

/* On the ground, speed beyond `speed` fades within this many seconds. */
#define FADE_SECONDS 1.0
/* A jump that skims over edges looks like landings on the way up, which all come within this. */
#define SKIM_SECONDS 0.5
/* The time that a momentum has left in the rest of such a flight: more than any flight takes. */
#define SKIMMED_SECONDS 1000

/* A velocity across that a vehicle or a slope gave it, in m/s. */
typedef struct {
    float x, z;
    float slack;   /* by how much the true one may differ, in any direction */
    float seconds; /* until it has faded: INFINITY before it lands, and 0 if there is none */
    Deflection deflection;
} Momentum;

/* How its player sees the frames that move. */
typedef struct {
    float delay_ms;   /* how old the poses were that its last row was read against */
    uint32_t vehicle; /* the number of the one that it sees late, or has just left; or 0 */
    /* Local claims don't tell when it left that one. It may yet turn out to be this much sooner
     * or later. */
    uint16_t sooner_ms, later_ms;
    /* Nor do a rider's claims in the world tell where aboard it is. It has been shifted by as far
     * as the vehicle goes in this time. */
    int16_t shifted_ms;
    bool late;   /* its last row saw that one at its own time, and no move has been held against it
                    since */
    bool thrown; /* it is in the flight that took off from that one */
} Sighting;

/* In order of use, since a crowd doesn't fit in the cache: a tick reads only the flags. */
typedef struct {
    uint8_t stance;  /* a Stance */
    uint8_t known;   /* a Known */
    bool claimed;    /* its position came from a claim, so it may overlap by the tolerance */
    bool coasting;   /* its rows are overdue, and the ticks move it */
    bool drifted;    /* the ticks have moved it from `placed` */
    bool dropped;    /* it has fallen from `placed` by the ticks alone, and no row has come yet */
    bool lost;       /* it fell out of the world */
    bool precarious; /* what holds it may go at any tick: a body, water, an object seen late */
    struct Frame *frame;
    Sighting sighting;
    Vec3 feet;
    Vec3 velocity;
    Budget budget;
    Arc arc;
    FallBound fall_bound;
    double air_clock;   /* how far its flight has got on the world's clock, in ms */
    double earliest_ms; /* the oldest state of the world that its player can still be seeing */
    SurfaceRef surface;
    float fall;   /* the speed that its fall has gained, in m/s, whatever its claims show */
    float bounce; /* the speed of a landing between two rows that has yet to be told of, or 0 */
    Momentum momentum;
    float surplus;      /* what is left of the air's speed above `speed`, in m/s */
    uint16_t bounce_ms; /* how long that landing has waited */
    uint16_t tuck_mm;   /* by which a crouch has just drawn its feet up, perhaps after a bounce */
    union {
        Foothold foothold; /* for as long as `known` says so */
        Vec3 seen_origin;  /* likewise */
        struct {
            Vec3 placed; /* where a row or the game last left it, while the ticks move it */
            union {
                double placed_ms; /* when the game put it there */
                Id carrier;
            };
        };
    };
} Movement;

/* What a row's time comes to. It is spent whatever the verdict. */
typedef struct {
    double granted_ms, seconds;  /* what the bank had of it */
    double bank_ms, earliest_ms; /* afterwards */
} RowTime;

INLINE void movement_spend_time(Movement *move, const RowTime *time, double now_ms)
{
    move->budget.bank_ms = time->bank_ms;
    move->budget.filled_ms = now_ms;
    move->earliest_ms = time->earliest_ms;
    move->coasting = false;
    /* Time spent standing isn't owed to the air, however long ago the last row was. */
    move->air_clock = move->stance == STANCE_AIR
                          ? lesser(move->air_clock + time->granted_ms * CLOCK_DRIFT, now_ms)
                          : now_ms;
}

static inline Vec2 momentum_velocity(const Momentum *momentum)
{
    return vec2(momentum->x, momentum->z);
}

static inline bool momentum_is_skimming(const Momentum *momentum)
{
    return momentum->seconds > FADE_SECONDS && momentum->seconds <= FADE_SECONDS + SKIM_SECONDS;
}

static inline bool momentum_is_fading(const Momentum *momentum)
{
    return momentum->seconds <= FADE_SECONDS;
}

static inline Vec2 deflected(Vec2 velocity, Deflection by)
{
    return vec2_add(vec2_scale(velocity, by.along),
                    vec2_scale(vec2(-velocity.z, velocity.x), by.aside));
}

static inline bool sighting_is_unsure(const Sighting *sighting)
{
    return sighting->sooner_ms > 0 || sighting->later_ms > 0;
}

/* Moves it with the bounds of its flight, as a change of coordinates does. */
static inline void movement_shift(Movement *move, Vec3 feet)
{
    move->arc.base += feet.y - move->feet.y;
    move->arc.cap += feet.y - move->feet.y;
    move->feet = feet;
    move->known = KNOWN_NOTHING;
    move->drifted = move->dropped = false;
}

/* The object that it rides, or 0; and where its player last had it. */
static inline Id movement_carrier(const Movement *move)
{
    return move->known == KNOWN_RIDE ? move->carrier : 0;
}

static inline Vec3 movement_claim(const Movement *move)
{
    return move->known == KNOWN_RIDE ? move->placed : move->feet;
}

static inline void movement_ride(Movement *move, Id carrier, Vec3 claim)
{
    move->known = KNOWN_RIDE;
    move->drifted = move->dropped = false;
    move->placed = claim;
    move->carrier = carrier;
}

/* What the claims owe to a push that is enforced. Times are in seconds. */
typedef struct {
    Vec3 velocity;
    double seconds, elapsed; /* for which it counts, or 0 if it doesn't; and has */
    double doubt;            /* how much sooner than is counted its player may have felt it */
    double given_ms;
    double lead;        /* metres across beyond the least that will do */
    double rise, risen; /* the upward speed at its start, and the metres since */
    double aloft;       /* the most time for which that flight can have lasted */
    bool has_begun, is_free_across;
} Debt;

#define MAX_PUSHES 8

/* A push with no duration doesn't end in the air, and a landing cuts its time short. */
typedef enum {
    PUSH_TIMED,
    PUSH_UNFLOWN,
    PUSH_FLOWN,
    PUSH_LANDED
} PushPhase;

/* The pushes that the game gave a body, such as knock-backs. They widen what the body may claim,
 * and the server applies them if the client doesn't. */
typedef struct {
    Vec3 velocity;   /* of the pushes that the client has yet to show */
    double lift;     /* m/s upward that one jump may add, until it is used */
    double slam;     /* m/s downward that its fall has yet to show */
    double progress; /* metres that claims have gone along it */
    double due_ms;   /* when the server stops waiting for the client */
    int64_t from_seq;
    bool shown, over;

    /* Of the newest. */
    bool flown;
    double seconds; /* its duration, or 0 for until it lands */
    double elapsed; /* since the client began to show it */
    double grace;   /* until so much has elapsed, a landing doesn't end it */
    Debt debt;

    /* Of each, with the newest last. The others only run out: in so many seconds of rows, and for a
     * claim not while its player can be seeing the world of before that time. */
    int count;
    double left[MAX_PUSHES], until_ms[MAX_PUSHES];
    uint8_t phases[MAX_PUSHES]; /* each a PushPhase */
    Deflection deflections[MAX_PUSHES];
    /* The velocities of which claims may add any part to their own. The long array is last, since
     * GCC 12 misplaces the padding after one, which a test asks for. */
    double up[MAX_PUSHES];
    Vec2 across[MAX_PUSHES];
} Impulse;

#endif
