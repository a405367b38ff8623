/* Lets cheaters loose in a level, and fails the test if a body's centre crosses a triangle. */
#ifndef FOOTING_TESTS_HOSTILE_H
#define FOOTING_TESTS_HOSTILE_H

#include "world/world.h"

typedef struct {
    size_t rows, crossings;
    size_t verdicts[VERDICT_COUNT];
} HostileTally;

/* FOOTING_HOSTILE_SEED and FOOTING_HOSTILE_ROWS, or what suits a quick run. */
uint64_t hostile_seed(void);
size_t hostile_rows(void);

/* The same seed gives the same rows. The first few crossings are described in full. */
HostileTally hostile_run(Level *level, uint64_t seed, size_t rows);

#endif
