#include "world/collide/probe.h"

#include "world/collide/trace_search.h"

/* A floor that rises less than this under a body is level, in metres. */
#define LEVEL_ENOUGH 0.004

/* The least radius of a body, in metres, and how much wider each ring of a crown is than the last.
 */
#define THINNEST 0.02
#define RING_RATIO 1.15

typedef struct {
    Trace *trace;
    const Sweep *sweep;
    union { /* what is found */
        Obstacle *obstacle;
        Stop *stop;
        Gap *gap;
        double *ceiling;
        Ground *ground;
    };
    double foot;
    double trifle; /* a steep face that stays under this height is left out */
} Probe;

INLINE bool run(Probe *probe, SolidVisitor *visit)
{
    return search_sweep(probe->trace, probe->sweep, visit, probe);
}

/* Bodies may overlap, so one is in the way only of a move that goes deeper into it. Among several,
 * every way out may do that, and then none of those that are overlapped counts. */
INLINE bool is_stopped(const Probe *probe, Solid solid, const Section *section, const Sweep *sweep,
                       Stop *stop)
{
    if (!solid_is_body(solid))
        return section_stops(section, sweep, &stop->fraction, &stop->gap);
    return vec2_length(section->corners[0]) >= SKIN &&
           section_stops(section, sweep, &stop->fraction, &stop->gap) &&
           !(vec2_length(vec2_sub(solid.round->place, vec2_of(probe->trace->feet))) <
                 sweep->radius - SKIN &&
             trace_is_in_a_crowd(probe->trace, probe->sweep->radius));
}

INLINE bool visit_touch(void *context, Solid solid)
{
    Probe *probe = context;
    Section section;
    Sweep sweep;
    Stop stop = {.fraction = 1};
    probe->trace->work -= EXACT_WORK;
    if (!solid_section(solid, probe->sweep, &section, &sweep) ||
        !(solid_is_body(solid) ? is_stopped(probe, solid, &section, &sweep, &stop)
                               : section_touches(&section, &sweep)))
        return true;
    *probe->obstacle = probe->trace->shown;
    return false;
}

bool probe_touches(Trace *trace, const Sweep *sweep, Obstacle *obstacle)
{
    Probe probe = {trace, sweep, .obstacle = obstacle};
    return !run(&probe, visit_touch);
}

INLINE bool visit_anything(void *context, Solid solid)
{
    return !solid_is_body(solid) && visit_touch(context, solid);
}

bool probe_is_empty(Trace *trace, const Sweep *sweep)
{
    return run(&(Probe){trace, sweep, .obstacle = &(Obstacle){0}}, visit_anything);
}

/* Of two at once, the nearer is the wall, and the other a seam in it. */
static bool comes_first(const Stop *a, const Stop *b)
{
    return a->fraction != b->fraction ? a->fraction < b->fraction
                                      : a->gap.distance < b->gap.distance;
}

/* Whether even its plane is met no sooner than what was found, as with the rest of one wall. */
INLINE bool comes_too_late(const Triangle *triangle, const Sweep *sweep, const Stop *found)
{
    double side =
        vec3_dot(triangle->normal,
                 vec3_sub(vec2_at(sweep->from, (sweep->low + sweep->high) / 2), triangle->a));
    double there = side + found->fraction * vec2_dot(vec2_of(triangle->normal), sweep->delta);
    double gap = (side > 0 ? lesser(side, there) : -greater(side, there)) -
                 (sweep->high - sweep->low) / 2 * triangle->normal.y;
    return gap > 0 &&
           gap >= (lesser(found->gap.distance, sweep->radius + SKIN) - 1e-9) * triangle->lean;
}

INLINE bool visit_sweep(void *context, Solid solid)
{
    Probe *probe = context;
    Section section;
    Sweep sweep;
    Stop stop;
    stop.fraction = probe->stop->fraction;
    if (solid.triangle &&
        (way_misses_box(probe->sweep->from, vec2_scale(probe->sweep->delta, stop.fraction),
                        probe->sweep->radius + 2 * SKIN, solid.triangle) ||
         (stop.fraction < 1 && comes_too_late(solid.triangle, probe->sweep, probe->stop))))
        return true;
    probe->trace->work -= EXACT_WORK;
    if (!solid_section(solid, probe->sweep, &section, &sweep) ||
        !is_stopped(probe, solid, &section, &sweep, &stop))
        return true;
    stop.gap.distance -= sweep.radius - probe->sweep->radius;
    stop.obstacle = probe->trace->shown;
    if (comes_first(&stop, probe->stop))
        *probe->stop = stop;
    return true;
}

void probe_sweep(Trace *trace, const Sweep *sweep, Stop *stop)
{
    *stop = (Stop){.fraction = 1};
    if (!run(&(Probe){trace, sweep, .stop = stop}, visit_sweep))
        *stop = (Stop){0};
}

