#include "world/nearby.h"

#include <stdlib.h>

#define CELL_WORK 2
#define SLOT_WORK 2

#define CELL_MASK 0xfffffU

static int level_of(NearbyKey key)
{
    return (int)(key >> 60) - 1;
}

/* The cells of a column follow one another, so a scan reads few cache lines. */
static uint32_t *bucket_of(const Nearby *nearby, NearbyKey key)
{
    return &nearby->buckets[(((key >> 20) * 0x9e3779b97f4a7c15U >> 32) + key) &
                            (nearby->bucket_count - 1)];
}

static void link_in(Nearby *nearby, uint32_t slot, NearbyKey key)
{
    uint32_t *first = bucket_of(nearby, key);
    nearby->links.items[slot] = (NearbyLink){key, *first, 0, 0, 0, INFINITY};
    if (*first)
        nearby->links.items[*first - 1].previous = slot + 1;
    *first = slot + 1;
}

static void link_out(Nearby *nearby, uint32_t slot)
{
    NearbyLink *links = nearby->links.items, link = links[slot];
    *(link.previous ? &links[link.previous - 1].next : bucket_of(nearby, link.key)) = link.next;
    if (link.next)
        links[link.next - 1].previous = link.previous;
    links[slot] = (NearbyLink){0};
}

bool nearby_reserve(Nearby *nearby, size_t count)
{
    if (!ARRAY_RESERVE(&nearby->links, count))
        return false;
    while (nearby->links.count < count)
        nearby->links.items[nearby->links.count++] = (NearbyLink){0};
    if (2 * count <= nearby->bucket_count)
        return true;
    size_t size = (size_t)4 << (63 - __builtin_clzll(count));
    uint32_t *buckets = calloc(size, sizeof *buckets);
    if (!buckets)
        return false;
    free(nearby->buckets);
    nearby->buckets = buckets;
    nearby->bucket_count = size;
    for (uint32_t slot = 0; slot < nearby->links.count; slot++)
        if (nearby->links.items[slot].key)
            link_in(nearby, slot, nearby->links.items[slot].key);
    return true;
}

void nearby_file(Nearby *nearby, uint32_t slot, NearbyKey key)
{
    NearbyKey old = nearby->links.items[slot].key;
    if (old == key)
        return;
    if (old) {
        link_out(nearby, slot);
        nearby->count--;
        if (--nearby->level_counts[level_of(old)] == 0)
            nearby->levels &= ~(1U << level_of(old));
    }
    if (key) {
        link_in(nearby, slot, key);
        nearby->count++;
        nearby->level_counts[level_of(key)]++;
        nearby->levels |= 1U << level_of(key);
    }
}

void nearby_free(Nearby *nearby)
{
    free(nearby->links.items);
    free(nearby->buckets);
}

/* The cells of one level and frame, as the keys of their lowest and highest corners. */
typedef struct {
    const Nearby *nearby;
    const Box *box;
    NearbyKey low, high;
    NearbyVisitor *visit;
    void *context;
} Patch;

static inline double distance_outside(const NearbyLink *link, const Box *box)
{
    return greater(greater(box->min.x - link->x, link->x - box->max.x),
                   greater(box->min.z - link->z, link->z - box->max.z));
}

static bool is_near(const NearbyLink *link, NearbyKey key, const Box *box)
{
    return (link->key == key) & (distance_outside(link, box) <= link->reach);
}

static inline bool scan_cells(const Patch *patch, long *work)
{
    const NearbyLink *links = patch->nearby->links.items;
    for (NearbyKey column = patch->low; column <= patch->high; column += CELL_MASK + 1) {
        NearbyKey last = (column & ~(NearbyKey)CELL_MASK) | (patch->high & CELL_MASK);
        for (NearbyKey key = column; key <= last; key++) {
            *work -= CELL_WORK;
            for (uint32_t slot = *bucket_of(patch->nearby, key); slot; slot = links[slot - 1].next)
                if ((*work -= SLOT_WORK) < 0 || (is_near(&links[slot - 1], key, patch->box) &&
                                                 !patch->visit(patch->context, slot - 1)))
                    return false;
        }
    }
    return *work >= 0;
}

static bool scan_slots(const Patch *patch, long *work)
{
    if ((*work -= (long)patch->nearby->links.count) < 0)
        return false;
    for (uint32_t slot = 0; slot < patch->nearby->links.count; slot++) {
        NearbyKey key = patch->nearby->links.items[slot].key, row = key & CELL_MASK;
        if (key >= patch->low && key <= patch->high && row >= (patch->low & CELL_MASK) &&
            row <= (patch->high & CELL_MASK) && !patch->visit(patch->context, slot))
            return false;
    }
    return true;
}

bool nearby_scan(const Nearby *nearby, uint32_t frame, const Box *box, NearbyVisitor *visit,
                 void *context, long *work)
{
    for (uint32_t levels = nearby->levels; levels; levels &= levels - 1) {
        int level = __builtin_ctz(levels);
        double reach = nearby_reach(level);
        uint64_t left = nearby_cell(box->min.x - reach, level),
                 right = nearby_cell(box->max.x + reach, level);
        uint64_t near = nearby_cell(box->min.z - reach, level),
                 far = nearby_cell(box->max.z + reach, level);
        Patch patch = {nearby,
                       box,
                       nearby_key_of(frame, level, left, near),
                       nearby_key_of(frame, level, right, far),
                       visit,
                       context};
        bool few_cells = (right - left + 1) * (far - near + 1) <= nearby->links.count + 4;
        if (!(few_cells ? scan_cells(&patch, work) : scan_slots(&patch, work)))
            return false;
    }
    return true;
}

/* The four cells' chains go through one queue, which leaves a single branch to mispredict. */
bool nearby_list(const Nearby *nearby, uint32_t frame, const Box *box, uint32_t except,
                 NearbyList *list)
{
    double reach = lesser(nearby->widest, nearby_reach(0));
    uint64_t left = nearby_cell(box->min.x - reach, 0), right = nearby_cell(box->max.x + reach, 0);
    uint64_t near = nearby_cell(box->min.z - reach, 0), far = nearby_cell(box->max.z + reach, 0);
    if (nearby->levels != 1 || right - left > 1 || far - near > 1)
        return false;
    uint32_t queue[NEARBY_LIST_SIZE + 5];
    size_t queued = 0, count = 0;
#pragma GCC unroll 4
    for (uint64_t i = 0; i < 4; i++) {
        uint64_t column = left + i / 2, row = near + i % 2;
        queue[queued] = *bucket_of(nearby, nearby_key_of(frame, 0, column, row));
        queued += (queue[queued] != 0) & (column <= right) & (row <= far);
    }
    for (size_t i = 0; i < queued; i++) {
        if (i == NEARBY_LIST_SIZE)
            return false;
        uint32_t slot = queue[i] - 1;
        const NearbyLink *link = &nearby->links.items[slot];
        queue[queued] = link->next;
        queued += link->next != 0;
        list->slots[count] = slot;
        count += (distance_outside(link, box) <= link->reach) & (slot != except);
    }
    list->count = count;
    return true;
}
