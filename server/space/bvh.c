/* Builds from the top down, cutting where the surface area heuristic says, in bins. */
#include "space/bvh.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

#define BINS 16
/* A longer run is cut by a sample of about this many. */
#define MOST_BINNED 256
/* From this depth on runs are halved, which uses up any count within the depth that is left. */
#define HALVING_DEPTH (BVH_MAX_DEPTH - 16)

typedef struct {
    float min[3], max[3];
} Bounds;

static const Bounds NOTHING = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

typedef struct {
    Bounds bounds;
    uint32_t triangle;
} Item;

typedef struct {
    Item *items;
    size_t count;
    Bounds bounds;
} Run;

/* Items go left if their bin along the axis is below `bin`. */
typedef struct {
    int axis, bin;
    float start, per_metre;
    double cost;
} Cut;

/* A node, in memory that may not be aligned for one. */
typedef struct {
    char bytes[sizeof(BvhNode)];
} LooseNode;

typedef ARRAY(LooseNode) LooseNodes;

static inline void widen(Bounds *bounds, const Bounds *by)
{
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = by->min[axis] < bounds->min[axis] ? by->min[axis] : bounds->min[axis];
        bounds->max[axis] = by->max[axis] > bounds->max[axis] ? by->max[axis] : bounds->max[axis];
    }
}

static inline double half_area(const Bounds *bounds)
{
    double x = (double)bounds->max[0] - bounds->min[0], y = (double)bounds->max[1] - bounds->min[1],
           z = (double)bounds->max[2] - bounds->min[2];
    return x * y + y * z + z * x;
}

/* The margin covers a triangle's seam, and the rounding to floats. */
static Bounds bounds_of(const Triangle *triangle, Vec3 centre)
{
    Box box = triangle_bounds(triangle);
    Vec3 min = vec3_sub(box.min, centre), max = vec3_sub(box.max, centre);
    Vec3 margin = vec3_scale(vec3_max(max, vec3_scale(min, -1)), 0x1p-23 + 8 * SEAM);
    min = vec3_sub(min, margin);
    max = vec3_add(max, margin);
    return (Bounds){{(float)min.x, (float)min.y, (float)min.z},
                    {(float)max.x, (float)max.y, (float)max.z}};
}

static Run run_of(Item *items, size_t count)
{
    Bounds bounds = NOTHING;
    for (size_t i = 0; i < count; i++)
        widen(&bounds, &items[i].bounds);
    return (Run){items, count, bounds};
}

static inline float place_of(const Item *item, int axis)
{
    return item->bounds.min[axis] + item->bounds.max[axis];
}

static inline int bin_of(const Cut *cut, const Item *item)
{
    return (int)clamp((place_of(item, cut->axis) - cut->start) * cut->per_metre, 0, BINS - 1);
}

static double cost_of(const Bounds *bounds, size_t count)
{
    size_t nodes = (count + BVH_LANES - 1) / BVH_LANES;
    return count ? half_area(bounds) * (double)(count + nodes * BVH_LANES) : INFINITY;
}

/* Its cost is infinite if it leaves a side empty. */
static Cut best_cut_along(const Run *run, int axis)
{
    size_t stride = run->count / MOST_BINNED + 1, counts[BINS] = {0}, count = 0;
    double low = INFINITY, high = -INFINITY, right[BINS];
    for (size_t i = 0; i < run->count; i += stride) {
        low = lesser(low, place_of(&run->items[i], axis));
        high = greater(high, place_of(&run->items[i], axis));
    }
    Cut cut = {axis, 0, (float)low, (float)(BINS / greater(high - low, 1e-6)), INFINITY};
    Bounds bins[BINS], side = NOTHING;
    for (size_t i = 0; i < run->count; i += stride) {
        int bin = bin_of(&cut, &run->items[i]);
        if (counts[bin]++ == 0)
            bins[bin] = NOTHING;
        widen(&bins[bin], &run->items[i].bounds);
    }
    for (int bin = BINS; bin-- > 0;)
        if (counts[bin]) {
            widen(&side, &bins[bin]);
            right[bin] = cost_of(&side, count += counts[bin]);
        }
    side = NOTHING;
    count = 0;
    for (int bin = 0; bin < BINS; count += counts[bin++]) {
        if (!counts[bin])
            continue;
        double cost = cost_of(&side, count) + right[bin];
        if (cost < cut.cost) {
            cut.cost = cost;
            cut.bin = bin;
        }
        widen(&side, &bins[bin]);
    }
    return cut;
}

