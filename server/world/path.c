#include "world/path.h"

#include "base/array.h"
#include "world/state.h"

static bool core_touches(Surroundings *around, const Figure *figure, Vec3 from, Vec3 to, double low,
                         double high, Obstacle *obstacle)
{
    Sweep sweep = {vec2_of(from), vec2_of(vec3_sub(to, from)), figure->core, low + figure->knee,
                   high + figure->head};
    return probe_touches(around, &sweep, obstacle);
}

bool path_has_room(Surroundings *around, const Figure *figure, Vec3 feet, Obstacle *obstacle)
{
    return !core_touches(around, figure, feet, feet, feet.y, feet.y, obstacle);
}

/* Each piece is tested in the slab that both its ends share, which lets a step or a ledge by. */
static bool leg_is_clear(Surroundings *around, const Figure *figure, Vec3 from, Vec3 to,
                         Obstacle *obstacle)
{
    Vec2 run = vec2_of(vec3_sub(to, from));
    double rise = fabs(to.y - from.y), stride = 2 * figure->core;
    long pieces = 1;
    if (rise > figure->piece_rise || vec2_dot(run, run) > stride * stride)
        pieces += (long)greater(rise / figure->piece_rise, vec2_length(run) / stride);
    Vec3 start = from;
    for (long i = 1; i <= pieces; i++) {
        Vec3 end = i == pieces ? to : vec3_lerp(from, to, (double)i / (double)pieces);
        if (core_touches(around, figure, start, end, greater(start.y, end.y),
                         lesser(start.y, end.y), obstacle))
            return false;
        start = end;
    }
    return true;
}

Vec3 path_last_clear(Surroundings *around, const Figure *figure, Vec3 from, Vec3 to)
{
    while (vec3_distance(from, to) > 0.01 && !surroundings_spent(around)) {
        Vec3 middle = vec3_lerp(from, to, 0.5);
        Obstacle obstacle;
        bool clear = leg_is_clear(around, figure, from, middle, &obstacle) &&
                     path_has_room(around, figure, middle, &obstacle);
        *(clear ? &from : &to) = middle;
    }
    return from;
}

bool path_crosses(Surroundings *around, const Figure *figure, Vec3 from, Vec3 to)
{
    double half = figure->settings.height / 2;
    return probe_line(around, vec3_raised(from, half), vec3_raised(to, half));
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

static bool has_bent_way(Surroundings *around, const Figure *figure, Vec3 from, Vec3 to,
                         double longest)
{
    Vec2 run = vec2_of(vec3_sub(to, from));
    double length = vec2_length(run);
    Vec2 side = vec2_scale(vec2(-run.z, run.x), figure->settings.radius / greater(length, SKIN));
    for (size_t i = 0; i < COUNT_OF(BENDS); i++) {
        Vec2 out = vec2_add(vec2_scale(run, BENDS[i].across), vec2_scale(side, BENDS[i].aside));
        Vec3 bend = vec3_add(
            from, vec2_at(out, (to.y - from.y) * BENDS[i].up + figure->knee * BENDS[i].over));
        Obstacle ignored;
        if (vec2_length(out) + vec2_length(vec2_sub(run, out)) <= longest + SKIN &&
            path_has_room(around, figure, bend, &ignored) &&
            leg_is_clear(around, figure, from, bend, &ignored) &&
            leg_is_clear(around, figure, bend, to, &ignored))
            return true;
    }
    return false;
}

static bool is_vehicle(const Frame *frame)
{
    return frame && frame->kind == FRAME_VEHICLE;
}

bool path_was_run_into(Surroundings *around, const Figure *figure, Vec3 from)
{
    Obstacle obstacle = {0};
    return around->world->frame_counts[FRAME_VEHICLE] > 0 &&
           !path_has_room(around, figure, from, &obstacle) &&
           (is_vehicle(around->frame) || is_vehicle(frame_find(around->world, obstacle.id)));
}

/* The way from a place that was run into is judged from a radius on, or from less for a thin core,
 * which would otherwise hop a rail that it had not even touched. */
static bool leaves_an_overlap(Surroundings *around, const Figure *figure, Vec3 from, Vec3 to)
{
    double unjudged = lesser(figure->settings.radius, 1.5 * figure->core);
    double share = unjudged / greater(vec3_distance(from, to), SKIN);
    return path_was_run_into(around, figure, from) &&
           leg_is_clear(around, figure, vec3_lerp(from, to, lesser(share, 1)), to, &(Obstacle){0});
}

bool path_is_clear(Surroundings *around, const Figure *figure, Vec3 from, Vec3 to, double longest,
                   Obstacle *obstacle)
{
    /* One test that holds the path and the destination too settles nearly every row. */
    Vec2 run = vec2_of(vec3_sub(to, from));
    if (fabs(to.y - from.y) <= figure->piece_rise &&
        vec2_dot(run, run) <= 4 * figure->core * figure->core &&
        !core_touches(around, figure, from, to, to.y, to.y, obstacle))
        return true;
    if (leg_is_clear(around, figure, from, to, obstacle))
        return path_has_room(around, figure, to, obstacle);
    /* Its player sees that late, and may not have moved at all. */
    if (vec3_equal(from, to))
        return path_was_run_into(around, figure, from);
    Obstacle ignored;
    return path_has_room(around, figure, to, &ignored) && !path_crosses(around, figure, from, to) &&
           (has_bent_way(around, figure, from, to, longest) ||
            leaves_an_overlap(around, figure, from, to));
}
