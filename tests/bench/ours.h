/* Footing's side of the benchmark: its two movers, and the course that its walk lays out. */
#ifndef FOOTING_BENCH_OURS_H
#define FOOTING_BENCH_OURS_H

#include <cjson/cJSON.h>

#include "base/random.h"
#include "tests/bench/mover.h"
#include "world/world.h"

/* Below this, the time is that of corrections rather than of honest play. */
#define LEAST_ACCEPTED 0.999

/* The default body, passing through other bodies as the peers' walkers do. */
static inline BodySettings walker_settings(void)
{
    BodySettings settings = settings_default();
    settings.mask = 0;
    return settings;
}

Mover claim_mover(Level *level, const BodySettings *settings, size_t walkers);
Mover walk_mover(Level *level, const BodySettings *settings, size_t walkers);
/* Gives each walker settings of its own, which it borrows. */
void ours_vary(Mover *mover, const BodySettings *each);
/* The shares of its last round's rows that were plain steps, and that needed no full search. */
void ours_shares(const Mover *mover, double *steps, double *fast);
/* Reports the share of its rows so far that were accepted, and fails if that is too low. */
bool ours_were_accepted(const Mover *mover, cJSON *json, Error *error);
bool claims_were_accepted(double accepted, cJSON *json, Error *error);

/* The level and the walkers' body. It borrows the triangles. */
Venue venue_of(const Level *level);
/* Full speed, on any heading. */
Vec2 any_velocity(Random *random);

/* A zeroed one has walkers anywhere on the ground, which keep straight and press on walls. */
typedef struct {
    bool steers, jumps;
    const Mover *detour; /* they start on its navmesh too */
    Id building;         /* they start in it, and stay in it */
} Manner;

/* Lays out walks that stay in the world. */
bool course_plan(Course *course, Level *level, Manner manner, Error *error);
/* The straight course that starts on Detour's navmesh, for the caller to free; or NULL. */
Course *course_on(Level *level, Error *error);

#endif
