/* Entries lie in order of slot, so those of one place are all over memory. Sets are therefore
 * compared in `marks`, which stays in the cache, and entries are asked for before they are read. */
#include "stream/delta.h"

#include <string.h>

#include "geometry/simd.h"

/* How many entries ahead to ask for, so that the waits for memory overlap. */
#define LOOK_AHEAD 32

void delta_free(Delta *delta)
{
    free(delta->rows.items);
    free(delta->gone.items);
    free(delta->near.items);
    free(delta->marks.items);
    free(delta->departed.items);
}

void delta_clear(Delta *delta)
{
    delta->rows.count = delta->entered_count = delta->gone.count = delta->near.count = 0;
}

bool delta_begin(Delta *delta, const Snapshot *snapshot)
{
    size_t count = snapshot->entries.count;
    if (!ARRAY_RESERVE(&delta->marks, count + 1) || !ARRAY_RESERVE(&delta->departed, count + 1))
        return false;
    memset(delta->marks.items + delta->marks.count, 0, count - delta->marks.count);
    delta->marks.count = count;
    if (snapshot->departures.count)
        memset(delta->departed.items, false, count);
    for (size_t i = 0; i < snapshot->departures.count; i++)
        delta->departed.items[snapshot->departures.items[i].number] = true;
    return true;
}

bool delta_note_departures(const Delta *delta, const Snapshot *snapshot, KnownSet *known)
{
    if (!snapshot->departures.count)
        return true;
    Numbers *members = &known->members;
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++) {
        uint32_t number = members->items[i];
        if (!delta->departed.items[number])
            members->items[kept++] = number;
        else if (!ARRAY_PUSH(&known->departed, snapshot_departed(snapshot, number)))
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

/* GCC drops a call of a function that only prefetches, so these must be inlined first. */
INLINE void ask_for(const Entry *entry)
{
    __builtin_prefetch(entry);
    __builtin_prefetch(&entry->whole);
}

INLINE void ask_for_first(const Snapshot *snapshot, Numbers numbers)
{
    for (size_t i = 0; snapshot_is_large(snapshot) && i < numbers.count && i < LOOK_AHEAD; i++)
        ask_for(&snapshot->entries.items[numbers.items[i]]);
}

static void clear_marks(Delta *delta)
{
    if (++delta->mark == 0) {
        memset(delta->marks.items, 0, delta->marks.count);
        delta->mark = 1;
    }
}

static void mark_all(Delta *delta, Numbers numbers)
{
    uint8_t *marks = delta->marks.items, mark = delta->mark;
#pragma GCC unroll 4
    for (size_t i = 0; i < numbers.count; i++)
        marks[numbers.items[i]] = mark;
}

/* Marks the hidden, and lets go of those that were members. */
static bool drop_hidden(Delta *delta, const Entry *entries, KnownSet *known)
{
    mark_all(delta, known->hidden);
    Numbers *members = &known->members;
    for (size_t i = members->count; known->hidden.count && i-- > 0;)
        if (delta->marks.items[members->items[i]] == delta->mark) {
            if (!ARRAY_PUSH(&delta->gone, entries[members->items[i]].id))
                return false;
            members->items[i] = members->items[--members->count];
        }
    return true;
}

/* Fills `near` with the entries that may be in range, and are neither members nor marked. */
static bool find_strangers(Delta *delta, const Snapshot *snapshot, const Range *range,
                           Numbers members)
{
    if (range->orphaned || members.count == snapshot->population)
        return true;
    mark_all(delta, members);
    const uint8_t *marks = delta->marks.items, mark = delta->mark;
    if (!range->around) {
        for (uint32_t number = 0; number < snapshot->entries.count; number++)
            if (marks[number] != mark && snapshot->entries.items[number].id &&
                !ARRAY_PUSH(&delta->near, number))
                return false;
        return true;
    }
    if (!interest_grid_near(&snapshot->grid, range->centre, range->radius, &delta->near))
        return false;
    Numbers near = delta->near;
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < near.count; i++) {
        uint32_t number = near.items[count] = near.items[i];
        count += marks[number] != mark;
    }
    delta->near.count = count;
    return true;
}

/* Keeps the members that are still in range, and lists the rows of those that have changed. */
static bool review_members(Delta *delta, const Snapshot *snapshot, Sphere sphere, KnownSet *known)
{
    const Entry *entries = snapshot->entries.items;
    uint32_t *members = known->members.items, *rows = delta->rows.items;
    size_t count = known->members.count, row_count = 0;
    uint32_t now = (uint32_t)snapshot->tick;
    uint64_t behind = snapshot->tick - known->told;
    for (size_t i = 0; i < count;) {
        if (i + LOOK_AHEAD < count)
            ask_for(&entries[members[i + LOOK_AHEAD]]);
        const Entry *entry = &entries[members[i]];
        if (__builtin_expect(sphere_holds(&sphere, entry), true)) {
            rows[row_count] = members[i++];
            row_count += now - entry->changed < behind;
        } else if (ARRAY_PUSH(&delta->gone, entry->id)) {
            members[i] = members[--count];
        } else {
            return false;
        }
    }
    known->members.count = count;
    delta->rows.count = row_count;
    return true;
}

static bool admit_strangers(Delta *delta, const Entry *entries, Sphere sphere, Numbers *members)
{
    Numbers near = delta->near;
    for (size_t i = 0; i < near.count; i++) {
        if (i + LOOK_AHEAD < near.count)
            ask_for(&entries[near.items[i + LOOK_AHEAD]]);
        if (__builtin_expect(!sphere_holds(&sphere, &entries[near.items[i]]), true))
            continue;
        if (!ARRAY_PUSH(members, near.items[i]))
            return false;
        delta->rows.items[delta->rows.count++] = near.items[i];
        delta->entered_count++;
    }
    return true;
}

/* An id that was removed and spawned again in range isn't gone. */
static bool list_departed(Delta *delta, const Snapshot *snapshot, Ids *departed)
{
    if (!departed->count)
        return true;
    Ids entered = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < delta->entered_count; i++)
        ok = ARRAY_PUSH(&entered, delta_entered(delta, snapshot, i));
    ids_sort(&entered);
    for (size_t i = 0; ok && i < departed->count; i++)
        ok = ids_contain(&entered, departed->items[i]) ||
             ARRAY_PUSH(&delta->gone, departed->items[i]);
    free(entered.items);
    departed->count = 0;
    return ok;
}

bool delta_gather(Delta *delta, const Snapshot *snapshot, Range range, KnownSet *known)
{
    /* Everything is within an endless radius, and nothing within one that is not a number. */
    range.radius = range.orphaned ? NAN : range.around ? range.radius : INFINITY;
    Sphere sphere = sphere_of(&range, snapshot->axes);
    const Entry *entries = snapshot->entries.items;
    ask_for_first(snapshot, known->members);
    clear_marks(delta);
    if (!drop_hidden(delta, entries, known) ||
        !find_strangers(delta, snapshot, &range, known->members) ||
        !ARRAY_RESERVE(&delta->rows, known->members.count + delta->near.count))
        return false;
    ask_for_first(snapshot, delta->near);
    return review_members(delta, snapshot, sphere, known) &&
           admit_strangers(delta, entries, sphere, &known->members) &&
           list_departed(delta, snapshot, &known->departed);
}
