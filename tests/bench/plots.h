/* A level for building on: a heightmap of ripples 1 m apart, a zone from 9 to 249 m along x and z,
 * and one model, a hut of 8 by 6 m. */
#ifndef FOOTING_BENCH_PLOTS_H
#define FOOTING_BENCH_PLOTS_H

#include "space/level.h"

/* With that many samples a side, which is more than 250. The caller releases it. */
Level *plots_make(unsigned long side, Error *error);
/* The same with hills, 2 m high and about 20 m apart, in place of the ripples. */
Level *plots_on_hills(unsigned long side, Error *error);

#endif
