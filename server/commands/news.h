/* What a subscriber has yet to be told of positions: the difference between what it takes to be in
 * range and what is. Subscriptions use one in turn. A zeroed one is empty; its owner calls
 * news_free. */
#ifndef FOOTING_COMMANDS_NEWS_H
#define FOOTING_COMMANDS_NEWS_H

#include "commands/ids.h"
#include "commands/snapshot.h"

typedef struct {
    Id id;
    uint32_t entry; /* its number in the snapshot */
} Member;

typedef ARRAY(Member) Members;

typedef struct {
    ARRAY(char) rows; /* packed, one after another */
    size_t row_count;
    Ids entered, gone;
    ARRAY(uint64_t) marks; /* a bit for each entry's number, all clear between uses */
} News;

void news_free(News *news);
void news_clear(News *news);

/* Fills an empty one for a peer that knew `members` as of the tick `told`, so that skipped ticks
 * need no other care. Those in range become the members. False when memory runs out. */
bool news_gather(News *news, const Snapshot *snapshot, const Numbers *in_range, uint64_t told,
                 Members *members);

#endif
