/* Settings that wait for the row with which a body's client starts to use them. */
#ifndef FOOTING_WORLD_BODY_PENDING_SETTINGS_H
#define FOOTING_WORLD_BODY_PENDING_SETTINGS_H

#include "world/state/types.h"

/* Takes on those that are due at the row numbered `seq`. */
void body_take_changes(World *world, Body *body, int64_t seq);
/* Frees what the body owns, and its slot. */
void body_release(Body *body);

#endif
