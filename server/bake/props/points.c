#include "bake/props/points.h"

#include "geometry/pose.h"

#define MAX_CIRCLE_POINTS 1024
#define MAX_SPHERE_RINGS 96

/* A multiple of four, so that the ends of both axes are among them. */
static int circle_steps(double radius)
{
    double quarter = ceil(M_PI / 4 * sqrt(radius / (2 * SAMPLING_LOSS)));
    return 4 * (int)clamp(quarter, 1, MAX_CIRCLE_POINTS / 4.0);
}

static bool add_ring(Points *points, int steps, double size, double z)
{
    for (int i = 0; i < steps; i++) {
        double angle = 360.0 * i / steps;
        if (!ARRAY_PUSH(points, vec3(size * cos_degrees(angle), size * sin_degrees(angle), z)))
            return false;
    }
    return true;
}

bool points_add_circle(Points *points, double radius, double z)
{
    return add_ring(points, circle_steps(radius), 1, z);
}

bool points_add_sphere(Points *points, double radius)
{
    /* A cell's diagonal sags twice as much as its side. */
    int rings = (int)lesser(circle_steps(2 * radius) / 2.0, MAX_SPHERE_RINGS);
    for (int i = 0; i <= rings; i++) {
        double angle = 180.0 * i / rings, size = sin_degrees(angle);
        int steps = size > 0 ? 4 * (int)ceil(rings * size / 2) : 1;
        if (!add_ring(points, steps, size, cos_degrees(angle)))
            return false;
    }
    return true;
}

bool points_add_box(Points *points, Vec3 half)
{
    for (int i = 0; i < 8; i++)
        if (!ARRAY_PUSH(points,
                        vec3_times(half, vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1))))
            return false;
    return true;
}
