/* Only a facet that faces a point can be its nearest. So the points are halved again and again, and
 * each half keeps only the facets that face some of its box. */
#include "bake/props/gaps.h"

#include <stdlib.h>

#include "geometry/triangle.h"

/* Halving fewer points, or for fewer facets, saves less than it costs. */
#define FEW 16
#define MAX_HALVINGS 40
/* Above the rounding of a distance from a facet in the largest world, in metres. */
#define SLACK 1e-6

typedef struct {
    const Polytope *hull;
    const Vec3 *points;
    double enough;
    Gap *gaps;
} Gauge;

/* Numbers of points or of facets. */
typedef struct {
    size_t *items, count;
} Run;

static double height_over(const Polytope *hull, size_t number, Vec3 point)
{
    const Facet *facet = &hull->facets.items[number];
    return vec3_dot(facet->normal, vec3_sub(point, hull->points.items[facet->corners[0]]));
}

static Gap gap_of(const Gauge *gauge, Vec3 point, Run facets)
{
    const Vec3 *at = gauge->hull->points.items;
    Gap gap = {.distance = INFINITY};
    for (size_t i = 0; i < facets.count && gap.distance > gauge->enough; i++) {
        const uint32_t *c = gauge->hull->facets.items[facets.items[i]].corners;
        Triangle triangle;
        if (height_over(gauge->hull, facets.items[i], point) <= 0 ||
            !triangle_make(&triangle, at[c[0]], at[c[1]], at[c[2]]))
            continue;
        double distance = vec3_distance(point, triangle_closest(&triangle, point));
        if (distance < gap.distance)
            gap = (Gap){distance, facets.items[i]};
    }
    return isfinite(gap.distance) ? gap : (Gap){0};
}

/* They stay in order, since the first of two that are as near wins. */
static Run facing(const Polytope *hull, Run facets, Box box)
{
    Run kept = {malloc((facets.count + 1) * sizeof *kept.items), 0};
    for (size_t i = 0; kept.items && i < facets.count; i++) {
        Vec3 out = hull->facets.items[facets.items[i]].normal;
        Vec3 corner = {out.x > 0 ? box.max.x : box.min.x, out.y > 0 ? box.max.y : box.min.y,
                       out.z > 0 ? box.max.z : box.min.z};
        if (!(height_over(hull, facets.items[i], corner) < -SLACK))
            kept.items[kept.count++] = facets.items[i];
    }
    return kept;
}

/* Puts first those in the lower half of the box's longest side, and counts them. */
static size_t halve(const Vec3 *at, Run points, Box box)
{
    Vec3 size = vec3_sub(box.max, box.min);
    Vec3 along = axis_direction(size.x >= greater(size.y, size.z) ? 0 : size.y >= size.z ? 2 : 4);
    double middle = vec3_dot(along, vec3_lerp(box.min, box.max, 0.5));
    size_t lower = 0;
    for (size_t i = 0; i < points.count; i++) {
        size_t point = points.items[i];
        if (vec3_dot(along, at[point]) < middle) {
            points.items[i] = points.items[lower];
            points.items[lower++] = point;
        }
    }
    return lower;
}

static bool measure(const Gauge *gauge, Run points, Run facets, int halvings)
{
    Box box = box_empty();
    for (size_t i = 0; i < points.count; i++)
        box = box_with(box, gauge->points[points.items[i]]);
    Run near = facing(gauge->hull, facets, box);
    bool ok = near.items != NULL;
    if (ok && points.count > FEW && near.count > FEW && halvings < MAX_HALVINGS) {
        size_t lower = halve(gauge->points, points, box);
        ok = measure(gauge, (Run){points.items, lower}, near, halvings + 1) &&
             measure(gauge, (Run){points.items + lower, points.count - lower}, near, halvings + 1);
    } else {
        for (size_t i = 0; i < points.count; i++)
            gauge->gaps[points.items[i]] = gap_of(gauge, gauge->points[points.items[i]], near);
    }
    free(near.items);
    return ok;
}

static Run all_of(size_t count)
{
    Run run = {malloc((count + 1) * sizeof *run.items), 0};
    for (; run.items && run.count < count; run.count++)
        run.items[run.count] = run.count;
    return run;
}

Gap *gaps_measure(const Polytope *hull, const Points *points, double enough)
{
    Gauge gauge = {hull, points->items, enough, calloc(points->count + 1, sizeof(Gap))};
    Run numbers = all_of(points->count), facets = all_of(hull->facets.count);
    bool ok = gauge.gaps && numbers.items && facets.items && measure(&gauge, numbers, facets, 0);
    free(numbers.items);
    free(facets.items);
    if (ok)
        return gauge.gaps;
    free(gauge.gaps);
    return NULL;
}
