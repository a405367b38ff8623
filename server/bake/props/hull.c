#include "bake/props/hull.h"

#include <stdlib.h>

#include "bake/props/gaps.h"

/* What each step may lose, in metres. A bare hull is sampled and thinned: under 1 cm. One with a
 * margin is thinned finely, has a ball sampled round each corner, and is thinned again: under 2. */
#define THINNING_LOSS 0.0075
#define FINE_THINNING_LOSS 0.005
#define ROUNDING_LOSS 0.012

/* A hull with no more corners than this keeps them all. */
#define FEW_CORNERS 32

/* The point that a facet leaves furthest outside. */
typedef struct {
    Vec3 point;
    double distance;
} Outlier;

/* Keeps the worst outlier of each facet, and drops from `rest` what is near enough already. */
static bool keep_outliers(const Polytope *hull, double loss, Points *rest, Points *kept)
{
    Outlier *outliers = calloc(hull->facets.count + 1, sizeof *outliers);
    Gap *gaps = outliers ? gaps_measure(hull, rest, loss) : NULL;
    if (!gaps) {
        free(outliers);
        return false;
    }
    size_t left = 0;
    for (size_t i = 0; i < rest->count; i++) {
        Vec3 point = rest->items[i];
        if (gaps[i].distance <= loss)
            continue;
        rest->items[left++] = point;
        if (gaps[i].distance > outliers[gaps[i].facet].distance)
            outliers[gaps[i].facet] = (Outlier){point, gaps[i].distance};
    }
    free(gaps);
    rest->count = left;
    double worst = 0;
    for (size_t i = 0; i < hull->facets.count; i++)
        worst = greater(worst, outliers[i].distance);
    bool ok = true;
    /* Lesser ones wait, since the worst may bring them in. */
    for (size_t i = 0; ok && left > 0 && i < hull->facets.count; i++)
        if (outliers[i].distance > 0.8 * worst && kept->count < MAX_HULL_POINTS)
            ok = ARRAY_PUSH(kept, outliers[i].point);
    free(outliers);
    return ok;
}

static Vec3 furthest(const Points *points, Vec3 direction)
{
    Vec3 best = points->items[0];
    for (size_t i = 1; i < points->count; i++)
        if (vec3_dot(vec3_sub(points->items[i], best), direction) > 0)
            best = points->items[i];
    return best;
}

/* Builds the hull anew from `kept`, adding its old corners until none is more than `loss` away. */
static bool thin(Polytope *hull, Points *kept, double loss)
{
    if (hull->points.count <= FEW_CORNERS)
        return true;
    Points rest = hull->points;
    hull->points = (Points){0};
    bool ok = true;
    for (int i = 0, seeds = kept->count ? 0 : 6; ok && i < seeds; i++)
        ok = ARRAY_PUSH(kept, furthest(&rest, axis_direction(i)));
    for (size_t wrapped = 0; ok && wrapped < kept->count;) {
        wrapped = kept->count;
        ok = polytope_wrap(kept, hull) && keep_outliers(hull, loss, &rest, kept);
    }
    free(rest.items);
    kept->count = 0;
    return ok;
}

/* Each facet moved out whole, so that a plain hull's sides stay flat and exact. */
static bool add_moved_facets(const Polytope *hull, double margin, Points *points)
{
    for (size_t i = 0; i < 3 * hull->facets.count; i++) {
        const Facet *facet = &hull->facets.items[i / 3];
        if (!ARRAY_PUSH(points, vec3_add(hull->points.items[facet->corners[i % 3]],
                                         vec3_scale(facet->normal, margin))))
            return false;
    }
    return true;
}

/* Marks the corners of a hull from which `direction` leads inward, or nearly along an edge. */
static void mark_hidden(const Polytope *hull, Vec3 direction, double slack, bool *hidden)
{
    for (size_t i = 0; i < hull->points.count; i++)
        hidden[i] = false;
    for (size_t i = 0; i < 3 * hull->facets.count; i++) {
        const uint32_t *c = hull->facets.items[i / 3].corners;
        uint32_t from = c[i % 3], to = c[(i + 1) % 3];
        Vec3 edge = vec3_sub(hull->points.items[to], hull->points.items[from]);
        double along = vec3_dot(edge, direction);
        if (along * along > slack * vec3_dot(edge, edge))
            hidden[along > 0 ? from : to] = true;
    }
}

/* The part of the ball round each corner that can show. */
static bool add_balls(const Polytope *hull, double margin, Points *points)
{
    Points ball = {0};
    bool *hidden = calloc(hull->points.count + 1, sizeof *hidden);
    bool ok = hidden && points_add_sphere(&ball, margin);
    for (size_t i = 0; ok && i < ball.count; i++) {
        mark_hidden(hull, ball.items[i], 2 * SAMPLING_LOSS / margin, hidden);
        Vec3 out = vec3_scale(ball.items[i], margin);
        for (size_t k = 0; ok && k < hull->points.count; k++)
            ok = hidden[k] || ARRAY_PUSH(points, vec3_add(hull->points.items[k], out));
    }
    free(ball.items);
    free(hidden);
    return ok;
}

static bool grow(Polytope *hull, double margin, Points *kept)
{
    Points grown = {0};
    bool ok = (hull->points.count > FEW_CORNERS || add_moved_facets(hull, margin, kept)) &&
              add_moved_facets(hull, margin, &grown) && add_balls(hull, margin, &grown) &&
              polytope_wrap(&grown, hull) && thin(hull, kept, ROUNDING_LOSS);
    free(grown.items);
    return ok;
}

static bool fill(Hull *hull, const Polytope *from)
{
    hull->bounds = box_empty();
    bool ok = true;
    for (size_t i = 0; ok && i < from->points.count; i++) {
        hull->bounds = box_with(hull->bounds, from->points.items[i]);
        ok = ARRAY_PUSH(&hull->points, from->points.items[i]);
    }
    for (size_t i = 0; ok && i < 3 * from->facets.count; i++)
        ok = ARRAY_PUSH(&hull->corners, from->facets.items[i / 3].corners[i % 3]);
    return ok;
}

/* Frees the polytope, which is of use only if `ok`. */
static Hull *finish(Polytope *polytope, bool ok, const Points *points, Error *error)
{
    Hull *hull = hull_create();
    ok = ok && hull && fill(hull, polytope);
    polytope_free(polytope);
    if (ok)
        return hull;
    hull_release(hull);
    error_set(error, ERROR_INVALID, "no convex hull could be made of its %zu points",
              points->count);
    return NULL;
}

Hull *hull_wrap(const Points *points, double margin, Error *error)
{
    Polytope polytope = {0};
    Points kept = {0};
    bool grows = margin > SAMPLING_LOSS;
    bool ok = polytope_wrap(points, &polytope) &&
              thin(&polytope, &kept, grows ? FINE_THINNING_LOSS : THINNING_LOSS) &&
              (!grows || grow(&polytope, margin, &kept)) &&
              polytope.points.count <= MAX_HULL_POINTS;
    free(kept.items);
    return finish(&polytope, ok, points, error);
}

Hull *hull_wrap_whole(const Points *points, Error *error)
{
    Polytope polytope = {0};
    return finish(&polytope, polytope_wrap(points, &polytope), points, error);
}
