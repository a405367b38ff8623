/* Things that happen in a world. Each is handed to the world's listener at once, and is not kept.
 */
#ifndef FOOTING_WORLD_STATE_EVENT_H
#define FOOTING_WORLD_STATE_EVENT_H

#include <stdint.h>

#include "geometry/vec.h"
#include "protocol/verdict.h"
#include "space/surface.h"

/* Chosen by the caller from 1 to MAX_ID; negative ones are the server's, and 0 means none. */
typedef int64_t Id;
#define MAX_ID 9007199254740991

/* A frame's number above one of its surfaces', which is the low 32 bits. 0 is none. */
typedef uint64_t SurfaceRef;

typedef enum {
    EVENT_SPAWNED,
    EVENT_REMOVED,
    EVENT_TELEPORTED,
    EVENT_LANDED,          /* amount: the impact speed, in m/s */
    EVENT_FELL_OUT,        /* it fell below the world, and stays there until it is teleported */
    EVENT_IMPULSE_APPLIED, /* its client ignored an impulse, so the server moved it */
    EVENT_CORRECTION,      /* amount: by how much it broke the rule */
    EVENT_DISPLACED,       /* it was moved clear of `other`, and its epoch raised */
    EVENT_CONTACT,         /* `other` has begun to stop it */
    EVENT_SENSOR_ENTER,    /* `other` is the sensor */
    EVENT_SENSOR_LEAVE,
    EVENT_ROOM_ENTER, /* `other` is the building or vehicle */
    EVENT_ROOM_LEAVE,
    EVENT_WALKWAY_ENTER,
    EVENT_WALKWAY_LEAVE,
    EVENT_CRUSH,   /* `other` presses on it, and it has nowhere to go */
    EVENT_ARRIVED, /* an elevator of `other`; amount: the stop */
    EVENT_DEPARTED,
    EVENT_REACHED, /* a follower, its goal; `other` is its target, or 0 */
    EVENT_NO_PATH,
    EVENT_TYPE_COUNT
} EventType;

/* These values are in saved histories and recordings. */
typedef enum {
    RULE_TIME,     /* too far for the time in its bank */
    RULE_SPEED,    /* too far for the row's time */
    RULE_WALL,     /* through or into something */
    RULE_FLOOR,    /* under the floor */
    RULE_ENVELOPE, /* into an object or a body */
    RULE_HEIGHT,   /* above the best jump */
    RULE_FALL,     /* down faster than gravity */
    RULE_AIR_TIME, /* in the air for longer than its rows say */

    /* Only vehicles have these. */
    RULE_ACCELERATION,
    RULE_TURN,
    RULE_MEDIUM, /* a boat that has left the water */
    /* Only bodies have this. */
    RULE_IMPULSE, /* behind a push that is enforced */
    RULE_COUNT
} Rule;

/* As events and reports spell it. */
static inline const char *rule_name(Rule rule)
{
    static const char *const names[RULE_COUNT] = {
        [RULE_TIME] = "time",   [RULE_SPEED] = "speed",       [RULE_WALL] = "wall",
        [RULE_FLOOR] = "floor", [RULE_ENVELOPE] = "envelope", [RULE_HEIGHT] = "height",
        [RULE_FALL] = "fall",   [RULE_AIR_TIME] = "air_time", [RULE_ACCELERATION] = "acceleration",
        [RULE_TURN] = "turn",   [RULE_MEDIUM] = "medium",     [RULE_IMPULSE] = "impulse",
    };
    return names[rule];
}

typedef struct {
    EventType type;
    Id id;         /* whom it happened to */
    Vec3 position; /* where that one is now, in the world */
    double amount;
    Id other; /* what it met, or 0 */
    uint32_t surface;

    /* For a room or a walkway. The texts are the level's, or NULL. */
    const char *room, *user;
    WalkwayKind walkway;

    /* For a correction. */
    Rule rule;
    Verdict verdict;
    bool observed, excused; /* an excused one adds nothing to the score */
    int64_t seq;
    Vec3 claimed, from; /* the second is where the row began */
    double seconds;     /* that the row was granted */
    double violation;
} Event;

/* It must not call back into the world. */
typedef void EventListener(void *context, const Event *event);

#endif
