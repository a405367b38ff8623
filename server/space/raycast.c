/* Triangles are found by the space's hierarchy, nearest box first. Its floats only rule faces out,
 * and the same ones with AVX2 as without, so a hit and its cost are the same on every processor. */
#include "space/raycast.h"

#include "geometry/convex.h"
#include "geometry/simd.h"
#include "geometry/span.h"
#include "space/bvh.h"
#include "space/grid/layout.h"

#define NODE_WORK 2
#define FACE_WORK 3
#define SPHERE_WORK 48

/* Above what the floats of a box test can be out by, as a share of the lengths in it. */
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
    search->work -= ray->radius > 0 ? SPHERE_WORK : FACE_WORK;
    if (!(face->flags & ray->flags))
        return;
    if (UNLIKELY(ray->radius > 0)) {
        if (!triangle_sphere_cast(face, ray->from, ray->delta, ray->radius, &impact))
            return;
    } else if (triangle_ray(face, ray->from, ray->delta, &impact.fraction)) {
        bool faces_away = vec3_dot(face->normal, ray->delta) > 0;
        impact.normal = faces_away ? vec3_sub(vec3(0, 0, 0), face->normal) : face->normal;
    } else {
        return;
    }
    SpaceHit hit = {impact.fraction, impact.normal, face->surface, face->flags};
    if ((search->has_hit ? hit.fraction < search->nearest.fraction : hit.fraction <= ray->reach) &&
        (!ray->test || ray->test(ray->context, face, &hit))) {
        search->nearest = hit;
        search->has_hit = true;
    }
}

/* The ray along each axis. Its start is moved both ways, which grows every box by its radius. */
typedef struct {
    float early[3], late[3], per_metre[3];
    unsigned front[3], back[3]; /* a node's sides, as it meets them */
} Slabs;

INLINE Slabs slabs_of(const SpaceRay *ray, Vec3 centre)
{
    Vec3 start = vec3_sub(ray->from, centre);
    const double from[] = {start.x, start.y, start.z},
                 delta[] = {ray->delta.x, ray->delta.y, ray->delta.z};
    Slabs slabs;
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < 3; axis++) {
        double run = fabs(delta[axis]), way = copysign(1, delta[axis]),
               growth = ray->radius + (fabs(from[axis]) + run + ray->radius) * ROUNDING + MARGIN;
        slabs.early[axis] = (float)(from[axis] + way * growth);
        slabs.late[axis] = (float)(from[axis] - way * growth);
        slabs.per_metre[axis] = 1 / (float)(way * greater(run, MARGIN * ROUNDING));
        slabs.front[axis] = axis + 3 * (way < 0);
        slabs.back[axis] = axis + 3 * (way > 0);
    }
    return slabs;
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

typedef struct {
    uint32_t child;
    float enter;
} Waiting;

INLINE void descend(Search *search, const Space *space, NodeTest *test)
{
    const Slabs slabs = slabs_of(search->ray, space->bvh->centre);
    const BvhNode *nodes = space->bvh->nodes;
    Waiting stack[BVH_MAX_DEPTH * BVH_LANES], *top = stack;
    for (uint32_t child = 0; search->work >= 0;) {
        if (child & BVH_TRIANGLE) {
            try_face(search, &space->triangles.items[child ^ BVH_TRIANGLE]);
        } else {
            const BvhNode *node = &nodes[child];
            float enters[BVH_LANES];
            unsigned mask = test(node, &slabs, (float)search->nearest.fraction, enters);
            search->work -= NODE_WORK;
            if (mask) {
                /* The nearest comes next, and the others wait with the nearest of them on top. */
                Waiting next = {node->children[__builtin_ctz(mask)], enters[__builtin_ctz(mask)]};
                for (Waiting *first = top; (mask &= mask - 1);) {
                    Waiting other = {node->children[__builtin_ctz(mask)],
                                     enters[__builtin_ctz(mask)]},
                            further = other.enter < next.enter ? next : other, *at = top++;
                    next = other.enter < next.enter ? other : next;
                    for (; at > first && at[-1].enter < further.enter; at--)
                        *at = at[-1];
                    *at = further;
                }
                child = next.child;
                continue;
            }
        }
        do {
            if (top == stack)
                return;
        } while ((--top)->enter > (float)search->nearest.fraction);
        child = top->child;
    }
}

static void descend_portably(Search *search, const Space *space)
{
    descend(search, space, test_portably);
}

#ifdef HAS_AVX2
/* NOLINTBEGIN(portability-simd-intrinsics): test_portably is its other form. */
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
/* NOLINTEND(portability-simd-intrinsics) */

AVX2 static void descend_with_avx2(Search *search, const Space *space)
{
    descend(search, space, test_with_avx2);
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
    for (size_t i = 0; i < space->fields.count; i++)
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
