/* What the players of one match do: they run about the level and now and then jump, by our own
 * walk, so the places that they reach are honest claims. It holds no memory. */
#ifndef FOOTING_BENCH_PLAY_H
#define FOOTING_BENCH_PLAY_H

#include "world/world.h"

#define PLAYERS 100
#define PLAY_ROWS 100
#define PLAY_ROW_MS 50.0

typedef struct {
    Vec3 feet[1 + PLAY_ROWS][PLAYERS]; /* at the start, and after the row with each `seq` */
} Play;

/* Each of them is different. */
bool plays_plan(Play *plays, size_t count, Level *level, Error *error);

#endif
