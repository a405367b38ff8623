/* Vectors and boxes, in metres. Inside Footing, Y is up and axes are right-handed; a Vec2 is a
 * place in the floor plan. */
#ifndef FOOTING_GEOMETRY_VEC_H
#define FOOTING_GEOMETRY_VEC_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y, z;
} Vec3;

typedef struct {
    double x, z;
} Vec2;

typedef struct {
    Vec3 min, max;
} Box;

/* Unlike fmin and fmax, each is one instruction. GCC has to be told which, or it often makes a
 * branch, which geometry mispredicts. */
static inline double lesser(double a, double b)
{
#if defined(__x86_64__) && !defined(__clang__)
    __asm__("%vminsd %1, %d0" : "+x"(a) : "x"(b));
    return a;
#else
    return a < b ? a : b;
#endif
}
static inline double greater(double a, double b)
{
#if defined(__x86_64__) && !defined(__clang__)
    __asm__("%vmaxsd %1, %d0" : "+x"(a) : "x"(b));
    return a;
#else
    return a > b ? a : b;
#endif
}
static inline double clamp(double value, double low, double high)
{
    return lesser(greater(value, low), high);
}

static inline Vec3 vec3(double x, double y, double z)
{
    return (Vec3){x, y, z};
}
static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline Vec3 vec3_scale(Vec3 a, double k)
{
    return vec3(a.x * k, a.y * k, a.z * k);
}
static inline Vec3 vec3_times(Vec3 a, Vec3 b)
{
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline Vec3 vec3_lerp(Vec3 a, Vec3 b, double t)
{
    return vec3_add(a, vec3_scale(vec3_sub(b, a), t));
}
static inline Vec3 vec3_raised(Vec3 a, double height)
{
    return vec3(a.x, a.y + height, a.z);
}
static inline double vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline double vec3_length(Vec3 a)
{
    return sqrt(vec3_dot(a, a));
}
static inline double vec3_distance(Vec3 a, Vec3 b)
{
    return vec3_length(vec3_sub(a, b));
}
static inline Vec3 vec3_min(Vec3 a, Vec3 b)
{
    return vec3(lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z));
}
static inline Vec3 vec3_max(Vec3 a, Vec3 b)
{
    return vec3(greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z));
}
static inline bool vec3_equal(Vec3 a, Vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* False for NaN too. */
static inline bool vec3_within(Vec3 a, double limit)
{
    return fabs(a.x) <= limit && fabs(a.y) <= limit && fabs(a.z) <= limit;
}

static inline Vec2 vec2(double x, double z)
{
    return (Vec2){x, z};
}
static inline Vec2 vec2_of(Vec3 a)
{
    return vec2(a.x, a.z);
}
static inline Vec3 vec2_at(Vec2 a, double y)
{
    return vec3(a.x, y, a.z);
}
static inline Vec2 vec2_add(Vec2 a, Vec2 b)
{
    return vec2(a.x + b.x, a.z + b.z);
}
static inline Vec2 vec2_sub(Vec2 a, Vec2 b)
{
    return vec2(a.x - b.x, a.z - b.z);
}
static inline Vec2 vec2_scale(Vec2 a, double k)
{
    return vec2(a.x * k, a.z * k);
}
static inline double vec2_dot(Vec2 a, Vec2 b)
{
    return a.x * b.x + a.z * b.z;
}
static inline double vec2_cross(Vec2 a, Vec2 b)
{
    return a.x * b.z - a.z * b.x;
}
static inline bool vec2_equal(Vec2 a, Vec2 b)
{
    return a.x == b.x && a.z == b.z;
}
static inline double vec2_length(Vec2 a)
{
    return sqrt(vec2_dot(a, a));
}

static inline Box box_empty(void)
{
    return (Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}
static inline bool box_is_empty(Box box)
{
    return box.min.x > box.max.x;
}
static inline Box box_between(Vec3 a, Vec3 b)
{
    return (Box){vec3_min(a, b), vec3_max(a, b)};
}
static inline Box box_with(Box box, Vec3 point)
{
    return (Box){vec3_min(box.min, point), vec3_max(box.max, point)};
}
static inline Box box_union(Box a, Box b)
{
    return (Box){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}
static inline Box box_grown(Box box, double margin)
{
    Vec3 by = {margin, margin, margin};
    return (Box){vec3_sub(box.min, by), vec3_add(box.max, by)};
}
static inline bool box_overlaps(const Box *a, const Box *b)
{
    /* One branch for the plan, since which side fails can't be predicted. */
    int across = (a->min.x <= b->max.x) & (a->max.x >= b->min.x) & (a->min.z <= b->max.z) &
                 (a->max.z >= b->min.z);
    return across && a->min.y <= b->max.y && a->max.y >= b->min.y;
}

#endif
