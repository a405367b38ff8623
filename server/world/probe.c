#include "world/probe.h"

/* What an exact test costs against the row's work, beside the visit itself. */
#define EXACT_WORK 12

/* A floor that rises less than this under a body is level, in metres. */
#define LEVEL_ENOUGH 0.004

typedef struct {
    Surroundings *around;
    const Sweep *sweep;
    union {
        Obstacle *obstacle;
        Stop stop;
        Gap gap;
        double ceiling;
        struct {
            Ground ground;
            double foot;
        };
    };
} Probe;

static inline bool may_meet(Probe *probe, const Triangle *triangle)
{
    if (!(triangle->flags & FACE_BLOCKS_MOVE) || sweep_misses_plane(probe->sweep, triangle))
        return false;
    probe->around->work -= EXACT_WORK;
    return true;
}

static inline bool run(Probe *probe, SpaceVisitor *visit)
{
    Box box = sweep_bounds(probe->sweep);
    return surroundings_scan(probe->around, &box, visit, probe);
}

static bool visit_touch(void *context, const Triangle *triangle)
{
    Probe *probe = context;
    Section section;
    if (!may_meet(probe, triangle) || !section_of_triangle(&section, triangle, probe->sweep) ||
        !section_touches(&section, probe->sweep))
        return true;
    *probe->obstacle = (Obstacle){triangle->surface};
    return false;
}

bool probe_touches(Surroundings *around, const Sweep *sweep, Obstacle *obstacle)
{
    Probe probe = {around, sweep, .obstacle = obstacle};
    return !run(&probe, visit_touch);
}

/* Of two at once, the nearer is the wall, and the other a seam in it. */
static bool comes_first(const Stop *a, const Stop *b)
{
    return a->fraction != b->fraction ? a->fraction < b->fraction
                                      : a->gap.distance < b->gap.distance;
}

static bool visit_sweep(void *context, const Triangle *triangle)
{
    Probe *probe = context;
    Section section;
    Stop stop = {.obstacle = {triangle->surface}};
    if (may_meet(probe, triangle) && section_of_triangle(&section, triangle, probe->sweep) &&
        section_stops(&section, probe->sweep, &stop.fraction, &stop.gap) &&
        comes_first(&stop, &probe->stop))
        probe->stop = stop;
    return true;
}

Stop probe_sweep(Surroundings *around, const Sweep *sweep)
{
    Probe probe = {around, sweep, .stop = {.fraction = 1}};
    return run(&probe, visit_sweep) ? probe.stop : (Stop){0};
}

static bool visit_gap(void *context, const Triangle *triangle)
{
    Probe *probe = context;
    Section section;
    if (!may_meet(probe, triangle) || !section_of_triangle(&section, triangle, probe->sweep))
        return true;
    Gap gap = section_gap(&section, vec2(0, 0));
    if (gap.distance == 0 && triangle->lean > 0)
        gap.away = vec2_scale(vec2_of(triangle->normal), 1 / triangle->lean);
    if (gap.distance < probe->gap.distance)
        probe->gap = gap;
    return true;
}

Gap probe_gap(Surroundings *around, const Sweep *cylinder)
{
    Probe probe = {around, cylinder, .gap = {.distance = cylinder->radius}};
    run(&probe, visit_gap);
    return probe.gap;
}

static const Ground NO_GROUND = {.top = -INFINITY, .floor = -INFINITY, .centre = -INFINITY};

static bool visit_axis(void *context, const Triangle *triangle)
{
    Probe *probe = context;
    Ground *ground = &probe->ground;
    double height;
    if (!(triangle->flags & FACE_BLOCKS_MOVE) ||
        !triangle_height_at(triangle, probe->sweep->from, &height) || height < probe->sweep->low ||
        height > probe->sweep->high || height <= ground->centre)
        return true;
    ground->centre = height;
    ground->centre_is_floor = triangle->flags & FACE_FLOOR;
    if (ground->centre_is_floor) {
        ground->surface = triangle->surface;
        ground->grade = triangle->lean / triangle->normal.y;
    }
    return true;
}