INLINE bool visit_gap(void *context, Solid solid)
{
    Probe *probe = context;
    Section section;
    Sweep sweep;
    probe->trace->work -= EXACT_WORK;
    if (!solid_section(solid, probe->sweep, &section, &sweep))
        return true;
    Gap gap = section_gap(&section, vec2(0, 0));
    if (gap.distance == 0 && solid.round)
        gap.away = vec2(1, 0);
    else if (gap.distance == 0 && solid.triangle->lean > 0)
        gap.away = vec2_scale(vec2_of(solid.triangle->normal), 1 / solid.triangle->lean);
    gap.distance -= sweep.radius - probe->sweep->radius;
    if (gap.distance < probe->gap->distance)
        *probe->gap = gap;
    return true;
}

Gap probe_gap(Trace *trace, const Sweep *cylinder)
{
    Gap gap = {.distance = cylinder->radius};
    run(&(Probe){trace, cylinder, .gap = &gap}, visit_gap);
    return gap;
}

static const Ground NO_GROUND = {.top = -INFINITY, .floor = -INFINITY, .centre = -INFINITY};

/* The highest of a solid's heights that is within the cylinder, or -INFINITY. */
INLINE double highest_within(Solid solid, Heights heights, const Sweep *cylinder)
{
    bool misses = (heights.low > cylinder->high) | (heights.high < cylinder->low) |
                  (solid_is_body(solid) && heights.high > cylinder->high);
    return lesser(heights.high, misses ? -INFINITY : cylinder->high);
}

INLINE bool visit_axis(void *context, Solid solid)
{
    Probe *probe = context;
    Ground *ground = probe->ground;
    const Sweep *axis = probe->sweep;
    double height = -INFINITY;
    if (solid.triangle)
        triangle_height_at(solid.triangle, axis->from, &height);
    else if (!solid_is_body(solid))
        height = highest_within(solid, solid_heights_in_disc(solid, axis->from, 0), axis);
    if (height < axis->low || height > axis->high || height <= ground->centre)
        return true;
    ground->centre = height;
    ground->centre_is_floor = solid_is_floor(solid, axis->from, 0);
    ground->centre_is_unseen = solid.triangle && (solid.triangle->flags & FACE_UNSEEN);
    ground->under = probe->trace->shown;
    if (ground->centre_is_floor) {
        ground->surface = ground->under.surface;
        ground->grade = solid_grade(solid);
    }
    return true;
}

static void find_axis(Trace *trace, Vec2 place, double low, double high, Ground *ground)
{
    Sweep axis = {.from = place, .low = low, .high = high};
    *ground = NO_GROUND;
    search_axis(trace, &axis, visit_axis, &(Probe){trace, &axis, .ground = ground});
}

Ground probe_axis(Trace *trace, Vec2 place, double low, double high)
{
    Ground ground;
    find_axis(trace, place, low, high, &ground);
    return ground;
}

INLINE bool adds_nothing(const Probe *probe, const Triangle *triangle, double peak, bool is_floor)
{
    const Ground *ground = probe->ground;
    Sweep above = *probe->sweep;
    above.delta = vec2(0, 0);
    above.low = probe->trifle;
    return (is_floor ? peak <= lesser(ground->top, ground->floor)
                     : peak <= greater(ground->top, above.low) ||
                           sweep_misses_plane(&above, triangle)) ||
           way_misses_box(above.from, above.delta, above.radius + SKIN, triangle);
}

INLINE bool visit_ground(void *context, Solid solid)
{
    Probe *probe = context;
    Ground *ground = probe->ground;
    const Sweep *cylinder = probe->sweep;
    probe->trace->work -= EXACT_WORK;
    double peak = solid.triangle ? triangle_peak(solid.triangle) : INFINITY;
    bool is_floor = solid_is_floor(solid, cylinder->from, probe->foot);
    if (solid.triangle && adds_nothing(probe, solid.triangle, peak, is_floor))
        return true;
    Heights heights[2]; /* within the radius, and within the foot */
    if (is_floor)
        solid_heights_in_discs(solid, cylinder->from, cylinder->radius, probe->foot, heights);
    else
        heights[0] = solid_heights_in_disc(solid, cylinder->from, cylinder->radius);
    if (peak > ground->top) {
        peak = highest_within(solid, heights[0], cylinder);
        ground->top = greater(ground->top, peak);
    }
    double floor = is_floor ? highest_within(solid, heights[1], cylinder) : -INFINITY;
    if (lesser(peak, floor) > ground->floor) {
        ground->floor = floor;
        ground->grade = solid_grade(solid);
        if (!ground->centre_is_floor)
            ground->surface = probe->trace->shown.surface;
    }
    return true;
}

