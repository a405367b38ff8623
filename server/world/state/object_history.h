/* Where objects have just been. A player sees the world late, so what has gone or moved on still
 * supports it, or throws it, for a while. A zeroed history is empty. */
#ifndef FOOTING_WORLD_STATE_OBJECT_HISTORY_H
#define FOOTING_WORLD_STATE_OBJECT_HISTORY_H

#include "geometry/shape.h"
#include "world/state/broad_phase.h"

/* Beyond this many, the oldest is forgotten early. */
#define MAX_PAST_OBJECTS 32768

typedef struct {
    Envelope envelope; /* borrowed from the object, or from the entry that later takes it over */
    bool owns_envelope, is_solid;
    uint8_t medium; /* a Medium */
    uint16_t group, mask;
    uint32_t next; /* the slot, counted from 1, of the next newer or free one */
    Pose pose;
    Box bounds;
    double until_ms;
    int64_t id;
    Vec3 launch, flow;
} PastObject;

static inline bool past_has_effect(const PastObject *past)
{
    return past->medium || vec3_length(past->launch) + vec3_length(past->flow) > 0;
}

typedef struct {
    ARRAY(PastObject) entries;
    BroadPhase near;
    uint32_t oldest, newest, free; /* slots, counted from 1 */
    size_t effect_count;           /* of the entries that have one */
} ObjectHistory;

/* Forgets what ended before that time, and makes room for more, so that adding allocates nothing.
 */
void object_history_tend(ObjectHistory *history, double before_ms);
/* It never fails: without room, the oldest goes, or else this one does. */
void object_history_add(ObjectHistory *history, uint32_t frame, PastObject past);
void object_history_free(ObjectHistory *history);

#endif