Ground probe_axis(Surroundings *around, Vec2 place, double low, double high)
{
    Sweep axis = {.from = place, .low = low, .high = high};
    Probe probe = {around, &axis, .ground = NO_GROUND};
    run(&probe, visit_axis);
    return probe.ground;
}

/* The triangle's highest point within the cylinder, for a given radius, or -INFINITY. */
static double highest_within(const Triangle *triangle, const Sweep *cylinder, double radius)
{
    double lowest, highest;
    if (!triangle_heights_in_disc(triangle, cylinder->from, radius, &lowest, &highest) ||
        lowest > cylinder->high || highest < cylinder->low)
        return -INFINITY;
    return lesser(highest, cylinder->high);
}

static bool visit_ground(void *context, const Triangle *triangle)
{
    Probe *probe = context;
    Ground *ground = &probe->ground;
    if (!may_meet(probe, triangle))
        return true;
    double peak = triangle_bounds(triangle).max.y;
    if (peak > ground->top)
        ground->top =
            greater(ground->top, highest_within(triangle, probe->sweep, probe->sweep->radius));
    if (!(triangle->flags & FACE_FLOOR) || peak <= ground->floor)
        return true;
    double floor = highest_within(triangle, probe->sweep, probe->foot);
    if (floor > ground->floor) {
        ground->floor = floor;
        ground->grade = triangle->lean / triangle->normal.y;
        if (!ground->centre_is_floor)
            ground->surface = triangle->surface;
    }
    return true;
}

Ground probe_ground(Surroundings *around, const Sweep *cylinder, double foot)
{
    Ground ground = probe_axis(around, cylinder->from, cylinder->low, cylinder->high);
    Sweep rest = *cylinder;
    /* Then only what is higher matters, which on level ground is nothing. */
    if (ground.centre_is_floor) {
        ground.top = ground.floor = ground.centre;
        rest.low = ground.centre + LEVEL_ENOUGH;
    }
    Probe probe = {around, &rest, .ground = ground, .foot = foot};
    if (rest.low <= rest.high)
        run(&probe, visit_ground);
    return probe.ground;
}

static bool visit_ceiling(void *context, const Triangle *triangle)
{
    Probe *probe = context;
    const Sweep *cylinder = probe->sweep;
    double lowest, highest;
    if (may_meet(probe, triangle) &&
        triangle_heights_in_disc(triangle, cylinder->from, cylinder->radius, &lowest, &highest) &&
        highest >= cylinder->low)
        probe->ceiling = clamp(lowest, cylinder->low, probe->ceiling);
    return true;
}

double probe_ceiling(Surroundings *around, const Sweep *cylinder)
{
    Probe probe = {around, cylinder, .ceiling = cylinder->high};
    return run(&probe, visit_ceiling) ? probe.ceiling : cylinder->low;
}

typedef struct {
    Vec3 from, delta;
} Line;

static bool visit_line(void *context, const Triangle *triangle)
{
    const Line *line = context;
    double fraction;
    return !(triangle->flags & FACE_BLOCKS_MOVE) ||
           !triangle_ray(triangle, line->from, line->delta, &fraction);
}

bool probe_line(Surroundings *around, Vec3 from, Vec3 to)
{
    Line line = {from, vec3_sub(to, from)};
    /* A metre at a time, since the box round a long diagonal holds far more than the line. */
    long pieces = (long)vec2_length(vec2_of(line.delta)) + 1;
    for (long i = 0; i < pieces; i++) {
        Box box = box_between(vec3_lerp(from, to, (double)i / (double)pieces),
                              vec3_lerp(from, to, (double)(i + 1) / (double)pieces));
        if (!surroundings_scan(around, &box, visit_line, &line))
            return true;
    }
    return false;
}
