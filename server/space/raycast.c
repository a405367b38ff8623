/* Triangles are found by the space's hierarchy, nearest box first. Its floats only rule faces out,
 * and the same ones with AVX2 as without, so a hit and its cost are the same on every processor. */
#include "space/raycast.h"

#include <string.h>

#include "geometry/convex.h"
#include "geometry/simd.h"
#include "geometry/span.h"
#include "space/bvh.h"
#include "space/grid/layout.h"

#define NODE_WORK 3
#define LEAF_WORK 4
#define FACE_WORK 3
#define SPHERE_WORK 48

/* Above what the floats of a test can be out by, as a share of the lengths in it. */
#define ROUNDING 0x1p-20
/* Above the rounding of a point on the longest ray, in metres. */
#define MARGIN 1e-6

/* A heightmap is scanned one piece of the ray at a time. A piece that costs less than the first is
 * doubled. One that would cost more than the second is given up for a shorter one. */
#define CHEAP_WORK 32
#define DEAR_WORK 256

typedef struct {
    const SpaceRay *ray;
    SpaceHit nearest; /* its fraction is the ray's reach until there is one */
    bool has_hit;
    long work;
} Search;

INLINE void try_face(Search *search, const Triangle *face)
{
    const SpaceRay *ray = search->ray;
    Impact impact;
    double gap = 0;
    search->work -= ray->radius > 0 ? SPHERE_WORK : FACE_WORK;
    if (!(face->flags & ray->flags))
        return;
    if (UNLIKELY(ray->radius > 0)) {
        pacer_pause(ray->pacer);
        if (!triangle_sphere_cast(face, ray->from, ray->delta, ray->radius, &impact))
            return;
        gap = impact.fraction > 0 ? ray->radius : vec3_distance(ray->from, impact.point);
    } else if (triangle_ray(face, ray->from, ray->delta, &impact.fraction)) {
        bool faces_away = vec3_dot(face->normal, ray->delta) > 0;
        impact.normal = faces_away ? vec3_sub(vec3(0, 0, 0), face->normal) : face->normal;
    } else {
        return;
    }
    SpaceHit hit = {impact.fraction, impact.normal, face->surface, face->flags, gap};
    if ((hit.fraction < search->nearest.fraction ||
         (hit.fraction == search->nearest.fraction &&
          (!search->has_hit || gap < search->nearest.gap))) &&
        (!ray->test || ray->test(ray->context, face, &hit))) {
        search->nearest = hit;
        search->has_hit = true;
    }
}

typedef float Floats __attribute__((vector_size(4 * BVH_LANES), may_alias));
typedef int32_t Masks __attribute__((vector_size(4 * BVH_LANES)));

#define MAGNITUDE(floats) ((Floats)((Masks)(floats)&INT32_MAX))

/* The ray in a hierarchy's floats. */
typedef struct {
    /* Along each axis. Its start is moved both ways, which grows every box by its radius. */
    float early[3], late[3], per_metre[3];
    unsigned front[3], back[3]; /* a node's sides, as it meets them */
    /* With the axis along which it goes furthest last, and its slopes against that one. */
    unsigned axes[3];
    float from[3], slopes[2], width;
} Slabs;

INLINE void aim_slabs(Slabs *slabs, const SpaceRay *ray, Vec3 centre)
{
    Vec3 start = vec3_sub(ray->from, centre);
    const double from[] = {start.x, start.y, start.z},
                 delta[] = {ray->delta.x, ray->delta.y, ray->delta.z};
    unsigned longest = fabs(delta[1]) > fabs(delta[0]);
    longest = fabs(delta[2]) > fabs(delta[longest]) ? 2 : longest;
    double growth =
        ray->radius + MARGIN +
        (fabs(start.x) + fabs(start.y) + fabs(start.z) + fabs(delta[longest]) + ray->radius) *
            ROUNDING;
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < 3; axis++) {
        double way = copysign(1, delta[axis]);
        slabs->early[axis] = (float)(from[axis] + way * growth);
        slabs->late[axis] = (float)(from[axis] - way * growth);
        slabs->per_metre[axis] = 1 / (float)(way * greater(fabs(delta[axis]), MARGIN * ROUNDING));
        slabs->front[axis] = axis + 3 * (way < 0);
        slabs->back[axis] = axis + 3 * (way > 0);
        slabs->axes[axis] = (longest + 1 + axis) % 3;
        slabs->from[axis] = (float)from[slabs->axes[axis]];
    }
    for (int i = 0; i < 2; i++)
        slabs->slopes[i] = (float)delta[slabs->axes[i]] * slabs->per_metre[longest];
    slabs->width = (float)(M_SQRT2 * growth);
}

