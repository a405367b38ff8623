/* The broad phase: finds the entities of one kind near a box. Each is filed under its centre, in
 * a hashed grid whose cells suit its size. A zeroed one is empty; its owner calls nearby_free. */
#ifndef FOOTING_WORLD_NEARBY_H
#define FOOTING_WORLD_NEARBY_H

#include <stdint.h>

#include "base/array.h"
#include "geometry/vec.h"

#define NEARBY_LEVELS 11

/* A frame, a level and a cell. 0 is nowhere. */
typedef uint64_t NearbyKey;

/* Packed, since each body has one. */
typedef struct __attribute__((packed, aligned(4))) {
    NearbyKey key;
    uint32_t next, previous; /* slots, counted from 1 */
    /* A square that holds it, so that most candidates are dropped without fetching them. */
    float x, z, reach;
} NearbyLink;

typedef struct {
    ARRAY(NearbyLink) links; /* by slot */
    uint32_t *buckets;
    size_t bucket_count, count;
    float widest;    /* the greatest reach ever pinned */
    uint32_t levels; /* a bit for each that holds anything */
    uint32_t level_counts[NEARBY_LEVELS];
} Nearby;

/* Each level's cells are four times as wide as the last's, and hold what reaches no further than a
 * quarter of that from its centre. The first level's are 4 m. */
static inline double nearby_reach(int level)
{
    return (double)(1 << 2 * level);
}

static inline uint64_t nearby_cell(double coordinate, int level)
{
    return (uint64_t)(int64_t)(clamp(coordinate, -2e6, 2e6) + 0x1p21) >> (2 + 2 * level);
}

static inline NearbyKey nearby_key_of(uint32_t frame, int level, uint64_t column, uint64_t row)
{
    return (uint64_t)(level + 1) << 60 | (uint64_t)frame << 40 | column << 20 | row;
}

static inline NearbyKey nearby_key(uint32_t frame, Vec2 centre, double reach)
{
    if (reach <= nearby_reach(0))
        return nearby_key_of(frame, 0, nearby_cell(centre.x, 0), nearby_cell(centre.z, 0));
    int level = 1;
    while (level < NEARBY_LEVELS - 1 && reach > nearby_reach(level))
        level++;
    return nearby_key_of(frame, level, nearby_cell(centre.x, level), nearby_cell(centre.z, level));
}

static inline NearbyKey nearby_key_for(uint32_t frame, Box box)
{
    return nearby_key(frame, vec2_of(vec3_lerp(box.min, box.max, 0.5)),
                      greater(box.max.x - box.min.x, box.max.z - box.min.z) / 2);
}

/* Makes room for the slots below `count`, so that filing them can't fail. */
bool nearby_reserve(Nearby *nearby, size_t count);
/* Files a slot under a key, or with 0 takes it out. */
void nearby_file(Nearby *nearby, uint32_t slot, NearbyKey key);
/* Says more exactly where a filed slot is. Whoever calls it once must call it at each move. */
static inline void nearby_pin(Nearby *nearby, uint32_t slot, Vec2 centre, double reach)
{
    NearbyLink *link = &nearby->links.items[slot];
    link->x = (float)centre.x;
    link->z = (float)centre.z;
    link->reach = (float)(reach + (fabs(centre.x) + fabs(centre.z) + reach) * 0x1p-22);
    if (link->reach > nearby->widest)
        nearby->widest = link->reach;
}

static inline bool nearby_holds(const Nearby *nearby, size_t slot)
{
    return slot < nearby->links.count && nearby->links.items[slot].key != 0;
}

void nearby_free(Nearby *nearby);

/* Is shown a slot that may touch the box, once. False ends the scan. It must not file anything. */
typedef bool NearbyVisitor(void *context, uint32_t slot);

/* As space_scan: false if the visitor ended the scan or the work ran out. */
bool nearby_scan(const Nearby *nearby, uint32_t frame, const Box *box, NearbyVisitor *visit,
                 void *context, long *work);

#define NEARBY_LIST_SIZE 48

typedef struct {
    size_t count;
    uint32_t slots[NEARBY_LIST_SIZE];
} NearbyList;

/* A quicker way to all that a scan would show but one slot, and perhaps more, in no order. False
 * unless the box and all that is filed are small, and few are near. Every slot must be pinned. */
bool nearby_list(const Nearby *nearby, uint32_t frame, const Box *box, uint32_t except,
                 NearbyList *list);

#endif
