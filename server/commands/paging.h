/* One page of a list in order of id, picked in a single pass from ids that come in any order. It
 * holds at most twice its limit, and id_page_end frees them. */
#ifndef FOOTING_COMMANDS_PAGING_H
#define FOOTING_COMMANDS_PAGING_H

#include "wire/ids.h"
#include "wire/writer.h"

typedef struct {
    Id after, before; /* only those between the two can be on it */
    size_t limit;
    Ids ids;
    bool failed; /* for want of memory */
} IdPage;

static inline IdPage id_page_after(Id after, size_t limit)
{
    return (IdPage){.after = after, .before = INT64_MAX, .limit = limit};
}

static inline bool id_page_wants(const IdPage *page, Id id)
{
    return id > page->after && id < page->before;
}

void id_page_offer(IdPage *page, Id id);
/* Puts `ids` in order, and says how many of them the page may show. */
size_t id_page_settle(IdPage *page);
/* Writes `more`, which is true if any follow those that were shown. False if memory ran out. */
bool id_page_end(IdPage *page, size_t shown, Map *result, Error *error);

#endif
