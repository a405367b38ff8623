#include "geometry/section.h"

/* Distance to a convex shape is convex along a line, so stepping to where its tangent says never
 * passes the contact. An edge takes one step and a grazed corner a few; after this many, it hits.
 */
#define MAX_STEPS 24

/* Distances that differ by less are the same, in metres. */
#define ROUNDING 1e-9
#define ARRIVED 1e-6

bool section_of_triangle(Section *section, const Triangle *triangle, const Sweep *sweep)
{
    Polygon whole, part;
    polygon_of(&whole, triangle);
    if (!polygon_clip(&whole, AXIS_Y, sweep->low, sweep->high, &part))
        return false;
    section->count = part.count;
    for (int i = 0; i < part.count; i++)
        section->corners[i] = vec2_sub(vec2_of(part.corners[i]), sweep->from);
    return true;
}

Gap section_gap(const Section *section, Vec2 point)
{
    double least = INFINITY, left = 0, right = 0;
    Vec2 offset = {0, 0}, from = vec2_sub(point, section->corners[section->count - 1]);
    for (int i = 0; i < section->count; i++) {
        Vec2 to = vec2_sub(point, section->corners[i]), edge = vec2_sub(to, from);
        double t = clamp(-vec2_dot(from, edge) / greater(vec2_dot(edge, edge), 1e-30), 0, 1);
        Vec2 nearest = vec2_add(from, vec2_scale(edge, t));
        double squared = vec2_dot(nearest, nearest), side = vec2_cross(from, to);
        if (squared < least) {
            least = squared;
            offset = nearest;
        }
        left = greater(left, side);
        right = greater(right, -side);
        from = to;
    }
    bool inside = lesser(left, right) == 0 && greater(left, right) > 1e-12;
    double distance = sqrt(least);
    if (inside || distance < ROUNDING)
        return (Gap){0};
    return (Gap){distance, vec2_scale(offset, 1 / distance)};
}

/* Moves `*t` and `*gap` on to where the gap is `goal`. False if it never falls below `trigger`. */
static bool approach(const Section *section, Vec2 delta, double goal, double trigger, double *t,
                     Gap *gap)
{
    for (int step = 0; step < MAX_STEPS && gap->distance > 0; step++) {
        double closing = -vec2_dot(gap->away, delta);
        if (gap->distance - greater(closing, 0) * (1 - *t) >= trigger)
            return false;
        if (gap->distance <= goal + ARRIVED)
            break;
        *t += (gap->distance - goal) / closing;
        *gap = section_gap(section, vec2_scale(delta, *t));
    }
    return true;
}

bool section_touches(const Section *section, const Sweep *sweep)
{
    double t = 0;
    Gap gap = section_gap(section, vec2(0, 0));
    return approach(section, sweep->delta, sweep->radius, sweep->radius, &t, &gap);
}

bool section_stops(const Section *section, const Sweep *sweep, double *fraction, Gap *contact)
{
    double t = 0;
    Gap gap = section_gap(section, vec2(0, 0));
    double trigger = lesser(sweep->radius - SKIN, gap.distance - ROUNDING);
    if (!approach(section, sweep->delta, sweep->radius + SKIN, trigger, &t, &gap))
        return false;
    *fraction = t;
    *contact = gap;
    return approach(section, sweep->delta, trigger, trigger, &t, &gap);
}

typedef struct {
    double low, high;
} Range;

static void include(Range *range, double height)
{
    *range = (Range){lesser(range->low, height), greater(range->high, height)};
}

static void include_edge(Range *range, Vec3 from, Vec3 to, Vec2 centre, double radius)
{
    Vec2 start = vec2_sub(vec2_of(from), centre), edge = vec2_of(vec3_sub(to, from));
    double squared = vec2_dot(edge, edge), first = 0, last = 1;
    if (squared < ROUNDING * ROUNDING) {
        if (vec2_dot(start, start) > radius * radius)
            return;
    } else {
        double side = vec2_cross(start, edge), room = radius * radius * squared - side * side;
        if (room < 0)
            return;
        double middle = -vec2_dot(start, edge), half = sqrt(room);
        first = greater((middle - half) / squared, 0);
        last = lesser((middle + half) / squared, 1);
        if (first > last)
            return;
    }
    include(range, from.y + (to.y - from.y) * first);
    include(range, from.y + (to.y - from.y) * last);
}

bool triangle_heights_in_disc(const Triangle *triangle, Vec2 centre, double radius, double *lowest,
                              double *highest)
{
    Range range = {INFINITY, -INFINITY};
    double height;
    Vec2 downhill = vec2_scale(vec2_of(triangle->normal), radius / greater(triangle->lean, 1e-30));
    bool holds_bottom = triangle_height_at(triangle, vec2_add(centre, downhill), &height);
    if (holds_bottom)
        include(&range, height);
    if (!holds_bottom || triangle->lean > 0) {
        if (triangle->lean > 0 && triangle_height_at(triangle, vec2_sub(centre, downhill), &height))
            include(&range, height);
        include_edge(&range, triangle->a, triangle->b, centre, radius);
        include_edge(&range, triangle->b, triangle->c, centre, radius);
        include_edge(&range, triangle->c, triangle->a, centre, radius);
    }
    *lowest = range.low;
    *highest = range.high;
    return range.low <= range.high;
}
