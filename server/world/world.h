/* A world: frames, bodies and a clock on a shared level. It does no I/O and reads no clock, so the
 * same calls give the same bits. A call that fails changes nothing. Coordinates are Footing's own,
 * with Y up; the level's `wire_axes` lead to the game's. */
#ifndef FOOTING_WORLD_WORLD_H
#define FOOTING_WORLD_WORLD_H

#include "base/pacer.h"
#include "space/level.h"
#include "world/body/calls.h"
#include "world/move/reconcile.h"
#include "world/state/row_rules.h"

/* Holds the level until world_free. NULL without memory. */
World *world_create(Level *level);
/* The same, with its pacer from the start, since a level may bring many things. */
World *world_create_paced(Level *level, Pacer *pacer);
void world_free(World *world);
Level *world_level(const World *world);
/* Why the level's prop with this number could not be put in the world, or NULL if it could. */
const char *world_prop_fault(const World *world, size_t prop);
void world_listen(World *world, EventListener *listener, void *context);
/* Long calls then pause with it. Nothing may touch the world while one is paused. */
void world_set_pacer(World *world, Pacer *pacer);

/* In observe mode every body's faults are reported, and none is corrected. */
void world_set_observe(World *world, bool observe);
bool world_observes(const World *world);

/* Tells the world the time since it began. An earlier time than the last is ignored. */
void world_set_clock(World *world, double now_ms);
double world_clock(const World *world);
/* If the last tick is more than `usual_ms` ago, the daemon itself was held up since then. For a
 * while, rows may be that much later than their banks allow. Calling it again changes nothing, so
 * a replay needs only the times of the calls that were recorded. */
void world_excuse(World *world, double usual_ms);
/* Counts a tick, and moves on whatever has waited too long for a row. */
void world_tick(World *world);
uint64_t world_ticks(const World *world);
/* For a new world that takes the place of one which had got this far. */
void world_resume_time(World *world, uint64_t ticks, double now_ms);

/* Rows to hand over at once where they are converted: few enough for the first-level cache. */
#define ROW_CHUNK 64

/* Each takes the rows in order, fills one result for each, and allocates nothing. */
void world_move(World *world, const Row *rows, size_t count, RowResult *results);
void world_walk(World *world, const Row *rows, size_t count, RowResult *results);
/* A row of `walk` that the server makes up, in the body's own frame. It takes time from the bank,
 * and leaves `seq` as it is. The body must exist. */
Verdict world_steer(World *world, Id id, Vec3 velocity, double seconds);

#endif
