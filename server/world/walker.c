#include "world/walker.h"

#include "geometry/simd.h"

/* Turns and steps up within one piece. A body with a tiny step takes many up a slope. */
#define MAX_SLIDES 4
#define MAX_CLIMBS 32

/* In the air, across and down take turns at least this often, in seconds. */
#define AIR_PIECE 0.05

/* A fall along a steep face is pushed clear of it this far at a time, in metres. */
#define SLIP_PIECE 0.2

/* After this many slips that get it no lower, it rests where it is. */
#define WEDGED 3

#define TINY 1e-9

/* Straight up and down, the cylinder is thinner, so that walls that it slides along don't count. */
static Sweep column(const Walker *walker, Vec2 place, double low, double high)
{
    return (Sweep){.from = place, .radius = walker->radius - 2 * SKIN, .low = low, .high = high};
}

static double step_of(const Figure *figure)
{
    return greater(figure->settings.step, LEAST_STEP);
}

/* How far the floor under the centre can lie below the highest that the foot touches, on stairs. */
static double stair_depth(const Figure *figure)
{
    return step_of(figure) + figure->foot * figure->grade;
}

INLINE void look_down(const Walker *walker, Vec2 place, double lowest_floor, double high,
                      Ground *ground)
{
    Sweep cylinder = column(walker, place, lowest_floor - stair_depth(walker->figure), high);
    probe_ground(walker->around, &cylinder, lesser(walker->figure->foot, cylinder.radius), ground);
    if (!walker->grounded && ground->floor > walker->reach)
        ground->floor = -INFINITY;
}

double walker_rest_height(const Figure *figure, const Ground *ground)
{
    bool on_stairs =
        ground->centre_is_floor && ground->centre >= ground->floor - stair_depth(figure);
    return greater(greater(on_stairs ? ground->centre : ground->floor, ground->centre),
                   ground->top - figure->knee + SKIN);
}

/* Whatever is lower than this passes under the body, or is stepped onto. */
INLINE double slab_bottom(const Walker *walker)
{
    const Figure *figure = walker->figure;
    double bottom = walker->grounded && walker->ground.floor > -INFINITY
                        ? walker->ground.floor + step_of(figure)
                        : walker->feet.y + figure->air_step;
    bottom = greater(greater(bottom, walker->ground.top), walker->feet.y) + 1e-7;
    return lesser(bottom, walker->feet.y + 0.95 * walker->height);
}

/* The highest that the feet can rise towards `wanted`, at `place`. */
static double headroom(const Walker *walker, Vec2 place, double wanted)
{
    if (wanted <= walker->feet.y)
        return wanted;
    Sweep above =
        column(walker, place, walker->feet.y + walker->height - SKIN, wanted + walker->height);
    double ceiling = probe_ceiling(walker->around, &above);
    return ceiling < above.high ? greater(ceiling - walker->height, walker->feet.y) : wanted;
}

/* Shrinks the cylinder to the room that it has, since a claim may overlap by the tolerance. */
static void fit(Walker *walker)
{
    const Figure *figure = walker->figure;
    double feet = walker->feet.y;
    Sweep trunk = {.from = vec2_of(walker->feet),
                   .radius = walker->radius - SKIN,
                   .low = feet + figure->knee + SKIN,
                   .high = feet + walker->height - SKIN};
    Obstacle obstacle;
    if (!probe_touches(walker->around, &trunk, &obstacle))
        return;
    Sweep crown = {.from = trunk.from,
                   .radius = figure->core,
                   .low = feet + figure->head,
                   .high = feet + walker->height};
    walker->height = probe_ceiling(walker->around, &crown) - feet;
    trunk.high = feet + walker->height - SKIN;
    Gap gap = probe_gap(walker->around, &trunk);
    walker->radius = greater(gap.distance + SKIN - 1e-7, figure->core + 2 * SKIN);
    walker->way_out = vec2_scale(
        gap.away, gap.distance < figure->core ? figure->core + 4 * SKIN - gap.distance : 0);
}

void walker_begin(Walker *walker, Surroundings *around, const Figure *figure, Vec3 feet,
                  double rise, bool grounded, const Foothold *known)
{
    const BodySettings *settings = &figure->settings;
    walker->feet = feet;
    walker->rise = grounded ? 0 : rise;
    walker->grounded = grounded;
    walker->surface = 0;
    walker->reach = INFINITY;
    walker->blocked = false;
    walker->obstacle = (Obstacle){0};
    walker->impact = 0;
    walker->way_out = vec2(0, 0);
    walker->around = around;
    walker->figure = figure;
    walker->gravity = settings->fly ? 0 : figure->gravity;
    walker->radius = settings->radius;
    walker->height = settings->height;
    if (known) {
        walker->ground =
            (Ground){.top = known->top, .floor = known->floor, .centre = known->centre};
        return;
    }
    bool bodies = around->bodies;
    around->bodies = false;
    fit(walker);
    around->bodies = bodies;
    look_down(walker, vec2_of(feet), feet.y - (grounded ? figure->hover : 0), feet.y + figure->knee,
              &walker->ground);
}

