#include "geometry/solid.h"

/* The other side of a right triangle with this hypotenuse and side. */
static double other_side(double hypotenuse, double side)
{
    return sqrt(greater(hypotenuse * hypotenuse - side * side, 0));
}

double round_radius_between(const Round *round, double low, double high)
{
    double apart = greater(greater(round->low - high, low - round->high), 0);
    return apart > (round->rounded ? round->radius : 0) ? -1 : other_side(round->radius, apart);
}

Heights round_heights_in_disc(const Round *round, Vec2 centre, double radius)
{
    double across = greater(vec2_length(vec2_sub(centre, round->place)) - radius, 0);
    double cap = round->rounded ? other_side(round->radius, across) : 0;
    return across <= round->radius ? (Heights){round->low - cap, round->high + cap} : NO_HEIGHTS;
}

Vec3 round_closest(const Round *round, Vec3 point)
{
    Vec3 spine = vec2_at(round->place, clamp(point.y, round->low, round->high));
    Vec3 out = vec3_sub(point, spine);
    if (!round->rounded)
        out.y = 0;
    return vec3_add(spine,
                    vec3_scale(out, round->radius / greater(vec3_length(out), round->radius)));
}

static bool line_meets_ball(Vec3 centre, double radius, Vec3 from, Vec3 delta)
{
    double t = clamp(
        vec3_dot(vec3_sub(centre, from), delta) / greater(vec3_dot(delta, delta), 1e-30), 0, 1);
    return vec3_distance(vec3_add(from, vec3_scale(delta, t)), centre) < radius;
}

bool round_crosses(const Round *round, Vec3 from, Vec3 delta)
{
    if (round->rounded &&
        (line_meets_ball(vec2_at(round->place, round->low), round->radius, from, delta) ||
         line_meets_ball(vec2_at(round->place, round->high), round->radius, from, delta)))
        return true;
    if (greater(from.y, from.y + delta.y) < round->low ||
        lesser(from.y, from.y + delta.y) > round->high)
        return false;
    double first = delta.y != 0 ? clamp((round->low - from.y) / delta.y, 0, 1) : 0;
    double last = delta.y != 0 ? clamp((round->high - from.y) / delta.y, 0, 1) : 1;
    Vec2 start = vec2_add(vec2_of(from), vec2_scale(vec2_of(delta), first));
    return line_meets_ball(vec2_at(round->place, 0), round->radius, vec2_at(start, 0),
                           vec2_at(vec2_scale(vec2_of(delta), last - first), 0));
}
