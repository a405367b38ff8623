#include "world/state/broad_phase.h"

#include <stdlib.h>

#define CELL_WORK 2
#define SLOT_WORK 2

#define CELL_MASK 0xfffffU

static int level_of(BroadPhaseKey key)
{
    return (int)(key >> 60) - 1;
}

/* The cells of a column follow one another, so a scan reads few cache lines. */
static uint32_t *bucket_of(const BroadPhase *phase, BroadPhaseKey key)
{
    return &phase->buckets[(((key >> 20) * 0x9e3779b97f4a7c15U >> 32) + key) &
                           (phase->bucket_count - 1)];
}

static void link_in(BroadPhase *phase, uint32_t slot, BroadPhaseKey key)
{
    uint32_t *first = bucket_of(phase, key);
    phase->links.items[slot] = (BroadPhaseLink){key, *first, 0, 0, 0, INFINITY};
    if (*first)
        phase->links.items[*first - 1].previous = slot + 1;
    *first = slot + 1;
}

static void link_out(BroadPhase *phase, uint32_t slot)
{
    BroadPhaseLink *links = phase->links.items, link = links[slot];
    *(link.previous ? &links[link.previous - 1].next : bucket_of(phase, link.key)) = link.next;
    if (link.next)
        links[link.next - 1].previous = link.previous;
    links[slot] = (BroadPhaseLink){0};
}

bool broad_phase_reserve(BroadPhase *phase, size_t count)
{
    if (!ARRAY_RESERVE(&phase->links, count))
        return false;
    while (phase->links.count < count)
        phase->links.items[phase->links.count++] = (BroadPhaseLink){0};
    if (2 * count <= phase->bucket_count)
        return true;
    size_t size = (size_t)4 << (63 - __builtin_clzll(count));
    uint32_t *buckets = calloc(size, sizeof *buckets);
    if (!buckets)
        return false;
    free(phase->buckets);
    phase->buckets = buckets;
    phase->bucket_count = size;
    for (uint32_t slot = 0; slot < phase->links.count; slot++) {
        pacer_pause(phase->pacer);
        BroadPhaseLink *link = &phase->links.items[slot], was = *link;
        if (!was.key)
            continue;
        link_in(phase, slot, was.key);
        *link = (BroadPhaseLink){was.key, link->next, link->previous, was.x, was.z, was.reach};
    }
    return true;
}

void broad_phase_file(BroadPhase *phase, uint32_t slot, BroadPhaseKey key)
{
    BroadPhaseKey old = phase->links.items[slot].key;
    if (old == key)
        return;
    if (old) {
        link_out(phase, slot);
        phase->count--;
        if (--phase->level_counts[level_of(old)] == 0)
            phase->levels &= ~(1U << level_of(old));
    }
    if (key) {
        link_in(phase, slot, key);
        phase->count++;
        phase->level_counts[level_of(key)]++;
        phase->levels |= 1U << level_of(key);
    }
}

void broad_phase_file_box(BroadPhase *phase, uint32_t slot, uint32_t frame, Box box)
{
    Vec2 centre = vec2_of(vec3_lerp(box.min, box.max, 0.5));
    double reach = greater(box.max.x - box.min.x, box.max.z - box.min.z) / 2;
    BroadPhaseKey key = broad_phase_key(frame, centre, reach / 3);
    broad_phase_file(phase, slot, key);
    broad_phase_pin(phase, slot, centre, reach);
    int level = level_of(key);
    double overhang = phase->links.items[slot].reach - broad_phase_reach(level);
    if (overhang > phase->overhangs[level])
        phase->overhangs[level] = (float)(overhang * (1 + 0x1p-22));
}

static inline double reach_of(const BroadPhase *phase, int level)
{
    return broad_phase_reach(level) + phase->overhangs[level];
}

void broad_phase_free(BroadPhase *phase)
{
    free(phase->links.items);
    free(phase->buckets);
}

/* The cells of one level and frame, as the keys of their lowest and highest corners. */
typedef struct {
    const BroadPhase *phase;
    const Box *box;
    BroadPhaseKey low, high;
    BroadPhaseVisitor *visit;
    void *context;
} Patch;

