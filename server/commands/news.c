/* Entries lie in order of slot, so those of one place are all over memory. Sets are therefore
 * compared in `marks`, which stays in the cache, and an entry is visited once. */
#include "commands/news.h"

/* How many entries ahead to ask for, so that the waits for memory overlap. */
#define LOOK_AHEAD 24

void news_free(News *news)
{
    free(news->rows.items);
    free(news->entered.items);
    free(news->gone.items);
    free(news->marks.items);
}

void news_clear(News *news)
{
    news->rows.count = news->row_count = news->entered.count = news->gone.count = 0;
}

static uint64_t bit_of(uint32_t number)
{
    return (uint64_t)1 << number % 64;
}

/* Clears it, and says whether it was set. */
static bool take_mark(uint64_t *marks, uint32_t number)
{
    uint64_t word = marks[number / 64];
    marks[number / 64] = word & ~bit_of(number);
    return word & bit_of(number);
}

static bool make_room(News *news, const Snapshot *snapshot)
{
    size_t words = snapshot->number_limit / 64 + 1;
    if (!ARRAY_RESERVE(&news->marks, words))
        return false;
    while (news->marks.count < words)
        news->marks.items[news->marks.count++] = 0;
    return ARRAY_RESERVE(&news->rows, snapshot->rows_size + SHORT_POSITION_SIZE);
}

/* Fills `gone`, and leaves a mark on each entry that is in range and was not. */
static bool compare(News *news, const Snapshot *snapshot, Numbers in_range, uint64_t told,
                    Members members)
{
    uint64_t *marks = news->marks.items;
    for (size_t i = 0; i < in_range.count; i++)
        marks[in_range.items[i] / 64] |= bit_of(in_range.items[i]);
    bool may_be_replaced = snapshot->vacated > told;
    for (size_t i = 0; i < members.count; i++) {
        Member member = members.items[i];
        bool replaced = may_be_replaced && snapshot_entry(snapshot, member.entry)->id != member.id;
        if ((replaced || !take_mark(marks, member.entry)) && !ARRAY_PUSH(&news->gone, member.id))
            return false;
    }
    return true;
}

/* Fills `rows`, `entered` and the members, and clears the marks. */
static bool collect(News *news, const Snapshot *snapshot, Numbers in_range, uint64_t told,
                    Member *members)
{
    uint64_t *marks = news->marks.items;
    char *at = news->rows.items;
    size_t count = 0;
    for (size_t i = 0; i < in_range.count; i++) {
        if (i + LOOK_AHEAD < in_range.count) {
            const Entry *later = snapshot_entry(snapshot, in_range.items[i + LOOK_AHEAD]);
            __builtin_prefetch(later);
            __builtin_prefetch(&later->row_size);
        }
        uint32_t number = in_range.items[i];
        const Entry *entry = snapshot_entry(snapshot, number);
        members[i] = (Member){entry->id, number};
        bool entered = take_mark(marks, number);
        if (entered && !ARRAY_PUSH(&news->entered, entry->id))
            return false;
        if (entered || entry->changed > told) {
            at = put_entry(at, entry);
            count++;
        }
    }
    news->rows.count = (size_t)(at - news->rows.items);
    news->row_count = count;
    return true;
}

/* An id that was removed and spawned again may have changed slots, and then it isn't gone. */
static void keep_those_that_returned(News *news)
{
    ids_sort(&news->entered);
    size_t count = 0;
    for (size_t i = 0; i < news->gone.count; i++)
        if (!ids_contain(&news->entered, news->gone.items[i]))
            news->gone.items[count++] = news->gone.items[i];
    news->gone.count = count;
}

bool news_gather(News *news, const Snapshot *snapshot, const Numbers *in_range, uint64_t told,
                 Members *members)
{
    if (!make_room(news, snapshot) || !ARRAY_RESERVE(members, in_range->count) ||
        !compare(news, snapshot, *in_range, told, *members) ||
        !collect(news, snapshot, *in_range, told, members->items)) {
        news->marks.count = 0; /* so that the next use clears them */
        return false;
    }
    members->count = in_range->count;
    if (news->gone.count)
        keep_those_that_returned(news);
    return true;
}
