/* Holds one body to the bounds of docs/validation.md and docs/moves.md. It sees only the scene and
 * what a game server is told, and shares no rule with Footing. Wherever a body may have touched
 * something, it takes it that it did, so a breach is a cheat. An oracle is a plain value. */
#ifndef FOOTING_ADVERSARY_ORACLE_H
#define FOOTING_ADVERSARY_ORACLE_H

#include "tests/adversary/contact.h"
#include "tests/adversary/subject.h"

/* Speed is measured along each of these, so that what helps one way excuses no other. */
#define HEADINGS 8
/* Of the impulses before its last, this many may still count. */
#define MAX_EARLIER 7

typedef enum {
    BOUND_WALL,    /* through something solid, or in a sealed room */
    BOUND_DEPTH,   /* further into a wall or a floor than the tolerance */
    BOUND_SPEED,   /* further across than its time allows */
    BOUND_HEIGHT,  /* above all that its last firm floor gives; a flyer has no bound from here on */
    BOUND_FLIGHT,  /* above the arc of its last jump: it hovers or glides */
    BOUND_FALL,    /* down faster than gravity */
    BOUND_LANDING, /* `landed` events tell of too little of a fall */
    BOUND_IMPULSE, /* it shows too little of a push that is enforced */
    BOUND_COUNT
} Bound;

typedef struct {
    const char *name;
    double gross; /* metres beyond it, from which a greater breach tells nothing more */
} BoundKind;

extern const BoundKind BOUNDS[BOUND_COUNT];

/* What has happened to a body, in a row or a tick. */
typedef struct {
    Report report;
    Tidings tidings;
    double now;    /* the world's clock, in seconds */
    double dt;     /* of a row that counted, or else 0 */
    bool accepted; /* it is where a claim put it */
    bool is_row;   /* that counted */
    bool is_local; /* it named a parent */
} Observation;

/* How high it can be. */
typedef struct {
    double firm;      /* the highest floor that it may have left since it last stood */
    double highest;   /* that it has been since then */
    double top;       /* the apex of its last possible jump */
    double age;       /* the least time in its rows since that began */
    double began;     /* and when, on the world's clock */
    size_t carrier;   /* a moving part that may have carried or thrown it, or 0 */
    double carrier_y; /* how high that was then */
    double carried;   /* and how much it may have added */
    double blown;     /* and how much the wind may have */
    double thrown;    /* the upward speed of the strongest pad that it may have touched */
    bool deflected;   /* a wall may have turned its run upward */
    bool on_ladder;   /* it may have held one or swum, and climbed as far as `rung` */
    double rung;
} Ascent;

/* What a platform, a pad or a flow may add, in m/s. */
typedef struct {
    double help[HEADINGS];
    double shift;   /* metres by which seeing a platform late can move it, or 0 */
    bool landed;    /* on something else */
    double skimmed; /* seconds of rows on something else, before that */
    double faded;   /* seconds of rows since then */
} Boost;

/* An enforced push: so many metres along it are owed by that time on the world's clock. */
typedef struct {
    Vec2 way;
    double owed, due;
    double stretch, best; /* how far it has just gone that way, and the most that that has been */
} Knock;

/* How far it has gone. */
typedef struct {
    double debt[HEADINGS];     /* metres beyond its own speed */
    double help[HEADINGS];     /* m/s that a carrier, an impulse or a slope may add */
    double spent[HEADINGS];    /* seconds of that help that it is ahead of the clock */
    double spent_at[HEADINGS]; /* the most help that it had in that time */
    double grounded;           /* seconds of rows since it was last in the air */
    double submerged;          /* and for which it has been in deep water */
    double risen, sunk;        /* metres there beyond its own speed */
    Boost boosts[MAX_PARTS];
    Knock knock;
} Travel;

/* How it has come down since it last stood, or touched something that may have slowed it. */
typedef struct {
    double peak, landed;
    double from, seconds, run; /* `from` is -INFINITY where its speed is not known */
} Descent;

typedef struct {
    bool active, flown;
    Vec3 velocity;
    double due;   /* on the world's clock, when it has begun at the latest */
    double stood; /* seconds of rows since then */
} Push;

typedef struct {
    Report last;
    double now, bank;
    double sink;         /* the speed at which it may be falling */
    bool grounded;       /* it may be on something firm other than a body */
    double held;         /* when anything but a body in the air may last have held it */
    size_t vehicle;      /* the last vehicle or platform that it may have ridden, or 0 */
    unsigned over;       /* a bit for each one-way floor that its feet have got above */
    double riding_until; /* on the world's clock, it may still go on from where it last claimed */
    bool was_local;      /* its last row named a parent */
    Vec3 claimed;
    double claimed_at;
    Ascent ascent;
    Travel travel;
    Descent descent;
    Push push, earlier[MAX_EARLIER];
    double excess[BOUND_COUNT]; /* in metres, at the last observation; above 0 is a breach */
} Oracle;

void oracle_begin(Oracle *oracle, const View *view, Report report);
/* Whether it can keep count of one more. */
bool oracle_takes_impulse(const Oracle *oracle, const Scene *scene);
void oracle_note_impulse(Oracle *oracle, const View *view, Vec3 velocity);
/* Where it is, as a part that others may touch. */
Station oracle_station(const Oracle *oracle, const Limits *limits);
void oracle_observe(Oracle *oracle, const View *view, const Observation *seen);

#endif
