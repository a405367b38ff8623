#include "geometry/axes.h"

#include <string.h>

bool axes_are_valid(Axes axes)
{
    unsigned seen = 0;
    for (int i = 0; i < 3; i++) {
        if (axes.from[i] > 2 || axes.sign[i] * axes.sign[i] != 1)
            return false;
        seen |= 1U << axes.from[i];
    }
    return seen == 7;
}

bool axes_parse(const char *text, Axes *axes)
{
    static const char letters[] = "xyzXYZ";
    Axes parsed;
    for (int i = 0; i < 3; i++) {
        text += strspn(text, " ");
        parsed.sign[i] = *text == '-' ? -1 : 1;
        text += *text == '-' || *text == '+';
        const char *letter = *text ? strchr(letters, *text++) : NULL;
        if (!letter)
            return false;
        parsed.from[i] = (uint8_t)((letter - letters) % 3);
        text += strspn(text, " ");
        if (*text++ != (i < 2 ? ',' : '\0'))
            return false;
    }
    if (!axes_are_valid(parsed))
        return false;
    *axes = parsed;
    return true;
}

void axes_format(Axes axes, char text[AXES_TEXT_SIZE])
{
    for (int i = 0; i < 3; i++) {
        if (axes.sign[i] < 0)
            *text++ = '-';
        *text++ = "xyz"[axes.from[i]];
        *text++ = i < 2 ? ',' : '\0';
    }
}

bool axes_mirror(Axes axes)
{
    bool swapped = axes.from[1] != (axes.from[0] + 1) % 3;
    return swapped != (axes.sign[0] * axes.sign[1] * axes.sign[2] < 0);
}

Axes axes_after(Axes second, Axes first)
{
    Axes both;
    for (int i = 0; i < 3; i++) {
        both.from[i] = first.from[second.from[i]];
        both.sign[i] = (int8_t)(second.sign[i] * first.sign[second.from[i]]);
    }
    return both;
}

/* A mirror reverses the sense of a turn, so its axis flips as well. */
static Quat with_axis(Axes axes, Vec3 axis, double w)
{
    if (axes_mirror(axes))
        axis = vec3_sub(vec3(0, 0, 0), axis);
    return (Quat){axis.x, axis.y, axis.z, w};
}

Quat axes_rotation_out(Axes axes, Quat inner)
{
    return with_axis(axes, axes_out(axes, vec3(inner.x, inner.y, inner.z)), inner.w);
}
Quat axes_rotation_in(Axes axes, Quat outer)
{
    return with_axis(axes, axes_in(axes, vec3(outer.x, outer.y, outer.z)), outer.w);
}