static inline double distance_outside(const BroadPhaseLink *link, const Box *box)
{
    return greater(greater(box->min.x - link->x, link->x - box->max.x),
                   greater(box->min.z - link->z, link->z - box->max.z));
}

static bool is_near(const BroadPhaseLink *link, BroadPhaseKey key, const Box *box)
{
    return (link->key == key) & (distance_outside(link, box) <= link->reach);
}

static inline bool scan_cells(const Patch *patch, long *work)
{
    const BroadPhaseLink *links = patch->phase->links.items;
    for (BroadPhaseKey column = patch->low; column <= patch->high; column += CELL_MASK + 1) {
        BroadPhaseKey last = (column & ~(BroadPhaseKey)CELL_MASK) | (patch->high & CELL_MASK);
        for (BroadPhaseKey key = column; key <= last; key++) {
            *work -= CELL_WORK;
            for (uint32_t slot = *bucket_of(patch->phase, key); slot; slot = links[slot - 1].next)
                if ((*work -= SLOT_WORK) < 0 || (is_near(&links[slot - 1], key, patch->box) &&
                                                 !patch->visit(patch->context, slot - 1)))
                    return false;
        }
    }
    return *work >= 0;
}

static bool scan_slots(const Patch *patch, long *work)
{
    if ((*work -= (long)patch->phase->links.count) < 0)
        return false;
    for (uint32_t slot = 0; slot < patch->phase->links.count; slot++) {
        BroadPhaseKey key = patch->phase->links.items[slot].key, row = key & CELL_MASK;
        if (key >= patch->low && key <= patch->high && row >= (patch->low & CELL_MASK) &&
            row <= (patch->high & CELL_MASK) && !patch->visit(patch->context, slot))
            return false;
    }
    return true;
}

/* Gives it the cells of one level that may hold what touches its box, and counts them. */
static inline uint64_t cover(Patch *patch, uint32_t frame, int level)
{
    const Box *box = patch->box;
    double reach = reach_of(patch->phase, level);
    uint64_t left = broad_phase_cell(box->min.x - reach, level),
             right = broad_phase_cell(box->max.x + reach, level);
    uint64_t near = broad_phase_cell(box->min.z - reach, level),
             far = broad_phase_cell(box->max.z + reach, level);
    patch->low = broad_phase_key_of(frame, level, left, near);
    patch->high = broad_phase_key_of(frame, level, right, far);
    return (right - left + 1) * (far - near + 1);
}

bool broad_phase_scan(const BroadPhase *phase, uint32_t frame, const Box *box,
                      BroadPhaseVisitor *visit, void *context, long *work)
{
    for (uint32_t levels = phase->levels; levels; levels &= levels - 1) {
        Patch patch = {.phase = phase, .box = box, .visit = visit, .context = context};
        bool few_cells = cover(&patch, frame, __builtin_ctz(levels)) <= phase->links.count + 4;
        if (!(few_cells ? scan_cells(&patch, work) : scan_slots(&patch, work)))
            return false;
    }
    return true;
}

typedef struct {
    const BroadPhase *phase;
    const BroadPhaseRay *ray;
    BroadPhaseVisitor *visit;
    void *context;
} Beam;

static bool visit_if_on_line(void *context, uint32_t slot)
{
    const Beam *beam = context;
    const BroadPhaseRay *ray = beam->ray;
    const BroadPhaseLink *link = &beam->phase->links.items[slot];
    double aside = vec2_cross(vec2_sub(vec2(link->x, link->z), ray->from), ray->delta);
    return fabs(aside) > (link->reach + ray->margin) * (fabs(ray->delta.x) + fabs(ray->delta.z)) ||
           beam->visit(beam->context, slot);
}

/* With x as the axis along which the ray goes further. It is its own inverse. */
static Vec2 lengthwise(const BroadPhaseRay *ray, Vec2 point)
{
    return fabs(ray->delta.x) >= fabs(ray->delta.z) ? point : vec2(point.z, point.x);
}

static BroadPhaseKey key_at(const BroadPhaseRay *ray, uint32_t frame, int level, Vec2 point)
{
    point = lengthwise(ray, point);
    return broad_phase_key_of(frame, level, broad_phase_cell(point.x, level),
                              broad_phase_cell(point.z, level));
}

