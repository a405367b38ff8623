/* What a subscriber has yet to be told of positions: the difference between what it takes to be in
 * range and what is. Subscriptions use one in turn. A zeroed one is empty; its owner calls
 * delta_free. */
#ifndef FOOTING_STREAM_DELTA_H
#define FOOTING_STREAM_DELTA_H

#include "stream/snapshot.h"
#include "wire/ids.h"

typedef struct {
    Id around; /* 0 for the whole world */
    double radius;
    Vec3 centre;   /* where `around` was last seen */
    bool orphaned; /* `around` is no more, so nothing is in range */
    bool visible;  /* the bodies that are hidden from `around` are out of range */
} Range;

/* What a subscriber takes to be in range. Its owner frees the lists. */
typedef struct {
    Numbers members; /* entries of the snapshot */
    Ids departed;    /* and those that have left their entries since it was told */
    Numbers hidden;  /* the entries in its sphere that it must not hear of at this tick */
    uint64_t told;   /* the tick up to which it knows positions, or 0 */
} KnownSet;

typedef struct {
    Numbers rows;         /* the entries whose rows are due */
    size_t entered_count; /* that many of the last of them came into range */
    Ids gone;
    Numbers near;
    ARRAY(uint8_t)
    marks; /* of each entry: `mark`, if it is a member of the known set in hand, or hidden */
    uint8_t mark;
    ARRAY(bool) departed; /* whether something left each entry at this tick */
} Delta;

void delta_free(Delta *delta);
void delta_clear(Delta *delta);

static inline Id delta_entered(const Delta *delta, const Snapshot *snapshot, size_t index)
{
    uint32_t number = delta->rows.items[delta->rows.count - delta->entered_count + index];
    return snapshot->entries.items[number].id;
}

static inline bool range_holds(const Range *range, Vec3 position)
{
    Vec3 apart = vec3_sub(position, range->centre);
    return vec3_dot(apart, apart) <= range->radius * range->radius;
}

/* Each of these is false when memory runs out. The first comes once after each snapshot. */
bool delta_begin(Delta *delta, const Snapshot *snapshot);
/* Every known set needs this at every tick, also if its subscriber skips that. */
bool delta_note_departures(const Delta *delta, const Snapshot *snapshot, KnownSet *known);
/* Fills an empty one, and makes those in range the known set's members. */
bool delta_gather(Delta *delta, const Snapshot *snapshot, Range range, KnownSet *known);

#endif
