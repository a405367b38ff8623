#include "world/claim/sweep.h"

#include "base/array.h"

static bool core_touches(Trace *trace, const Profile *profile, Vec3 from, Vec3 to, double low,
                         double high, Obstacle *obstacle)
{
    Sweep sweep = {vec2_of(from), vec2_of(vec3_sub(to, from)), profile->core, low + profile->knee,
                   high + profile->head};
    return probe_touches(trace, &sweep, obstacle);
}

/* Each piece is tested in the slab that both its ends share, which lets a step or a ledge by. */
static bool leg_is_clear(Trace *trace, const Profile *profile, Vec3 from, Vec3 to,
                         Obstacle *obstacle)
{
    Vec2 run = vec2_of(vec3_sub(to, from));
    double rise = fabs(to.y - from.y), stride = 2 * profile->core;
    long pieces = 1;
    if (rise > profile->piece_rise || vec2_dot(run, run) > stride * stride)
        pieces += (long)greater(rise / profile->piece_rise, vec2_length(run) / stride);
    Vec3 start = from;
    for (long i = 1; i <= pieces; i++) {
        Vec3 end = i == pieces ? to : vec3_lerp(from, to, (double)i / (double)pieces);
        if (core_touches(trace, profile, start, end, greater(start.y, end.y),
                         lesser(start.y, end.y), obstacle))
            return false;
        start = end;
    }
    return true;
}

Vec3 sweep_last_clear(Trace *trace, const Profile *profile, Vec3 from, Vec3 to)
{
    while (vec3_distance(from, to) > 0.01 && !trace_spent(trace)) {
        Vec3 middle = vec3_lerp(from, to, 0.5);
        Obstacle obstacle;
        bool clear = leg_is_clear(trace, profile, from, middle, &obstacle) &&
                     probe_has_room(trace, profile, middle, &obstacle);
        *(clear ? &from : &to) = middle;
    }
    return from;
}

/* Where a path may turn: its share of the way across and of the way up or down, then a move to the
 * side in radii and upwards in knees. The likeliest come first. */
static const struct {
    double across, up, aside, over;
} BENDS[] = {
    {0.5, 0.5, 0.5, 0},   {0.5, 0.5, -0.5, 0},   {0, 1, 0, 0},         {1, 0, 0, 0},
    {0.5, 0.5, 0, 1},     {0.5, 0.5, 0, -0.5},   {0.5, 0.5, 1, 0},     {0.5, 0.5, -1, 0},
    {0.25, 0.25, 0.6, 0}, {0.25, 0.25, -0.6, 0}, {0.75, 0.75, 0.6, 0}, {0.75, 0.75, -0.6, 0},
    {0.5, 0.5, 0.2, 0},   {0.5, 0.5, -0.2, 0},   {0.5, 0, 0, 0},       {0.5, 1, 0, 0},
    {0.5, 0.5, 0.6, 1},   {0.5, 0.5, -0.6, 1},
};

static bool has_bent_way(Trace *trace, const Profile *profile, Vec3 from, Vec3 to, double longest)
{
    Vec2 run = vec2_of(vec3_sub(to, from));
    double length = vec2_length(run);
    Vec2 side = vec2_scale(vec2(-run.z, run.x), profile->settings.radius / greater(length, SKIN));
    for (size_t i = 0; i < COUNT_OF(BENDS); i++) {
        Vec2 out = vec2_add(vec2_scale(run, BENDS[i].across), vec2_scale(side, BENDS[i].aside));
        Vec3 bend = vec3_add(
            from, vec2_at(out, (to.y - from.y) * BENDS[i].up + profile->knee * BENDS[i].over));
        Obstacle ignored;
        if (vec2_length(out) + vec2_length(vec2_sub(run, out)) <= longest + SKIN &&
            probe_has_room(trace, profile, bend, &ignored) &&
            leg_is_clear(trace, profile, from, bend, &ignored) &&
            leg_is_clear(trace, profile, bend, to, &ignored))
            return true;
    }
    return false;
}

static bool overlaps(Trace *trace, const Profile *profile, Vec3 feet)
{
    return !probe_has_room(trace, profile, feet, &(Obstacle){0}) && !trace_spent(trace);
}

/* Something may have come upon a body since its last row, as a doorpost does at a vehicle's door.
 * The way out is then judged from a radius on, or from less for a thin core, which would otherwise
 * hop a rail that it had not even touched. */
static bool leaves_an_overlap(Trace *trace, const Profile *profile, Vec3 from, Vec3 to)
{
    double unjudged = lesser(profile->settings.radius, 1.5 * profile->core);
    double share = unjudged / greater(vec3_distance(from, to), SKIN);
    return overlaps(trace, profile, from) &&
           leg_is_clear(trace, profile, vec3_lerp(from, to, lesser(share, 1)), to, &(Obstacle){0});
}

bool sweep_is_clear(Trace *trace, const Profile *profile, Vec3 from, Vec3 to, double longest,
                    Obstacle *obstacle)
{
    /* One test that holds the path and the destination too settles nearly every row. */
    Vec2 run = vec2_of(vec3_sub(to, from));
    if (fabs(to.y - from.y) <= profile->piece_rise &&
        vec2_dot(run, run) <= 4 * profile->core * profile->core &&
        !core_touches(trace, profile, from, to, to.y, to.y, obstacle))
        return true;
    if (leg_is_clear(trace, profile, from, to, obstacle))
        return probe_has_room(trace, profile, to, obstacle);
    /* Its player sees what came upon it late, and may not have moved at all. */
    if (vec3_equal(from, to))
        return overlaps(trace, profile, from);
    Obstacle ignored;
    return probe_has_room(trace, profile, to, &ignored) &&
           !probe_crosses(trace, profile, from, to) &&
           (has_bent_way(trace, profile, from, to, longest) ||
            leaves_an_overlap(trace, profile, from, to));
}

bool sweep_is_clear_of(Trace *trace, const Carrier *carrier, Vec3 from, Vec3 to)
{
    Trace alone = trace_alone(trace, carrier, from);
    bool is_clear = !probe_is_sunk(&alone, trace->profile, to) &&
                    sweep_is_clear(&alone, trace->profile, from, to, 2 * vec3_distance(from, to),
                                   &(Obstacle){0});
    trace->work = alone.work;
    return is_clear;
}
