/* Things that happen in a world. Each is handed to the world's listener at once, and is not kept.
 */
#ifndef FOOTING_WORLD_EVENT_H
#define FOOTING_WORLD_EVENT_H

#include <stdint.h>

#include "geometry/vec.h"

/* Chosen by the caller from 1 to MAX_ID; negative ones are the server's, and 0 means none. */
typedef int64_t Id;
#define MAX_ID 9007199254740991

typedef enum {
    EVENT_SPAWNED,
    EVENT_REMOVED,
    EVENT_TELEPORTED,
    EVENT_LANDED,          /* amount: the impact speed, in m/s */
    EVENT_FELL_OUT,        /* it fell below the world, and stays there until it is teleported */
    EVENT_IMPULSE_APPLIED, /* its client ignored an impulse, so the server moved it */
    EVENT_TYPE_COUNT
} EventType;

typedef struct {
    EventType type;
    Id id;         /* whom it happened to */
    Vec3 position; /* where that one is now, in the world */
    double amount;
} Event;

/* It must not call back into the world. */
typedef void EventListener(void *context, const Event *event);

#endif
