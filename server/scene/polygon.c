#include "scene/polygon.h"

#include <string.h>

#include "geometry/measures.h"

static double turn(Vec3 a, Vec3 b, Vec3 c, Vec3 normal)
{
    return vec3_dot(area_normal(a, b, c), normal);
}

static bool is_ear(const Vec3 *corners, size_t count, size_t tip, Vec3 normal)
{
    Vec3 a = corners[tip - 1], b = corners[tip % count], c = corners[(tip + 1) % count];
    if (turn(a, b, c, normal) <= 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        Vec3 p = corners[i];
        if (!vec3_equal(p, a) && !vec3_equal(p, b) && !vec3_equal(p, c) &&
            turn(c, a, p, normal) >= 0 && turn(a, b, p, normal) >= 0 && turn(b, c, p, normal) >= 0)
            return false;
    }
    return true;
}

/* From 1 to `count`, which stands for corner 0. A polygon with no ear is cut as a fan. */
static size_t find_tip(const Vec3 *corners, size_t count)
{
    Vec3 normal = {0, 0, 0};
    for (size_t i = 2; i < count; i++)
        normal = vec3_add(normal, area_normal(corners[0], corners[i - 1], corners[i]));
    for (size_t tip = 1; tip <= count; tip++)
        if (is_ear(corners, count, tip, normal))
            return tip;
    return 1;
}

void polygon_cut_ear(Vec3 *corners, size_t count, Vec3 ear[3])
{
    size_t tip = count == 3 ? 1 : find_tip(corners, count);
    for (size_t i = 0; i < 3; i++)
        ear[i] = corners[(tip - 1 + i) % count];
    tip %= count;
    memmove(corners + tip, corners + tip + 1, (count - tip - 1) * sizeof *corners);
}