void probe_ground(Trace *trace, const Sweep *cylinder, double foot, double trifle, Ground *ground)
{
    find_axis(trace, cylinder->from, cylinder->low, cylinder->high, ground);
    Sweep rest = {cylinder->from, .radius = cylinder->radius, cylinder->low, cylinder->high};
    /* Then only what is higher matters, which on level ground is nothing. */
    Probe probe = {trace, &rest, .ground = ground, foot, rest.low - SKIN};
    if (ground->centre_is_floor) {
        ground->top = ground->floor = ground->centre;
        probe.trifle = lesser(ground->centre + trifle, rest.high);
        rest.low = ground->centre + LEVEL_ENOUGH;
    }
    if (rest.low <= rest.high)
        run(&probe, visit_ground);
}

INLINE bool visit_ceiling(void *context, Solid solid)
{
    Probe *probe = context;
    const Sweep *cylinder = probe->sweep;
    probe->trace->work -= EXACT_WORK;
    Heights heights = solid_heights_in_disc(solid, cylinder->from, cylinder->radius);
    if (heights.low <= heights.high &&
        (solid_is_body(solid) ? heights.low : heights.high) >= cylinder->low)
        *probe->ceiling = clamp(heights.low, cylinder->low, *probe->ceiling);
    return true;
}

double probe_ceiling(Trace *trace, const Sweep *cylinder)
{
    double ceiling = cylinder->high;
    return run(&(Probe){trace, cylinder, .ceiling = &ceiling}, visit_ceiling) ? ceiling
                                                                              : cylinder->low;
}

typedef struct {
    Vec3 from, delta;
} Line;

INLINE bool visit_line(void *context, Solid solid)
{
    const Line *line = context;
    double fraction;
    if (solid.triangle)
        return !triangle_ray(solid.triangle, line->from, line->delta, &fraction);
    return solid_is_body(solid) || !round_crosses(solid.round, line->from, line->delta);
}

bool probe_line(Trace *trace, Vec3 from, Vec3 to)
{
    Line line = {from, vec3_sub(to, from)};
    /* A metre at a time, since the box round a long diagonal holds far more than the line. */
    long pieces = (long)vec2_length(vec2_of(line.delta)) + 1;
    for (long i = 0; i < pieces; i++) {
        Box box = box_between(vec3_lerp(from, to, (double)i / (double)pieces),
                              vec3_lerp(from, to, (double)(i + 1) / (double)pieces));
        if (!search_box(trace, &box, visit_line, &line))
            return true;
    }
    return false;
}

bool probe_has_room(Trace *trace, const Profile *profile, Vec3 feet, Obstacle *obstacle)
{
    Sweep core = {
        vec2_of(feet), {0, 0}, profile->core, feet.y + profile->knee, feet.y + profile->head};
    return !probe_touches(trace, &core, obstacle);
}

bool probe_crosses(Trace *trace, const Profile *profile, Vec3 from, Vec3 to)
{
    double half = profile->settings.height / 2;
    return probe_line(trace, vec3_raised(from, half), vec3_raised(to, half));
}

/* A thinner body's core reaches higher. So that it fits wherever a wider one does, the crown is
 * tested in rings that hold the core of each thinner one. */
static bool crown_is_clear(Trace *trace, const Profile *profile, Vec3 feet)
{
    Sweep ring = {.from = vec2_of(feet),
                  .radius = profile->core,
                  .low = feet.y + profile->head,
                  .high = feet.y + profile->settings.height};
    if (!probe_touches(trace, &ring, &(Obstacle){0}))
        return true;
    double inner = THINNEST;
    while (inner < profile->settings.radius) {
        ring.radius = lesser(profile_with_radius(profile, inner * RING_RATIO).core, profile->core);
        ring.high = feet.y + profile_with_radius(profile, inner).head;
        if (ring.high > ring.low && probe_touches(trace, &ring, &(Obstacle){0}))
            return false;
        inner *= RING_RATIO;
    }
    return true;
}

bool probe_is_sunk(Trace *trace, const Profile *profile, Vec3 feet)
{
    return probe_axis(trace, vec2_of(feet), feet.y + profile->sunk, feet.y + profile->knee).centre >
           -INFINITY;
}

bool probe_fits(Trace *trace, const Profile *profile, Vec3 feet)
{
    Obstacle obstacle;
    return probe_has_room(trace, profile, feet, &obstacle) &&
           crown_is_clear(trace, profile, feet) && !trace_engulf(trace, feet) &&
           !probe_is_sunk(trace, profile, feet);
}

double ground_rest_height(const Profile *profile, const Ground *ground)
{
    bool on_stairs =
        ground->centre_is_floor && ground->centre >= ground->floor - profile_stair_depth(profile);
    return greater(greater(on_stairs ? ground->centre : ground->floor, ground->centre),
                   ground->top - profile->knee + SKIN);
}
