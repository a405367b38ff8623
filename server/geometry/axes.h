/* Signed permutations of the axes: how a file's or the wire's coordinates relate to Footing's own,
 * in which Y is up. */
#ifndef FOOTING_GEOMETRY_AXES_H
#define FOOTING_GEOMETRY_AXES_H

#include <stdint.h>

#include "geometry/pose.h"

/* Outer coordinate i is inner coordinate `from[i]` times `sign[i]`. */
typedef struct {
    uint8_t from[3];
    int8_t sign[3];
} Axes;

#define AXES_IDENTITY ((Axes){{0, 1, 2}, {1, 1, 1}})
/* Outer coordinates in which Z is up. */
#define AXES_Z_UP ((Axes){{0, 2, 1}, {1, -1, 1}})

/* Room for the longest text, "-x,-y,-z". */
#define AXES_TEXT_SIZE 9

/* Reads text such as "-x,y,z", in either case and with or without spaces. */
bool axes_parse(const char *text, Axes *axes);
void axes_format(Axes axes, char text[AXES_TEXT_SIZE]);
bool axes_are_valid(Axes axes);
bool axes_mirror(Axes axes);
/* The mapping `second` applied to the outer coordinates of `first`. */
Axes axes_after(Axes second, Axes first);

/* The same turn, written in the other coordinates. */
Quat axes_rotation_out(Axes axes, Quat inner);
Quat axes_rotation_in(Axes axes, Quat outer);

/* A yaw follows the right-hand rule in the outer numbers, so that it equals the quaternion about
 * the outer up. A mirror reverses it, in either direction. */
static inline double axes_yaw_across(Axes axes, double degrees)
{
    return axes_mirror(axes) ? -degrees : degrees;
}

static inline Quat axes_yaw_in(Axes axes, double degrees)
{
    return quat_from_yaw(axes_yaw_across(axes, fmod(degrees, 360)));
}

/* Sizes change places with the axes, but have no direction. */
static inline Axes axes_for_sizes(Axes axes)
{
    axes.sign[0] = axes.sign[1] = axes.sign[2] = 1;
    return axes;
}

/* Adding 0 turns a negated zero back into 0, which is what users expect to read. */
static inline Vec3 axes_out(Axes axes, Vec3 inner)
{
    double v[3] = {inner.x, inner.y, inner.z};
    return vec3(v[axes.from[0]] * axes.sign[0] + 0.0, v[axes.from[1]] * axes.sign[1] + 0.0,
                v[axes.from[2]] * axes.sign[2] + 0.0);
}

static inline Vec3 axes_in(Axes axes, Vec3 outer)
{
    double v[3] = {0, 0, 0};
    v[axes.from[0]] = outer.x * axes.sign[0];
    v[axes.from[1]] = outer.y * axes.sign[1];
    v[axes.from[2]] = outer.z * axes.sign[2];
    return vec3(v[0], v[1], v[2]);
}

static inline Box axes_box_out(Axes axes, Box inner)
{
    return box_between(axes_out(axes, inner.min), axes_out(axes, inner.max));
}

#endif
