/* Where everything that a ray can meet was at each recent tick, exactly as the streams had it, and
 * in the world's coordinates. A world owns one only while its `history_ms` is above 0. */
#ifndef FOOTING_WORLD_STATE_TICK_HISTORY_H
#define FOOTING_WORLD_STATE_TICK_HISTORY_H

#include "world/state/looks.h"

#define MAX_HISTORY_MS 10000.0
/* Beyond either, the oldest ticks are forgotten early. */
#define MAX_HISTORY_TICKS 10001
#define MAX_HISTORY_BYTES ((size_t)1 << 30)
/* What goes further than this in a tick, in metres, has jumped, and was nowhere in between. */
#define HISTORY_JUMP 16.0

/* Keeps that much from the next tick on. With 0 it frees what is kept, which can't fail. */
bool world_keep_history(World *world, double ms, Error *error);
double world_history_ms(const World *world);

/* For the end of each tick. Without memory it forgets all, and begins again at the next. */
void tick_history_record(World *world);
/* Fails, saying what is kept, unless that tick is. */
bool tick_history_check(const World *world, double tick, Error *error);

/* It lasts until the next tick. */
typedef struct {
    const Look *look;
    Pose pose;
} PastThing;

/* The rest take a tick that is kept. Between two, a thing is as it was at the earlier, and on its
 * way to its place at the later. False if the slot held nothing. */
bool tick_history_find(const World *world, EntityKind kind, size_t slot, double tick,
                       PastThing *thing);

/* False ends the scan. */
typedef bool PastVisitor(void *context, const PastThing *thing);

/* As broad_phase_cast. */
bool tick_history_cast(const World *world, EntityKind kind, double tick, const BroadPhaseRay *ray,
                       PastVisitor *visit, void *context, long *work);

#endif
