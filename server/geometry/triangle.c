#include "geometry/triangle.h"

#include "geometry/quad.h"

/* Twice the area below which a triangle's normal is rounding noise, in square metres. */
#define LEAST_DOUBLE_AREA 1e-12

bool triangle_make(Triangle *triangle, Vec3 a, Vec3 b, Vec3 c)
{
    Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    double length = vec3_length(normal);
    if (!(length > LEAST_DOUBLE_AREA))
        return false;
    bool flip = normal.y < 0;
    if (flip)
        length = -length;
    normal = vec3(normal.x / length, normal.y / length, normal.z / length);
    *triangle = (Triangle){.normal = normal,
                           .lean = vec2_length(vec2_of(normal)),
                           .a = a,
                           .b = flip ? c : b,
                           .c = flip ? b : c};
    return true;
}

/* Whether a point of the triangle's plane lies within its edges. */
INLINE bool holds(const Triangle *triangle, Vec3 point)
{
    Vec3 a = vec3_sub(triangle->a, point), b = vec3_sub(triangle->b, point),
         c = vec3_sub(triangle->c, point);
    double at_a = vec3_dot(triangle->normal, vec3_cross(b, c));
    double at_b = vec3_dot(triangle->normal, vec3_cross(c, a));
    double at_c = vec3_dot(triangle->normal, vec3_cross(a, b));
    return lesser(lesser(at_a, at_b), at_c) >= -SEAM * (at_a + at_b + at_c);
}

bool triangle_ray(const Triangle *triangle, Vec3 from, Vec3 delta, double *fraction)
{
    double before = vec3_dot(triangle->normal, vec3_sub(from, triangle->a));
    double after = before + vec3_dot(triangle->normal, delta);
    if (before * after > 0 || before == after)
        return false;
    double t = before / (before - after);
    if (!holds(triangle, vec3_add(from, vec3_scale(delta, t))))
        return false;
    *fraction = t;
    return true;
}

INLINE Vec3 edge_closest(Vec3 from, Vec3 to, Vec3 point)
{
    Vec3 edge = vec3_sub(to, from);
    return vec3_lerp(from, to,
                     clamp(vec3_dot(vec3_sub(point, from), edge) / vec3_dot(edge, edge), 0, 1));
}

INLINE Vec3 foot_on_plane(const Triangle *triangle, Vec3 point)
{
    double above = vec3_dot(triangle->normal, vec3_sub(point, triangle->a));
    return vec3_sub(point, vec3_scale(triangle->normal, above));
}

INLINE Vec3 nearer(Vec3 a, Vec3 b, Vec3 point)
{
    Vec3 to_a = vec3_sub(a, point), to_b = vec3_sub(b, point);
    return vec3_dot(to_a, to_a) <= vec3_dot(to_b, to_b) ? a : b;
}

__attribute__((noinline)) Vec3 triangle_closest_portably(const Triangle *triangle, Vec3 point)
{
    Vec3 on_plane = foot_on_plane(triangle, point);
    if (holds(triangle, on_plane))
        return on_plane;
    Vec3 best = nearer(edge_closest(triangle->c, triangle->a, point),
                       edge_closest(triangle->a, triangle->b, point), point);
    return nearer(best, edge_closest(triangle->b, triangle->c, point), point);
}

#ifdef HAS_AVX2
/* The same, with an edge in each lane. */
AVX2 static Vec3 closest_with_avx2(const Triangle *triangle, Vec3 point)
{
    Vec3 on_plane = foot_on_plane(triangle, point);
    if (holds(triangle, on_plane))
        return on_plane;
    Edges edges = edges_of(triangle);
    Quad along_x = edges.to_x - edges.x, along_y = edges.to_y - edges.y,
         along_z = edges.to_z - edges.z;
    Quad t = ((point.x - edges.x) * along_x + (point.y - edges.y) * along_y +
              (point.z - edges.z) * along_z) /
             (along_x * along_x + along_y * along_y + along_z * along_z);
    t = quad_min(quad_max(t, quad_of(0)), quad_of(1));
    Quad x = edges.x + along_x * t, y = edges.y + along_y * t, z = edges.z + along_z * t;
    Quad squared = (x - point.x) * (x - point.x) + (y - point.y) * (y - point.y) +
                   (z - point.z) * (z - point.z);
    int lane = __builtin_ctz(quad_bits(squared == quad_least(squared)) | 8);
    return vec3(x[lane], y[lane], z[lane]);
}
#endif

Vec3 triangle_closest(const Triangle *triangle, Vec3 point)
{
#ifdef HAS_AVX2
    if (simd_is_available())
        return closest_with_avx2(triangle, point);
#endif
    return triangle_closest_portably(triangle, point);
}
