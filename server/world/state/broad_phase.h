/* The broad phase: finds the entities of one kind near a box. Each is filed under its centre, in
 * a hashed grid whose cells suit its size. A zeroed one is empty; its owner calls broad_phase_free.
 */
#ifndef FOOTING_WORLD_STATE_BROAD_PHASE_H
#define FOOTING_WORLD_STATE_BROAD_PHASE_H

#include <stdint.h>

#include "base/array.h"
#include "base/pacer.h"
#include "geometry/simd.h"
#include "geometry/vec.h"

#define BROAD_PHASE_LEVELS 11

/* A frame, a level and a cell. 0 is nowhere. */
typedef uint64_t BroadPhaseKey;

/* Packed, since each body has one. */
typedef struct __attribute__((packed, aligned(4))) {
    BroadPhaseKey key;
    uint32_t next, previous; /* slots, counted from 1 */
    /* A square that holds it, so that most candidates are dropped without fetching them. */
    float x, z, reach;
} BroadPhaseLink;

typedef struct {
    ARRAY(BroadPhaseLink) links; /* by slot */
    uint32_t *buckets;
    size_t bucket_count, count;
    float widest;    /* the greatest reach ever pinned */
    uint32_t levels; /* a bit for each that holds anything */
    uint32_t level_counts[BROAD_PHASE_LEVELS];
    float overhangs[BROAD_PHASE_LEVELS]; /* the most by which a box has exceeded a level's reach */
    Pacer *pacer;                        /* for growing, or NULL */
} BroadPhase;

/* Each level's cells are four times as wide as the last's, and hold what reaches no further than a
 * quarter of that from its centre. The first level's are 4 m. */
static inline double broad_phase_reach(int level)
{
    return (double)(1 << 2 * level);
}

INLINE uint64_t broad_phase_cell(double coordinate, int level)
{
    return (uint64_t)(int64_t)(clamp(coordinate, -2e6, 2e6) + 0x1p21) >> (2 + 2 * level);
}

INLINE BroadPhaseKey broad_phase_key_of(uint32_t frame, int level, uint64_t column, uint64_t row)
{
    return (uint64_t)(level + 1) << 60 | (uint64_t)frame << 40 | column << 20 | row;
}

INLINE BroadPhaseKey broad_phase_key(uint32_t frame, Vec2 centre, double reach)
{
    if (reach <= broad_phase_reach(0))
        return broad_phase_key_of(frame, 0, broad_phase_cell(centre.x, 0),
                                  broad_phase_cell(centre.z, 0));
    int level = 1;
    while (level < BROAD_PHASE_LEVELS - 1 && reach > broad_phase_reach(level))
        level++;
    return broad_phase_key_of(frame, level, broad_phase_cell(centre.x, level),
                              broad_phase_cell(centre.z, level));
}

static inline BroadPhaseKey broad_phase_key_for(uint32_t frame, Box box)
{
    return broad_phase_key(frame, vec2_of(vec3_lerp(box.min, box.max, 0.5)),
                           greater(box.max.x - box.min.x, box.max.z - box.min.z) / 2);
}

/* Makes room for the slots below `count`, so that filing them can't fail. */
bool broad_phase_reserve(BroadPhase *phase, size_t count);
/* Files a slot under a key, or with 0 takes it out. */
void broad_phase_file(BroadPhase *phase, uint32_t slot, BroadPhaseKey key);
/* Says more exactly where a filed slot is. Whoever calls it once must call it at each move. */
INLINE void broad_phase_pin(BroadPhase *phase, uint32_t slot, Vec2 centre, double reach)
{
    BroadPhaseLink *link = &phase->links.items[slot];
    link->x = (float)centre.x;
    link->z = (float)centre.z;
    link->reach = (float)(reach + (fabs(centre.x) + fabs(centre.z) + reach) * 0x1p-22);
    if (link->reach > phase->widest)
        phase->widest = link->reach;
}

/* Files and pins a box, in cells that are hardly wider than it is. Walls and floors stand close
 * together, so a search then passes far fewer, for a few more cells. */
void broad_phase_file_box(BroadPhase *phase, uint32_t slot, uint32_t frame, Box box);

static inline bool broad_phase_holds(const BroadPhase *phase, size_t slot)
{
    return slot < phase->links.count && phase->links.items[slot].key != 0;
}

void broad_phase_free(BroadPhase *phase);

/* Is shown a slot that may touch the box, once. False ends the scan. It must not file anything. */
typedef bool BroadPhaseVisitor(void *context, uint32_t slot);

/* As space_scan: false if the visitor ended the scan or the work ran out. */
bool broad_phase_scan(const BroadPhase *phase, uint32_t frame, const Box *box,
                      BroadPhaseVisitor *visit, void *context, long *work);

/* A segment as seen from above, and what lies within `margin` of it along x and z. */
typedef struct {
    Vec2 from, delta;
    double margin;
    const double *fraction; /* how much of it still matters, which the visitor may lower */
} BroadPhaseRay;

/* As broad_phase_scan, at a cost that follows the segment's length and not the area of its box. */
bool broad_phase_cast(const BroadPhase *phase, uint32_t frame, const BroadPhaseRay *ray,
                      BroadPhaseVisitor *visit, void *context, long *work);

#define BROAD_PHASE_LIST_SIZE 48

typedef struct {
    size_t count;
    uint32_t slots[BROAD_PHASE_LIST_SIZE];
} BroadPhaseList;

/* A quicker way to all that a scan would show but one slot, and perhaps more, in no order. False
 * unless the box and all that is filed are small, and few are near. Every slot must be pinned. */
bool broad_phase_list(const BroadPhase *phase, uint32_t frame, const Box *box, uint32_t except,
                      BroadPhaseList *list);

#endif
