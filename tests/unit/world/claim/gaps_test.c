#include <criterion/criterion.h>

#include "bake/props/gaps.h"
#include "base/random.h"
#include "geometry/triangle.h"

static Points scatter_on_sphere(Random *random, size_t count, double radius)
{
    Points points = {0};
    while (points.count < count) {
        Vec3 way = {.x = random_between(random, -1, 1)};
        way.y = random_between(random, -1, 1);
        way.z = random_between(random, -1, 1);
        cr_assert(ARRAY_PUSH(&points, vec3_scale(way, radius / vec3_length(way))));
    }
    return points;
}

Test(gaps, each_point_outside_a_hull_gets_its_distance_from_the_nearest_of_all_facets)
{
    Random random = {1};
    Points corners = scatter_on_sphere(&random, 150, 5);
    Points points = scatter_on_sphere(&random, 1000, 5.01);
    Polytope hull = {0};
    cr_assert(polytope_wrap(&corners, &hull));
    Gap *gaps = gaps_measure(&hull, &points, 0);
    cr_assert(gaps);
    for (size_t i = 0; i < points.count; i++) {
        const Vec3 *at = hull.points.items, point = points.items[i];
        double least = INFINITY;
        for (size_t k = 0; k < hull.facets.count; k++) {
            const uint32_t *c = hull.facets.items[k].corners;
            Triangle facet;
            if (triangle_make(&facet, at[c[0]], at[c[1]], at[c[2]]))
                least = lesser(least, vec3_distance(point, triangle_closest(&facet, point)));
        }
        cr_assert(fabs(gaps[i].distance - least) < 1e-9, "%g, not %g", gaps[i].distance, least);
    }
    free(gaps);
    polytope_free(&hull);
    free(corners.items);
    free(points.items);
}
