#include "geometry/polygon.h"

static double along(Vec3 point, Axis axis)
{
    return axis == AXIS_Y ? point.y : axis == AXIS_X ? point.x : point.z;
}

bool polygon_clip(const Polygon *whole, Axis axis, double low, double high, Polygon *part)
{
    part->count = 0;
    Vec3 from = whole->corners[whole->count - 1];
    for (int i = 0; i < whole->count; i++) {
        Vec3 to = whole->corners[i];
        double start = along(from, axis), end = along(to, axis);
        double first = start < end ? low : high, second = start < end ? high : low;
        if ((start - first) * (end - first) < 0)
            polygon_add(part, vec3_lerp(from, to, (first - start) / (end - start)));
        if ((start - second) * (end - second) < 0)
            polygon_add(part, vec3_lerp(from, to, (second - start) / (end - start)));
        if (end >= low && end <= high)
            polygon_add(part, to);
        from = to;
    }
    return part->count > 0;
}

Box polygon_bounds(const Polygon *polygon)
{
    Box bounds = box_empty();
    for (int i = 0; i < polygon->count; i++)
        bounds = box_with(bounds, polygon->corners[i]);
    return bounds;
}
