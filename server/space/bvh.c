/* Builds from the top down, cutting where the surface area heuristic says, in bins. */
#include "space/bvh.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/pages.h"
#include "geometry/measures.h"

#define BINS 32
/* A longer run is cut by a sample of about this many. */
#define MOST_BINNED 1024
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

/* Leaves are made last, once their number is known. */
typedef struct {
    ARRAY(unsigned char) nodes; /* which may not be aligned for one */
    ARRAY(Run) leaves;
} Draft;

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

/* A leaf costs as much as four triangles, however full it is. */
static double cost_of(const Bounds *bounds, size_t count)
{
    size_t leaves = (count + BVH_LANES - 1) / BVH_LANES;
    return count ? half_area(bounds) * (double)(count + leaves * 4) : INFINITY;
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

/* The part to cut next, or NULL. */
static Run *next_to_cut(Run *parts, size_t count, bool by_count)
{
    Run *best = NULL;
    for (Run *part = parts; count < BVH_LANES && part < parts + count; part++)
        if (part->count > BVH_LANES &&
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
        size_t left = depth >= HALVING_DEPTH ? part->count / 2 : partition(part);
        parts[count++] = run_of(part->items + left, part->count - left);
        *part = run_of(part->items, left);
    }
    return count;
}

static bool add_node(Draft *draft, Run run, int depth)
{
    BvhNode node = {0};
    size_t start = draft->nodes.count;
    if (!ARRAY_RESERVE(&draft->nodes, draft->nodes.count += sizeof node))
        return false;
    Run parts[BVH_LANES];
    size_t count = divide(run, depth, parts);
    for (size_t lane = 0; lane < BVH_LANES; lane++) {
        const Bounds *bounds = lane < count ? &parts[lane].bounds : &NOTHING;
        for (int axis = 0; axis < 3; axis++) {
            node.sides[axis][lane] = bounds->min[axis];
            node.sides[3 + axis][lane] = bounds->max[axis];
        }
    }
    for (size_t lane = 0; lane < count; lane++) {
        bool is_leaf = parts[lane].count <= BVH_LANES;
        node.children[lane] =
            (uint32_t)(is_leaf ? draft->leaves.count | BVH_LEAF : draft->nodes.count / sizeof node);
        if (is_leaf ? !ARRAY_PUSH(&draft->leaves, parts[lane])
                    : !add_node(draft, parts[lane], depth + 1))
            return false;
    }
    memcpy(draft->nodes.items + start, &node, sizeof node);
    return true;
}

static void fill_leaf(BvhLeaf *leaf, const Run *run, const Triangle *triangles, Vec3 centre)
{
    for (size_t lane = 0; lane < BVH_LANES; lane++) {
        leaf->triangles[lane] = lane < run->count ? run->items[lane].triangle : 0;
        for (int corner = 0; corner < 3; corner++) {
            Vec3 at = lane < run->count
                          ? vec3_sub(corner_of(&triangles[leaf->triangles[lane]], corner), centre)
                          : vec3(NAN, NAN, NAN);
            leaf->corners[0][corner][lane] = (float)at.x;
            leaf->corners[1][corner][lane] = (float)at.y;
            leaf->corners[2][corner][lane] = (float)at.z;
        }
    }
}

static Bvh *finish(const Draft *draft, const Triangle *triangles, Vec3 centre)
{
    Bvh *bvh = malloc(sizeof *bvh);
    void *owner = NULL;
    char *bytes =
        pages_allocate(draft->nodes.count + draft->leaves.count * sizeof(BvhLeaf), &owner);
    if (!bvh || !bytes) {
        free(bvh);
        free(owner);
        return NULL;
    }
    *bvh = (Bvh){centre, memcpy(bytes, draft->nodes.items, draft->nodes.count),
                 (BvhLeaf *)(bytes + draft->nodes.count), owner};
    for (size_t i = 0; i < draft->leaves.count; i++)
        fill_leaf(&bvh->leaves[i], &draft->leaves.items[i], triangles, centre);
    return bvh;
}

Bvh *bvh_build(const Triangle *triangles, size_t count, Vec3 centre)
{
    Item *items = calloc(count + 1, sizeof *items);
    Draft draft = {0};
    for (size_t i = 0; items && i < count; i++)
        items[i] = (Item){bounds_of(&triangles[i], centre), (uint32_t)i};
    Bvh *bvh = items && add_node(&draft, run_of(items, count), 1)
                   ? finish(&draft, triangles, centre)
                   : NULL;
    free(items);
    free(draft.nodes.items);
    free(draft.leaves.items);
    return bvh;
}

void bvh_free(Bvh *bvh)
{
    if (bvh)
        free(bvh->memory);
    free(bvh);
}
