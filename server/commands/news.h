/* What a subscriber has yet to be told of positions: the difference between what it takes to be in
 * range and what is. Subscriptions use one in turn. A zeroed one is empty; its owner calls
 * news_free. */
#ifndef FOOTING_COMMANDS_NEWS_H
#define FOOTING_COMMANDS_NEWS_H

#include "commands/ids.h"
#include "commands/snapshot.h"

typedef struct {
    Id around; /* 0 for the whole world */
    double radius;
    Vec3 centre;   /* where `around` was last seen */
    bool orphaned; /* `around` is no more, so nothing is in range */
} Range;

/* What a subscriber takes to be in range. Its owner frees both lists. */
typedef struct {
    Numbers members; /* entries of the snapshot */
    Ids departed;    /* and those that have left their entries since it was told */
    uint64_t told;   /* the tick up to which it knows positions, or 0 */
} Picture;

typedef struct {
    Numbers rows;         /* the entries whose rows are due */
    size_t entered_count; /* that many of the last of them came into range */
    Ids gone;
    Numbers near;
    ARRAY(uint8_t) marks; /* of each entry: `mark`, if it is a member of the picture in hand */
    uint8_t mark;
    ARRAY(bool) departed; /* whether something left each entry at this tick */
} News;

void news_free(News *news);
void news_clear(News *news);

static inline Id news_entered(const News *news, const Snapshot *snapshot, size_t index)
{
    uint32_t number = news->rows.items[news->rows.count - news->entered_count + index];
    return snapshot->entries.items[number].id;
}

static inline bool range_holds(const Range *range, Vec3 position)
{
    Vec3 apart = vec3_sub(position, range->centre);
    return vec3_dot(apart, apart) <= range->radius * range->radius;
}

/* Each of these is false when memory runs out. The first comes once after each snapshot. */
bool news_begin(News *news, const Snapshot *snapshot);
/* Every picture needs this at every tick, also if its subscriber skips that. */
bool news_note_departures(const News *news, const Snapshot *snapshot, Picture *picture);
/* Fills an empty one, and makes those in range the picture's members. */
bool news_gather(News *news, const Snapshot *snapshot, Range range, Picture *picture);

#endif