void walker_jump(Walker *walker, double speed)
{
    walker->grounded = false;
    walker->rise = speed;
    walker->reach = INFINITY;
}

/* Puts the body at `place`, to which the way is clear, and follows the ground there. `*need` is
 * the height that it has to reach; false, and no move, if a ceiling keeps it from that. */
static bool arrive(Walker *walker, Vec2 place, double *need)
{
    const Figure *figure = walker->figure;
    double run = vec2_length(vec2_sub(place, vec2_of(walker->feet)));
    double from = walker->ground.floor > -INFINITY ? walker->ground.floor : walker->feet.y;
    double lowest = walker->grounded ? from - step_of(figure) : walker->feet.y;
    Ground ground;
    look_down(walker, place, lowest - run * greater(figure->grade, 0.5), slab_bottom(walker),
              &ground);
    bool stands = walker->grounded && ground.floor >= lowest - run * greater(ground.grade, 0.5);
    double wanted =
        stands ? walker_rest_height(figure, &ground)
               : greater(greater(walker->feet.y, ground.centre), ground.top - figure->knee + SKIN);
    *need = stands ? wanted : greater(wanted, ground.floor);
    double room = headroom(walker, place, *need);
    bool deeper = ground.floor > walker->ground.floor + TINY ||
                  ground.centre > greater(room, walker->ground.centre) + TINY ||
                  ground.top > room + figure->knee + TINY;
    if (surroundings_spent(walker->around) || (room < *need && deeper) ||
        wanted > greater(walker->reach, walker->feet.y))
        return false;
    walker->feet = vec2_at(place, lesser(wanted, room));
    walker->ground = ground;
    walker->grounded = stands;
    if (stands)
        walker->surface = ground.surface;
    return true;
}

/* Goes as far along `delta` as the cylinder can. */
static void press(Walker *walker, Vec2 delta, Stop *stop)
{
    Sweep sweep = {vec2_of(walker->feet), delta, walker->radius, slab_bottom(walker),
                   walker->feet.y + walker->height - SKIN};
    for (int attempt = 0; attempt < 2; attempt++) {
        probe_sweep(walker->around, &sweep, stop);
        double need;
        if (stop->fraction == 0 ||
            arrive(walker, vec2_add(sweep.from, vec2_scale(delta, stop->fraction)), &need))
            return;
        /* The ground would lift its head into something: meet that as a wall. */
        sweep.high = need + walker->height;
    }
    *stop = (Stop){0};
}

/* Moves across by no more than the radius, so that the ground is followed closely. */
static void slide(Walker *walker, Vec2 wish)
{
    Vec2 delta = wish, last_normal = {0, 0};
    for (int slides = 0, climbs = 0; slides < MAX_SLIDES && climbs < MAX_CLIMBS;) {
        double bottom = slab_bottom(walker);
        Stop stop;
        press(walker, delta, &stop);
        if (stop.fraction == 1)
            return;
        wish = vec2_scale(wish, 1 - stop.fraction);
        delta = vec2_scale(delta, 1 - stop.fraction);
        if (walker->grounded && slab_bottom(walker) > bottom + SKIN) {
            climbs++; /* what stopped it may now be a step */
            continue;
        }
        slides++;
        walker->blocked = true;
        walker->obstacle = stop.obstacle;
        Vec2 along = {-stop.gap.away.z, stop.gap.away.x};
        delta = vec2_scale(along, vec2_dot(wish, along));
        if (vec2_dot(delta, delta) < TINY * TINY ||
            (vec2_dot(delta, last_normal) < -TINY && vec2_dot(wish, stop.gap.away) < 0 &&
             vec2_cross(wish, last_normal) * vec2_cross(wish, stop.gap.away) < 0))
            return;
        /* It wants to leave this wall, and was only led into it by the last. */
        if (vec2_dot(wish, stop.gap.away) > 0 && slides > 1)
            return;
        last_normal = stop.gap.away;
    }
}

void walker_back_out(Walker *walker)
{
    for (int i = 0; i < MAX_SLIDES && walker_is_pinned(walker); i++) {
        slide(walker, walker->way_out);
        Walker moved = *walker;
        walker_begin(walker, moved.around, moved.figure, moved.feet, moved.rise, moved.grounded,
                     NULL);
        walker->surface = moved.surface;
        walker->reach = moved.reach;
    }
}

