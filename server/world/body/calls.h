/* What a game does to a body, apart from sending its rows. A call that fails changes nothing. */
#ifndef FOOTING_WORLD_BODY_CALLS_H
#define FOOTING_WORLD_BODY_CALLS_H

#include "world/state/views.h"

/* With a parent, `position` is local to it. A `from_seq` of 0 means now. */
bool body_spawn(World *world, Id id, Vec3 position, Id parent, const BodySettings *settings,
                Error *error);
bool body_get(const World *world, Id id, BodyView *view, Error *error);
bool body_set(World *world, Id id, const BodySettings *settings, Anchor anchor, int64_t from_seq,
              Error *error);
bool body_teleport(World *world, Id id, Vec3 position, Id parent, Error *error);
typedef struct {
    Vec3 velocity;
    int64_t from_seq;
    double duration_ms; /* 0 for until it lands */
    bool enforce;       /* its claims must follow it */
} ImpulseSpec;

bool body_impulse(World *world, Id id, const ImpulseSpec *spec, Error *error);
/* For a body that is back after a restart. Its client may have got further than what was saved, so
 * its first row may have any epoch from this one on, and any `seq`. */
bool body_resume(World *world, Id id, int64_t epoch, Error *error);
bool body_remove(World *world, Id id, Error *error);

#endif