/* Marks the triangles that hold the ray when they are seen along it, or miss by less than its width
 * and the rounding. */
INLINE void test_leaf(const BvhLeaf *leaf, const Slabs *slabs, Masks *found)
{
    const Floats *xs = (const Floats *)leaf->corners[slabs->axes[0]],
                 *ys = (const Floats *)leaf->corners[slabs->axes[1]],
                 *zs = (const Floats *)leaf->corners[slabs->axes[2]];
    Floats x[3], y[3], spread = {0}, depth = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Floats z = zs[i] - slabs->from[2];
        x[i] = xs[i] - slabs->from[0] - z * slabs->slopes[0];
        y[i] = ys[i] - slabs->from[1] - z * slabs->slopes[1];
        spread += MAGNITUDE(x[i]) + MAGNITUDE(y[i]);
        depth += MAGNITUDE(z);
    }
    Floats width = (spread + depth) * (float)ROUNDING + slabs->width,
           slack = width * (spread + 4 * width);
    Floats a = x[1] * y[2] - y[1] * x[2], b = x[2] * y[0] - y[2] * x[0],
           c = x[0] * y[1] - y[0] * x[1];
    *found = ((a >= -slack) & (b >= -slack) & (c >= -slack)) |
             ((a <= slack) & (b <= slack) & (c <= slack));
}

/* Gives a bit for each marked lane. */
typedef unsigned LaneBits(const Masks *masks);

INLINE unsigned bits_portably(const Masks *masks)
{
    unsigned bits = 0;
    for (int lane = 0; lane < BVH_LANES; lane++)
        bits |= ((unsigned)(*masks)[lane] & 1) << lane;
    return bits;
}

/* Gives a bit for each box that the ray enters by `reach`, and the fraction at which it does. */
typedef unsigned NodeTest(const BvhNode *node, const Slabs *slabs, float reach, float *enters);

INLINE unsigned test_portably(const BvhNode *node, const Slabs *slabs, float reach, float *enters)
{
    unsigned mask = 0;
    for (int lane = 0; lane < BVH_LANES; lane++) {
        float enter = 0, leave = reach;
        for (int i = 0; i < 3; i++) {
            float in = (node->sides[slabs->front[i]][lane] - slabs->early[i]) * slabs->per_metre[i],
                  out = (node->sides[slabs->back[i]][lane] - slabs->late[i]) * slabs->per_metre[i];
            enter = in > enter ? in : enter;
            leave = out < leave ? out : leave;
        }
        enters[lane] = enter;
        mask |= (unsigned)(enter <= leave) << lane;
    }
    return mask;
}

/* The bits of a fraction, which is never negative, sort as it does. */
INLINE uint64_t rank_of(float fraction, uint32_t child)
{
    uint32_t bits;
    memcpy(&bits, &fraction, sizeof bits);
    return (uint64_t)(bits & INT32_MAX) << 32 | child;
}

/* Gives the nearest of the children in `mask`. The others wait, with the nearest of them on top. */
INLINE uint32_t take_nearest(const BvhNode *node, const float *enters, unsigned mask,
                             uint64_t **top)
{
    uint32_t child = node->children[__builtin_ctz(mask)];
    if (!(mask & (mask - 1)))
        return child;
    uint64_t nearest = rank_of(enters[__builtin_ctz(mask)], child);
    for (uint64_t *first = *top; (mask &= mask - 1);) {
        uint64_t other = rank_of(enters[__builtin_ctz(mask)], node->children[__builtin_ctz(mask)]);
        for (uint64_t *at = first; at < *top; at++) {
            uint64_t waiting = *at;
            *at = waiting > other ? waiting : other;
            other ^= waiting ^ *at;
        }
        *(*top)++ = nearest > other ? nearest : other;
        nearest = nearest > other ? other : nearest;
    }
    return (uint32_t)nearest;
}

INLINE void descend(Search *search, const Space *space, NodeTest *test, LaneBits *bits_of)
{
    const Bvh *bvh = space->bvh;
    Slabs slabs;
    aim_slabs(&slabs, search->ray, bvh->centre);
    uint64_t stack[BVH_MAX_DEPTH * BVH_LANES], *top = stack;
    float reach = (float)search->nearest.fraction;
    uint32_t *hint = search->ray->hint, first = hint ? *hint : 0;
    if (first)
        *top++ = 0;
    for (uint32_t child = first;; child = (uint32_t)*top) {
        unsigned mask = 1;
        while (mask && !(child & BVH_LEAF)) {
            const BvhNode *node = &bvh->nodes[child];
            float enters[BVH_LANES];
            search->work -= NODE_WORK;
            mask = test(node, &slabs, reach, enters);
            if (mask)
                child = take_nearest(node, enters, mask, &top);
        }
        if (mask) {
            const BvhLeaf *leaf = &bvh->leaves[child ^ BVH_LEAF];
            Masks found;
            __builtin_prefetch(leaf->triangles);
            search->work -= LEAF_WORK;
            test_leaf(leaf, &slabs, &found);
            for (mask = bits_of(&found); mask; mask &= mask - 1) {
                const Triangle *face =
                    &space->triangles.items[leaf->triangles[__builtin_ctz(mask)]];
                __builtin_prefetch(face);
                __builtin_prefetch(&face->c);
                try_face(search, face);
            }
            if (hint && search->has_hit) {
                *hint = child;
                return;
            }
            reach = (float)search->nearest.fraction;
        }
        do {
            if (top == stack || search->work < 0)
                return;
        } while (*--top > rank_of(reach, UINT32_MAX));
    }
}

