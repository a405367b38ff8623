#include "geometry/span.h"

static bool narrow(Span *span, double a, double b)
{
    *span = (Span){greater(span->enter, lesser(a, b)), lesser(span->leave, greater(a, b))};
    return span->enter <= span->leave;
}

static bool clip_axis(Span *span, double from, double delta, double low, double high)
{
    if (delta == 0)
        return from >= low && from <= high;
    return narrow(span, (low - from) / delta, (high - from) / delta);
}

/* The circle is round the origin. Working from the nearest approach keeps a long ray precise. */
static bool clip_circle(Span *span, Vec2 from, Vec2 delta, double radius)
{
    double run = vec2_dot(delta, delta);
    double middle = run > 0 ? -vec2_dot(from, delta) / run : 0;
    Vec2 nearest = vec2_add(from, vec2_scale(delta, middle));
    double depth = radius * radius - vec2_dot(nearest, nearest);
    if (depth < 0 || run == 0)
        return depth >= 0;
    double half = sqrt(depth / run);
    return narrow(span, middle - half, middle + half);
}

bool span_clip_box(Span *span, Vec3 from, Vec3 delta, Box box)
{
    return clip_axis(span, from.x, delta.x, box.min.x, box.max.x) &&
           clip_axis(span, from.y, delta.y, box.min.y, box.max.y) &&
           clip_axis(span, from.z, delta.z, box.min.z, box.max.z);
}

bool span_enters_cylinder(Vec3 from, Vec3 delta, Vec3 base, double radius, double height,
                          double *fraction, Vec3 *normal)
{
    Vec3 start = vec3_sub(from, base);
    Span span = {-INFINITY, 1};
    if (!clip_circle(&span, vec2_of(start), vec2_of(delta), radius))
        return false;
    double at_side = span.enter;
    if (!clip_axis(&span, start.y, delta.y, 0, height) || span.enter <= 0)
        return false;
    *fraction = span.enter;
    Vec2 outward = vec2_of(vec3_add(start, vec3_scale(delta, span.enter)));
    *normal = span.enter == at_side ? vec2_at(vec2_scale(outward, 1 / vec2_length(outward)), 0)
                                    : vec3(0, delta.y < 0 ? 1 : -1, 0);
    return true;
}