/* Moves the items of its left part to the front, and counts them. Neither part is empty. */
static size_t partition(const Run *run)
{
    Cut best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        Cut cut = best_cut_along(run, axis);
        best = cut.cost < best.cost ? cut : best;
    }
    if (best.cost == INFINITY)
        return run->count / 2;
    size_t left = 0;
    for (size_t i = 0; i < run->count; i++) {
        Item item = run->items[i];
        run->items[i] = run->items[left];
        run->items[left] = item;
        left += bin_of(&best, &item) < best.bin;
    }
    return left;
}

/* The part to cut next, or NULL. One that would fill no more than a node is cut only if all its
 * triangles can then have lanes here. */
static Run *next_to_cut(Run *parts, size_t count, bool by_count)
{
    Run *best = NULL;
    for (Run *part = parts; count < BVH_LANES && part < parts + count; part++)
        if (part->count > 1 && (part->count > BVH_LANES || count + part->count <= BVH_LANES + 1) &&
            (!best || (by_count ? part->count > best->count
                                : half_area(&part->bounds) > half_area(&best->bounds))))
            best = part;
    return best;
}

static size_t divide(Run run, int depth, Run parts[BVH_LANES])
{
    size_t count = run.count > 0;
    parts[0] = run;
    for (Run *part; (part = next_to_cut(parts, count, depth >= HALVING_DEPTH));) {
        size_t left =
            depth >= HALVING_DEPTH || part->count <= BVH_LANES ? part->count / 2 : partition(part);
        parts[count++] = run_of(part->items + left, part->count - left);
        *part = run_of(part->items, left);
    }
    return count;
}

static bool add_node(LooseNodes *nodes, Run run, int depth)
{
    size_t number = nodes->count;
    if (!ARRAY_PUSH(nodes, (LooseNode){{0}}))
        return false;
    Run parts[BVH_LANES];
    BvhNode node = {0};
    size_t count = divide(run, depth, parts);
    for (size_t lane = 0; lane < BVH_LANES; lane++) {
        const Bounds *bounds = lane < count ? &parts[lane].bounds : &NOTHING;
        for (int axis = 0; axis < 3; axis++) {
            node.sides[axis][lane] = bounds->min[axis];
            node.sides[3 + axis][lane] = bounds->max[axis];
        }
        if (lane >= count)
            continue;
        bool is_triangle = parts[lane].count == 1;
        node.children[lane] =
            is_triangle ? parts[lane].items->triangle | BVH_TRIANGLE : (uint32_t)nodes->count;
        if (!is_triangle && !add_node(nodes, parts[lane], depth + 1))
            return false;
    }
    memcpy(&nodes->items[number], &node, sizeof node);
    return true;
}

Bvh *bvh_build(const Triangle *triangles, size_t count, Vec3 centre)
{
    Item *items = calloc(count + 1, sizeof *items);
    LooseNodes nodes = {0};
    for (size_t i = 0; items && i < count; i++)
        items[i] = (Item){bounds_of(&triangles[i], centre), (uint32_t)i};
    bool is_built = items && add_node(&nodes, run_of(items, count), 1);
    free(items);
    Bvh *bvh = is_built ? malloc(sizeof *bvh) : NULL;
    if (bvh)
        *bvh = (Bvh){centre, aligned_alloc(_Alignof(BvhNode), nodes.count * sizeof(BvhNode))};
    if (bvh && bvh->nodes) {
        memcpy(bvh->nodes, nodes.items, nodes.count * sizeof(BvhNode));
    } else {
        free(bvh);
        bvh = NULL;
    }
    free(nodes.items);
    return bvh;
}

void bvh_free(Bvh *bvh)
{
    if (bvh)
        free(bvh->nodes);
    free(bvh);
}
