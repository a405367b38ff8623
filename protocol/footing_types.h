/* The values that the C client and libfooting share, so that a game can give both the same rows.
 * Vectors are in the wire's axes. */
#ifndef FOOTING_TYPES_H
#define FOOTING_TYPES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FOOTING_OK = 0,

    FOOTING_TIMED_OUT = 1,    /* the call may still take effect; the connection goes on */
    FOOTING_DISCONNECTED = 2, /* never connected, or no longer */
    FOOTING_BAD_REPLY = 3,    /* what came back is not Footing's protocol */
    FOOTING_NO_MEMORY = 4,
    FOOTING_MISUSE = 5,     /* a malformed address, or a wait within a callback */
    FOOTING_BACKLOGGED = 6, /* too much is unsent or unanswered: poll, then try again */

    /* The call was refused, and changed nothing. */
    FOOTING_REFUSED = 100, /* with a code that has no name here */
    FOOTING_INVALID = 101,
    FOOTING_NOT_FOUND = 102,
    FOOTING_EXISTS = 103,
    FOOTING_BLOCKED = 104,
    FOOTING_LIMIT = 105,
    FOOTING_UNKNOWN_METHOD = 106,
    FOOTING_BAD_MESSAGE = 107,
    FOOTING_SYSTEM = 108,
    FOOTING_UNAUTHORIZED = 109,
    FOOTING_MOVED = 110,
    FOOTING_UNAVAILABLE = 111, /* no node of the cluster served the world in time */

    FOOTING_UNKNOWN_OUTCOME = 112, /* a node lost etcd, and the change may or may not be kept */
} FootingStatus;

typedef struct {
    double position[3], velocity[3];
    int64_t parent;  /* 0 if it rides nothing */
    double local[3]; /* on the parent */
    int64_t epoch, seq;
    const char *state;       /* "ground", "air", "walkway" or "swim" */
    const char *room, *user; /* or NULL */
} FootingBody;

/* The values of libfooting's setting "engine". The daemon takes their names, in lower case. */
typedef enum {
    FOOTING_ENGINE_NONE = 0,
    FOOTING_ENGINE_JOLT = 1,
    FOOTING_ENGINE_RAPIER = 2,
    FOOTING_ENGINE_PHYSX = 3,
    FOOTING_ENGINE_UNITY = FOOTING_ENGINE_PHYSX,
    FOOTING_ENGINE_GODOT = 4,
    FOOTING_ENGINE_THREE = 5,
    FOOTING_ENGINE_HAVOK = 6,
    FOOTING_ENGINE_QUAKE = 7,
} FootingEngine;

typedef enum {
    FOOTING_VERDICT_ACCEPTED = 0,
    FOOTING_VERDICT_WALL = 1,
    FOOTING_VERDICT_ENVELOPE = 2,
    FOOTING_VERDICT_TOO_FAST = 3,
    FOOTING_VERDICT_TOO_HIGH = 4,
    FOOTING_VERDICT_STALE = 5,
    FOOTING_VERDICT_INVALID = 6,
    FOOTING_VERDICT_NO_BODY = 7,
} FootingVerdict;

typedef struct {
    int64_t id, seq, epoch;
    double dt_ms;
    double vector[3]; /* the claimed position, or the velocity to walk at */
    int64_t parent;   /* what the vector is local to, or 0 */
} FootingRow;

/* What the protocol leaves nil is zero. */
typedef struct {
    int64_t id, seq;
    FootingVerdict verdict;
    bool has_velocity;
    double position[3]; /* where the body really is */
    int64_t epoch, parent;
    double local[3], velocity[3];
} FootingResult;

/* Where a driver claims that its vehicle is. */
typedef struct {
    int64_t id, seq, epoch;
    double dt_ms;
    double position[3], rotation[4]; /* xyzw */
} FootingDriveRow;

typedef struct {
    FootingResult row;
    double rotation[4];
} FootingDriveResult;

#endif
