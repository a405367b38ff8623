/* A small seeded generator (SplitMix64), for bots, tests and benchmarks. Not for secrets. */
#ifndef FOOTING_BASE_RANDOM_H
#define FOOTING_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline double random_between(Random *random, double low, double high)
{
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}

static inline uint64_t random_below(Random *random, uint64_t count)
{
    return random_bits(random) % count;
}

#endif