/* Crosses one line of cells after another, from the ray's start until the rest doesn't matter. */
static bool scan_along(Patch *patch, const BroadPhaseRay *ray, uint32_t frame, int level,
                       long *work)
{
    Vec2 from = lengthwise(ray, ray->from), delta = lengthwise(ray, ray->delta);
    double side = 4 * broad_phase_reach(level), reach = reach_of(patch->phase, level) + ray->margin,
           way = copysign(1, delta.x), run = fabs(delta.x), slope = run > 0 ? delta.z / run : 0;
    /* The middle of the first line. Cells are counted from -2^21. */
    double first = (floor((from.x - way * reach + 0x1p21) / side) + 0.5) * side - 0x1p21;
    for (long line = 0;; line++) {
        double middle = first + way * side * (double)line, ahead = way * (middle - from.x);
        double enters = greater(ahead - side / 2 - reach, 0),
               leaves = lesser(ahead + side / 2 + reach, run * *ray->fraction);
        if (enters > run * *ray->fraction)
            return true;
        double a = from.z + slope * enters, b = from.z + slope * leaves;
        patch->low = key_at(ray, frame, level, vec2(middle, lesser(a, b) - reach));
        patch->high = key_at(ray, frame, level, vec2(middle, greater(a, b) + reach));
        if (!scan_cells(patch, work))
            return false;
    }
}

bool broad_phase_cast(const BroadPhase *phase, uint32_t frame, const BroadPhaseRay *ray,
                      BroadPhaseVisitor *visit, void *context, long *work)
{
    Beam beam = {phase, ray, visit, context};
    for (uint32_t levels = phase->levels; levels; levels &= levels - 1) {
        int level = __builtin_ctz(levels);
        Vec2 way = vec2_scale(ray->delta, *ray->fraction);
        Box box = box_grown(
            box_between(vec2_at(ray->from, 0), vec2_at(vec2_add(ray->from, way), 0)), ray->margin);
        Patch patch = {.phase = phase, .box = &box, .visit = visit_if_on_line, .context = &beam};
        /* Each way to search, by the cells or the slots that it looks at. */
        double in_box = (double)cover(&patch, frame, level), slots = (double)phase->links.count + 4,
               side = 4 * broad_phase_reach(level), width = 3 + 4 * ray->margin / side,
               on_line = width * (greater(fabs(way.x), fabs(way.z)) / side + width);
        if (!(lesser(in_box, on_line) > slots ? scan_slots(&patch, work)
              : in_box <= width * width       ? scan_cells(&patch, work)
                                              : scan_along(&patch, ray, frame, level, work)))
            return false;
    }
    return true;
}

/* The four cells' chains go through one queue, which leaves a single branch to mispredict. */
bool broad_phase_list(const BroadPhase *phase, uint32_t frame, const Box *box, uint32_t except,
                      BroadPhaseList *list)
{
    double reach = lesser(phase->widest, broad_phase_reach(0));
    uint64_t left = broad_phase_cell(box->min.x - reach, 0),
             right = broad_phase_cell(box->max.x + reach, 0);
    uint64_t near = broad_phase_cell(box->min.z - reach, 0),
             far = broad_phase_cell(box->max.z + reach, 0);
    if (phase->levels != 1 || right - left > 1 || far - near > 1)
        return false;
    uint32_t queue[BROAD_PHASE_LIST_SIZE + 5];
    size_t queued = 0, count = 0;
#pragma GCC unroll 4
    for (uint64_t i = 0; i < 4; i++) {
        uint64_t column = left + i / 2, row = near + i % 2;
        queue[queued] = *bucket_of(phase, broad_phase_key_of(frame, 0, column, row));
        queued += (queue[queued] != 0) & (column <= right) & (row <= far);
    }
    for (size_t i = 0; i < queued; i++) {
        if (i == BROAD_PHASE_LIST_SIZE)
            return false;
        uint32_t slot = queue[i] - 1;
        const BroadPhaseLink *link = &phase->links.items[slot];
        queue[queued] = link->next;
        queued += link->next != 0;
        list->slots[count] = slot;
        count += (distance_outside(link, box) <= link->reach) & (slot != except);
    }
    list->count = count;
    return true;
}
