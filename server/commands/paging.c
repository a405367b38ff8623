#include "commands/paging.h"

void id_page_offer(IdPage *page, Id id)
{
    if (!id_page_wants(page, id))
        return;
    page->failed |= !ARRAY_PUSH(&page->ids, id);
    if (page->ids.count <= 2 * page->limit)
        return;
    /* One beyond the limit stays, to show that there are more. */
    ids_sort(&page->ids);
    page->ids.count = page->limit + 1;
    page->before = page->ids.items[page->limit];
}

size_t id_page_settle(IdPage *page)
{
    ids_sort(&page->ids);
    return page->ids.count < page->limit ? page->ids.count : page->limit;
}

bool id_page_end(IdPage *page, size_t shown, Map *result, Error *error)
{
    map_flag(result, "more", shown < page->ids.count);
    free(page->ids.items);
    return !page->failed || FAIL_MEMORY(error);
}