static void land(Walker *walker, double height, double fallen_from)
{
    double squared = walker->rise * walker->rise + 2 * walker->gravity * (fallen_from - height);
    walker->impact = greater(walker->impact, sqrt(greater(squared, 0)));
    walker->feet.y = height;
    walker->rise = 0;
    walker->reach = INFINITY;
    walker->grounded = true;
}

/* Steps away from the steep face or the edge that stops a further fall of `depth`. */
static void slip(Walker *walker, double depth)
{
    double bottom = slab_bottom(walker);
    Sweep below = {.from = vec2_of(walker->feet),
                   .radius = walker->radius,
                   .low = bottom - depth,
                   .high = bottom};
    Gap gap = probe_gap(walker->around, &below);
    double distance =
        lesser(walker->radius + SKIN - gap.distance, greater(depth / walker->figure->grade, 0.02));
    bool was_blocked = walker->blocked;
    slide(walker, vec2_scale(gap.away, distance));
    walker->blocked = was_blocked;
}

/* How far down the cylinder can go towards `goal`. `*lands` says whether a floor ends that. */
static double lowest_reachable(Walker *walker, double goal, bool *lands)
{
    const Figure *figure = walker->figure;
    Ground ground;
    look_down(walker, vec2_of(walker->feet), goal, slab_bottom(walker), &ground);
    walker->ground = ground;
    *lands = false;
    if (surroundings_spent(walker->around))
        return walker->feet.y;
    if (ground.floor > -INFINITY && ground.floor >= ground.top - figure->air_step - SKIN) {
        double rest = walker_rest_height(figure, &ground);
        *lands = rest >= goal - 1e-6;
        return *lands ? headroom(walker, vec2_of(walker->feet), rest) : goal;
    }
    return clamp(greater(ground.top - figure->air_step, ground.centre), goal, walker->feet.y);
}

void walker_drop(Walker *walker, double distance)
{
    double start = walker->feet.y, goal = start - distance;
    Vec2 last_slip = {0, 0};
    for (int stuck = 0; !walker->grounded;) {
        bool lands;
        double lowest = lowest_reachable(walker, goal, &lands);
        bool spent = surroundings_spent(walker->around);
        if (lands)
            walker->surface = walker->ground.surface;
        if (lowest < walker->feet.y - SKIN / 10)
            stuck = 0;
        if (lands || stuck >= WEDGED || (stuck > 0 && spent)) {
            land(walker, lowest, start);
            return;
        }
        walker->feet.y = lowest;
        if (lowest <= goal || spent)
            return;
        Vec2 before = vec2_of(walker->feet);
        slip(walker, lesser(lowest - goal + SKIN, SLIP_PIECE));
        /* It may take many slips to get off something flat, but they all go the same way. */
        Vec2 moved = vec2_sub(vec2_of(walker->feet), before);
        stuck += vec2_length(moved) < SKIN / 2 || vec2_dot(moved, last_slip) < 0;
        last_slip = moved;
    }
}

static void fall(Walker *walker, double seconds)
{
    double limit = -walker->figure->settings.fall_speed;
    double next = greater(walker->rise - walker->gravity * seconds, lesser(limit, walker->rise));
    double climb = (walker->rise + next) / 2 * seconds;
    if (climb > 0) {
        double wanted = walker->feet.y + climb;
        walker->feet.y = headroom(walker, vec2_of(walker->feet), wanted);
        if (walker->feet.y < wanted) {
            walker->blocked = true;
            next = lesser(next, 0);
        }
    } else {
        walker_drop(walker, -climb);
    }
    if (!walker->grounded)
        walker->rise = next;
}

void walker_advance(Walker *walker, Vec2 velocity, double seconds)
{
    double speed = vec2_length(velocity),
           stride = speed > 0 ? walker->figure->core / speed : INFINITY;
    while (seconds > 0) {
        double longest = lesser(stride, walker->grounded ? seconds : AIR_PIECE);
        double piece = seconds / greater(ceil(seconds / longest - TINY), 1);
        Vec3 before = walker->feet;
        bool was_grounded = walker->grounded;
        slide(walker, vec2_scale(velocity, piece));
        if (was_grounded && !walker->grounded && piece > AIR_PIECE && speed == 0)
            continue;
        if (!walker->grounded)
            fall(walker, was_grounded ? lesser(piece, AIR_PIECE) : piece);
        if (surroundings_spent(walker->around)) {
            walker->blocked = true;
            return;
        }
        seconds = seconds - piece > TINY ? seconds - piece : 0;
        /* Nothing more will change, however long it pushes. */
        if (was_grounded && walker->grounded && vec3_equal(before, walker->feet))
            return;
    }
}
