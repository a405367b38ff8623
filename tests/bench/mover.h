/* One contender in a race: something that takes walkers through a course, a row at a time. Only
 * `step` is timed. `destroy` frees `self`, which is NULL if the mover couldn't be made. */
#ifndef FOOTING_BENCH_MOVER_H
#define FOOTING_BENCH_MOVER_H

#include "tests/bench/course.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *key, *title;
    size_t walkers; /* how many it takes in one round */
    void *self;
    /* Puts its walkers at the starts of the course's, from `first` on. */
    bool (*start)(void *self, const Course *course, size_t first);
    /* Optional: turns the strides of its walkers into its own input. */
    void (*prepare)(void *self, const Stride *strides);
    void (*step)(void *self, const Stride *strides);
    Vec3 (*feet)(const void *self, size_t walker);
    void (*destroy)(void *self);
} Mover;

Mover detour_mover(const Venue *venue);
/* Whether the navmesh reaches a place. */
bool detour_covers(const void *self, Vec3 feet);
/* On the level floor that fills the venue's bounds. */
Mover detour_crowd_mover(const Venue *venue, size_t walkers);
Mover bullet_mover(const Venue *venue);

#ifdef __cplusplus
}
#endif

#endif
