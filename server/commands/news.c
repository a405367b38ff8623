/* Entries lie in order of slot, so those of one place are all over memory. Sets are therefore
 * compared in `marks`, which stays in the cache, and entries are asked for before they are read. */
#include "commands/news.h"

#include <string.h>

/* How many entries ahead to ask for, so that the waits for memory overlap. */
#define LOOK_AHEAD 32

void news_free(News *news)
{
    free(news->rows.items);
    free(news->gone.items);
    free(news->near.items);
    free(news->marks.items);
    free(news->departed.items);
}

void news_clear(News *news)
{
    news->rows.count = news->entered_count = news->gone.count = news->near.count = 0;
}

bool news_begin(News *news, const Snapshot *snapshot)
{
    size_t count = snapshot->entries.count;
    if (!ARRAY_RESERVE(&news->marks, count + 1) || !ARRAY_RESERVE(&news->departed, count + 1))
        return false;
    memset(news->marks.items + news->marks.count, 0, count - news->marks.count);
    news->marks.count = count;
    if (snapshot->departures.count)
        memset(news->departed.items, false, count);
    for (size_t i = 0; i < snapshot->departures.count; i++)
        news->departed.items[snapshot->departures.items[i].number] = true;
    return true;
}

bool news_note_departures(const News *news, const Snapshot *snapshot, Picture *picture)
{
    if (!snapshot->departures.count)
        return true;
    Numbers *members = &picture->members;
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++) {
        uint32_t number = members->items[i];
        if (!news->departed.items[number])
            members->items[kept++] = number;
        else if (!ARRAY_PUSH(&picture->departed, snapshot_departed(snapshot, number)))
            return false;
    }
    members->count = kept;
    return true;
}

/* A range as it applies to entries. The sums are those of range_holds, to the last bit. */
typedef struct {
    size_t place[3]; /* of each inner axis among the wire's */
    double centre[3], radius_squared;
} Sphere;

static Sphere sphere_of(const Range *range, Axes axes)
{
    Vec3 outer = axes_out(axes, range->centre);
    Sphere sphere = {.radius_squared = range->radius * range->radius};
    for (size_t i = 0; i < 3; i++) {
        sphere.place[axes.from[i]] = i;
        sphere.centre[axes.from[i]] = (double[]){outer.x, outer.y, outer.z}[i];
    }
    return sphere;
}

static inline bool sphere_holds(const Sphere *sphere, const Entry *entry)
{
    Vec3 apart = vec3(entry->position[sphere->place[0]] - sphere->centre[0],
                      entry->position[sphere->place[1]] - sphere->centre[1],
                      entry->position[sphere->place[2]] - sphere->centre[2]);
    return vec3_dot(apart, apart) <= sphere->radius_squared;
}

static inline void ask_for(const Entry *entry)
{
    __builtin_prefetch(entry);
    __builtin_prefetch(&entry->whole);
}

static void ask_for_first(const Entry *entries, Numbers numbers)
{
    for (size_t i = 0; i < numbers.count && i < LOOK_AHEAD; i++)
        ask_for(&entries[numbers.items[i]]);
}

static void mark_members(News *news, Numbers members)
{
    if (++news->mark == 0) {
        memset(news->marks.items, 0, news->marks.count);
        news->mark = 1;
    }
    uint8_t *marks = news->marks.items, mark = news->mark;
#pragma GCC unroll 4
    for (size_t i = 0; i < members.count; i++)
        marks[members.items[i]] = mark;
}

/* Fills `near` with the entries that may be in range, and are not members. */
static bool find_strangers(News *news, const Snapshot *snapshot, const Range *range,
                           Numbers members)
{
    if (range->orphaned || members.count == snapshot->population)
        return true;
    mark_members(news, members);
    const uint8_t *marks = news->marks.items, mark = news->mark;
    if (!range->around) {
        for (uint32_t number = 0; number < snapshot->entries.count; number++)
            if (marks[number] != mark && snapshot->entries.items[number].id &&
                !ARRAY_PUSH(&news->near, number))
                return false;
        return true;
    }
    if (!spots_near(&snapshot->spots, range->centre, range->radius, &news->near))
        return false;
    Numbers near = news->near;
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < near.count; i++) {
        uint32_t number = near.items[count] = near.items[i];
        count += marks[number] != mark;
    }
    news->near.count = count;
    return true;
}

/* Keeps the members that are still in range, and lists the rows of those that have changed. */
static bool review_members(News *news, const Snapshot *snapshot, Sphere sphere, Picture *picture)
{
    const Entry *entries = snapshot->entries.items;
    uint32_t *members = picture->members.items, *rows = news->rows.items;
    size_t count = picture->members.count, row_count = 0;
    uint32_t now = (uint32_t)snapshot->tick;
    uint64_t behind = snapshot->tick - picture->told;
    for (size_t i = 0; i < count;) {
        if (i + LOOK_AHEAD < count)
            ask_for(&entries[members[i + LOOK_AHEAD]]);
        const Entry *entry = &entries[members[i]];
        if (__builtin_expect(sphere_holds(&sphere, entry), true)) {
            rows[row_count] = members[i++];
            row_count += now - entry->changed < behind;
        } else if (ARRAY_PUSH(&news->gone, entry->id)) {
            members[i] = members[--count];
        } else {
            return false;
        }
    }
    picture->members.count = count;
    news->rows.count = row_count;
    return true;
}

static bool admit_strangers(News *news, const Entry *entries, Sphere sphere, Numbers *members)
{
    Numbers near = news->near;
    for (size_t i = 0; i < near.count; i++) {
        if (i + LOOK_AHEAD < near.count)
            ask_for(&entries[near.items[i + LOOK_AHEAD]]);
        if (__builtin_expect(!sphere_holds(&sphere, &entries[near.items[i]]), true))
            continue;
        if (!ARRAY_PUSH(members, near.items[i]))
            return false;
        news->rows.items[news->rows.count++] = near.items[i];
        news->entered_count++;
    }
    return true;
}

/* An id that was removed and spawned again in range isn't gone. */
static bool list_departed(News *news, const Snapshot *snapshot, Ids *departed)
{
    if (!departed->count)
        return true;
    Ids entered = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < news->entered_count; i++)
        ok = ARRAY_PUSH(&entered, news_entered(news, snapshot, i));
    ids_sort(&entered);
    for (size_t i = 0; ok && i < departed->count; i++)
        ok = ids_contain(&entered, departed->items[i]) ||
             ARRAY_PUSH(&news->gone, departed->items[i]);
    free(entered.items);
    departed->count = 0;
    return ok;
}

bool news_gather(News *news, const Snapshot *snapshot, Range range, Picture *picture)
{
    /* Everything is within an endless radius, and nothing within one that is not a number. */
    range.radius = range.orphaned ? NAN : range.around ? range.radius : INFINITY;
    Sphere sphere = sphere_of(&range, snapshot->axes);
    const Entry *entries = snapshot->entries.items;
    ask_for_first(entries, picture->members);
    if (!find_strangers(news, snapshot, &range, picture->members) ||
        !ARRAY_RESERVE(&news->rows, picture->members.count + news->near.count))
        return false;
    ask_for_first(entries, news->near);
    return review_members(news, snapshot, sphere, picture) &&
           admit_strangers(news, entries, sphere, &picture->members) &&
           list_departed(news, snapshot, &picture->departed);
}
