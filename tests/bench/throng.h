/* Many bodies that walk in circles on a plane, in a daemon of their own. Its owner
 * calls throng_close, whether or not it opened. */
#ifndef FOOTING_BENCH_THRONG_H
#define FOOTING_BENCH_THRONG_H

#include "tests/bench/line.h"
#include "tests/bench/served.h"

#define THRONG_ROW_MS 50.0
#define THRONG_LAP_ROWS 256

typedef struct {
    Served served;
    Line line;
    size_t spawned;
    Vec3 *starts; /* by id, from 1 */
    Vec3 lap[THRONG_LAP_ROWS];
} Throng;

/* Lays out places for `most` bodies with `area` m² each, and spawns none. Counts are multiples of
 * ROWS_PER_CALL. */
bool throng_open(Throng *throng, size_t most, double area, const char *clock, Error *error);
void throng_close(Throng *throng);
/* Spawns bodies until there are that many. */
bool throng_grow(Throng *throng, size_t count, Error *error);
/* Queues one call on the line: the row `seq` of each body from the index `first` on. */
void throng_move(Throng *throng, size_t first, int64_t seq);

#endif
