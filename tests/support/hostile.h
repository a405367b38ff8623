/* Lets cheaters loose in a level, and fails the test if a body's centre crosses a triangle. */
#ifndef FOOTING_TESTS_HOSTILE_H
#define FOOTING_TESTS_HOSTILE_H

#include "world/world.h"

typedef struct {
    size_t rows, crossings;
    size_t verdicts[VERDICT_COUNT];
} HostileTally;

/* The same seed gives the same rows. The first few crossings are described in full. */
HostileTally hostile_run(Level *level, uint64_t seed, size_t rows);

#endif
