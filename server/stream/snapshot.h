/* Where everything in a world was at the last tick, for all subscriptions to share. A zeroed one is
 * empty; its owner calls snapshot_free. */
#ifndef FOOTING_STREAM_SNAPSHOT_H
#define FOOTING_STREAM_SNAPSHOT_H

#include "geometry/axes.h"
#include "stream/interest_grid.h"
#include "world/world.h"

/* What one of the world's slots holds. There is one for each body, so it is kept small. */
typedef struct {
    Id id;              /* 0 for a free slot */
    double position[3]; /* in the wire's axes, since it is sent far more often than set */
    uint32_t changed;   /* the low bits of the tick at which its placement last did */
    uint32_t whole;     /* counts from 1 in `wholes`; 0 if it never had a parent or a rotation */
} Entry;

/* Something that left its slot. */
typedef struct {
    uint32_t number;
    Id id;
} Departure;

/* An entry's number is its place in `entries`. */
typedef struct {
    Axes axes; /* the wire's */
    ARRAY(Entry) entries;
    ARRAY(Placement) wholes;
    Numbers numbers[ENTITY_KIND_COUNT]; /* by slot */
    size_t population;                  /* entries in use */
    uint64_t tick, changed;             /* the last, and the last at which anything did */
    ARRAY(Departure) departures;        /* at the last tick, in order of number */
    InterestGrid grid;
} Snapshot;

/* Whether its entries are too many to stay in the cache while subscribers are served. */
static inline bool snapshot_is_large(const Snapshot *snapshot)
{
    return snapshot->entries.count > 4096;
}

void snapshot_free(Snapshot *snapshot);
/* Brings `grid` up to date only if `by_place`. False when memory runs out. */
bool snapshot_take(Snapshot *snapshot, const World *world, Axes axes, bool by_place);
/* Lets each id keep its entry in a world where it has another slot. False when memory runs out. */
bool snapshot_renumber(Snapshot *snapshot, const World *world);
/* The id that left that entry at the last tick. There must be one. */
Id snapshot_departed(const Snapshot *snapshot, uint32_t number);

#endif