static void descend_portably(Search *search, const Space *space)
{
    descend(search, space, test_portably, bits_portably);
}

#ifdef HAS_AVX2
#include <immintrin.h>

/* NOLINTBEGIN(portability-simd-intrinsics): these have portable forms. */
AVX2 INLINE unsigned test_with_avx2(const BvhNode *node, const Slabs *slabs, float reach,
                                    float *enters)
{
    __m256 enter = _mm256_setzero_ps(), leave = _mm256_set1_ps(reach);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        __m256 front = _mm256_load_ps(node->sides[slabs->front[i]]),
               back = _mm256_load_ps(node->sides[slabs->back[i]]);
        enter = _mm256_max_ps((front - slabs->early[i]) * slabs->per_metre[i], enter);
        leave = _mm256_min_ps((back - slabs->late[i]) * slabs->per_metre[i], leave);
    }
    _mm256_storeu_ps(enters, enter);
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(enter, leave, _CMP_LE_OQ));
}

AVX2 INLINE unsigned bits_with_avx2(const Masks *masks)
{
    return (unsigned)_mm256_movemask_ps((__m256)*masks);
}
/* NOLINTEND(portability-simd-intrinsics) */

AVX2 static void descend_with_avx2(Search *search, const Space *space)
{
    descend(search, space, test_with_avx2, bits_with_avx2);
}
#endif

static void cast_at_triangles(Search *search, const Space *space)
{
#ifdef HAS_AVX2
    if (space->grid->vectors) {
        descend_with_avx2(search, space);
        return;
    }
#endif
    descend_portably(search, space);
}

static bool visit_field_face(void *context, const Triangle *face)
{
    try_face(context, face);
    return true;
}

/* Pieces grow high above the land and shrink near it, so the cost doesn't follow the length. */
static void cast_at_field(Search *search, const Field *field)
{
    const SpaceRay *ray = search->ray;
    Span span = {0, search->nearest.fraction};
    double margin = ray->radius + MARGIN, length = greater(vec3_length(ray->delta), MARGIN),
           shortest = greater(field->cell, ray->radius), piece = 4 * shortest;
    if (!span_clip_box(&span, ray->from, ray->delta, box_grown(field->bounds, margin)))
        return;
    while (search->work >= 0) {
        double last = lesser(span.leave, search->nearest.fraction),
               end = lesser(span.enter + piece / length, last);
        Box box = box_grown(box_between(vec3_add(ray->from, vec3_scale(ray->delta, span.enter)),
                                        vec3_add(ray->from, vec3_scale(ray->delta, end))),
                            margin);
        long allowed = piece > shortest ? DEAR_WORK : search->work, left = allowed;
        bool whole = field_scan(field, &box, SPLIT_OWN, visit_field_face, search, &left);
        search->work -= allowed - left;
        if (!whole) {
            piece = greater(piece / 4, shortest);
            continue;
        }
        if (end >= lesser(last, search->nearest.fraction))
            return;
        span.enter = end;
        if (allowed - left < CHEAP_WORK)
            piece *= 2;
    }
}

bool space_cast(const Space *space, const SpaceRay *ray, SpaceHit *hit, long *work)
{
    Search search = {.ray = ray, .nearest.fraction = ray->reach, .work = *work};
    if (space->bvh)
        cast_at_triangles(&search, space);
    for (size_t i = 0;
         i < space->fields.count && !ray->skips_fields && !(ray->hint && search.has_hit); i++)
        cast_at_field(&search, &space->fields.items[i]);
    *work = search.work;
    if (search.work < 0 || !search.has_hit)
        return false;
    *hit = search.nearest;
    return true;
}

bool space_ray(const Space *space, Vec3 from, Vec3 to, uint32_t flags, SpaceHit *hit, long *work)
{
    SpaceRay ray = {.from = from, .delta = vec3_sub(to, from), .reach = 1, .flags = flags};
    return space_cast(space, &ray, hit, work);
}
