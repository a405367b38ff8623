#include <criterion/criterion.h>

#include "base/random.h"
#include "commands/paging.h"

#define MOST_IDS 200

Test(id_page, it_holds_the_least_ids_after_its_start_in_whatever_order_they_come)
{
    Random dice = {1};
    Writer writer = {0};
    for (int round = 0; round < 2000; round++) {
        size_t count = random_below(&dice, MOST_IDS), limit = 1 + random_below(&dice, 60);
        Id ids[MOST_IDS] = {0}, after = (Id)random_below(&dice, count + 1);
        for (size_t i = 0; i < count; i++) {
            size_t other = random_below(&dice, i + 1);
            ids[i] = ids[other];
            ids[other] = (Id)i + 1;
        }
        IdPage page = id_page_after(after, limit);
        for (size_t i = 0; i < count; i++)
            id_page_offer(&page, ids[i]);

        size_t left = count - (size_t)after, shown = id_page_settle(&page);
        bool right =
            shown == (left < limit ? left : limit) && (shown < page.ids.count) == (left > limit);
        for (size_t i = 0; i < shown; i++)
            right &= page.ids.items[i] == after + 1 + (Id)i;
        Map map = write_map(&writer, AXES_IDENTITY);
        cr_assert(id_page_end(&page, shown, &map, &(Error){0}) && right, "round %d", round);
    }
    writer_free(&writer);
}
