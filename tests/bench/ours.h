/* Footing's side of the benchmark: its two movers, and the course that its walk lays out. */
#ifndef FOOTING_BENCH_OURS_H
#define FOOTING_BENCH_OURS_H

#include "tests/bench/mover.h"
#include "world/world.h"

/* The default body, passing through other bodies as the peers' walkers do. */
static inline BodySettings walker_settings(void)
{
    BodySettings settings = settings_default();
    settings.mask = 0;
    return settings;
}

Mover claim_mover(Level *level);
Mover walk_mover(Level *level);
/* The share of all its rows so far that got VERDICT_ACCEPTED. */
double ours_accepted(const Mover *mover);

/* Lays out walks that start on Detour's navmesh too, and stay in the world. */
bool course_plan(Course *course, Level *level, const Mover *detour, Error *error);

#endif
