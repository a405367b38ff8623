#include "world/move/mover.h"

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

/* A riser that is drawn as high as `step` may be this much higher in its file's floats. */
#define RISER_SLACK 1e-4

/* Straight up and down, the cylinder is thinner, so that walls that it slides along don't count. */
static Sweep column(const Mover *mover, Vec2 place, double low, double high)
{
    return (Sweep){.from = place, .radius = mover->radius - 2 * SKIN, .low = low, .high = high};
}

INLINE void look_down(const Mover *mover, Vec2 place, double lowest_floor, double high,
                      Ground *ground)
{
    Sweep cylinder = column(mover, place, lowest_floor - profile_stair_depth(mover->profile), high);
    probe_ground(mover->trace, &cylinder, lesser(mover->profile->foot, cylinder.radius),
                 mover_clearance(mover->profile), ground);
    if (!mover->grounded && ground->floor > mover->reach)
        ground->floor = -INFINITY;
}

/* Whatever is lower than this passes under the body, or is stepped onto. */
INLINE double slab_bottom(const Mover *mover)
{
    const Profile *profile = mover->profile;
    double bottom = mover->grounded && mover->ground.floor > -INFINITY
                        ? mover->ground.floor + profile_step(profile) + RISER_SLACK
                        : mover->feet.y + profile->air_step;
    bottom = greater(greater(bottom, mover->ground.top), mover->feet.y) + 1e-7;
    return lesser(bottom, mover->feet.y + 0.95 * mover->height);
}

/* The highest that the feet can rise towards `wanted`, at `place`. */
static double headroom(const Mover *mover, Vec2 place, double wanted)
{
    if (wanted <= mover->feet.y)
        return wanted;
    Sweep above =
        column(mover, place, mover->feet.y + mover->height - SKIN, wanted + mover->height);
    double ceiling = probe_ceiling(mover->trace, &above);
    return ceiling < above.high ? greater(ceiling - mover->height, mover->feet.y) : wanted;
}

/* Shrinks the cylinder to the room that it has, since a claim may overlap by the tolerance. */
static void fit(Mover *mover)
{
    const Profile *profile = mover->profile;
    double feet = mover->feet.y;
    Sweep trunk = {.from = vec2_of(mover->feet),
                   .radius = mover->radius - SKIN,
                   .low = feet + profile->knee + SKIN,
                   .high = feet + mover->height - SKIN};
    Obstacle obstacle;
    if (!probe_touches(mover->trace, &trunk, &obstacle))
        return;
    Sweep crown = {.from = trunk.from,
                   .radius = profile->core,
                   .low = feet + profile->head,
                   .high = feet + mover->height};
    mover->height = probe_ceiling(mover->trace, &crown) - feet;
    trunk.high = feet + mover->height - SKIN;
    Gap gap = probe_gap(mover->trace, &trunk);
    mover->radius = greater(gap.distance + SKIN, profile->core + 2 * SKIN) - 1e-7;
    mover->way_out = vec2_scale(
        gap.away, gap.distance < profile->core ? profile->core + 4 * SKIN - gap.distance : 0);
}

void mover_begin(Mover *mover, Trace *trace, const Profile *profile, Vec3 feet, double rise,
                 bool grounded, const Foothold *known)
{
    const BodySettings *settings = &profile->settings;
    mover->feet = feet;
    mover->rise = grounded ? 0 : rise;
    mover->grounded = grounded;
    mover->surface = 0;
    mover->reach = INFINITY;
    mover->blocked = mover->launched = mover->precarious = false;
    mover->obstacle = (Obstacle){0};
    mover->impact = 0;
    mover->way_out = vec2(0, 0);
    mover->trace = trace;
    mover->profile = profile;
    mover->gravity = settings->fly ? 0 : profile->gravity;
    mover->radius = settings->radius;
    mover->height = settings->height;
    if (known && known->has_heights) {
        mover->ground = (Ground){.top = known->top, .floor = known->floor, .centre = known->centre};
        return;
    }
    bool bodies = trace->bodies;
    long work = trace->work;
    trace->bodies = false;
    if (!known)
        fit(mover);
    trace->bodies = bodies && !known;
    look_down(mover, vec2_of(feet), feet.y - (grounded ? profile->hover : 0),
              feet.y + profile->knee, &mover->ground);
    trace->bodies = bodies;
    /* That look was left over from the last row. */
    if (known)
        trace->work = work;
}

void mover_jump(Mover *mover, double speed)
{
    mover->grounded = false;
    mover->launched = true;
    mover->rise = speed;
    mover->reach = INFINITY;
}

/* Puts the body at `place`, to which the way is clear, and follows the ground there. `*need` is
 * the height that it has to reach; false, and no move, if a ceiling keeps it from that. */
static bool arrive(Mover *mover, Vec2 place, double *need)
{
    const Profile *profile = mover->profile;
    double run = vec2_length(vec2_sub(place, vec2_of(mover->feet)));
    double from = mover->ground.floor > -INFINITY ? mover->ground.floor : mover->feet.y;
    double lowest = mover->grounded ? from - profile_step(profile) : mover->feet.y;
    Ground ground;
    look_down(mover, place, lowest - run * greater(profile->grade, 0.5), slab_bottom(mover),
              &ground);
    bool stands = mover->grounded && ground.floor >= lowest - run * greater(ground.grade, 0.5);
    double wanted =
        stands ? ground_rest_height(profile, &ground)
               : greater(greater(mover->feet.y, ground.centre), ground.top - profile->knee + SKIN);
    *need = stands ? wanted : greater(wanted, ground.floor);
    double room = headroom(mover, place, *need);
    bool deeper = ground.floor > mover->ground.floor + TINY ||
                  ground.centre > greater(room, mover->ground.centre) + TINY ||
                  ground.top > room + profile->knee + TINY;
    /* Nothing but a floor lifts it, even where a claim has left it against a steep face. */
    bool climbs = ground.floor == -INFINITY && wanted > mover->feet.y + SKIN;
    if (trace_spent(mover->trace) || (room < *need && deeper) || climbs ||
        wanted > greater(mover->reach, mover->feet.y))
        return false;
    mover->feet = vec2_at(place, lesser(wanted, room));
    mover->ground = ground;
    mover->grounded = stands;
    if (stands)
        mover->surface = ground.surface;
    return true;
}

/* Goes as far along `delta` as the cylinder can. */
static void press(Mover *mover, Vec2 delta, Stop *stop)
{
    Sweep sweep = {vec2_of(mover->feet), delta, mover->radius, slab_bottom(mover),
                   mover->feet.y + mover->height - SKIN};
    for (int attempt = 0; attempt < 2; attempt++) {
        probe_sweep(mover->trace, &sweep, stop);
        double need;
        if (stop->fraction == 0 ||
            arrive(mover, vec2_add(sweep.from, vec2_scale(delta, stop->fraction)), &need))
            return;
        /* The ground would lift its head into something: meet that as a wall. */
        sweep.high = need + mover->height;
    }
    *stop = (Stop){0};
}

/* Moves across by no more than the radius, so that the ground is followed closely. */
static void slide(Mover *mover, Vec2 wish)
{
    Vec2 delta = wish, last_normal = {0, 0};
    for (int slides = 0, climbs = 0; slides < MAX_SLIDES && climbs < MAX_CLIMBS;) {
        double bottom = slab_bottom(mover);
        Stop stop;
        press(mover, delta, &stop);
        if (stop.fraction == 1)
            return;
        wish = vec2_scale(wish, 1 - stop.fraction);
        delta = vec2_scale(delta, 1 - stop.fraction);
        if (mover->grounded && slab_bottom(mover) > bottom + SKIN) {
            climbs++; /* what stopped it may now be a step */
            continue;
        }
        slides++;
        mover->blocked = true;
        mover->obstacle = stop.obstacle;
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

void mover_back_out(Mover *mover)
{
    for (int i = 0; i < MAX_SLIDES && mover_is_pinned(mover); i++) {
        slide(mover, mover->way_out);
        Mover moved = *mover;
        mover_begin(mover, moved.trace, moved.profile, moved.feet, moved.rise, moved.grounded,
                    NULL);
        mover->surface = moved.surface;
        mover->reach = moved.reach;
    }
}

static void land(Mover *mover, double height, double fallen_from)
{
    double squared = mover->rise * mover->rise + 2 * mover->gravity * (fallen_from - height);
    mover->impact = greater(mover->impact, sqrt(greater(squared, 0)));
    mover->feet.y = height;
    mover->rise = 0;
    mover->reach = INFINITY;
    mover->grounded = mover->launched = true;
}

/* Steps away from the steep face or the edge that stops a further fall of `depth`. */
static void slip(Mover *mover, double depth)
{
    double bottom = slab_bottom(mover);
    Sweep below = {.from = vec2_of(mover->feet),
                   .radius = mover->radius,
                   .low = bottom - depth,
                   .high = bottom};
    Gap gap = probe_gap(mover->trace, &below);
    double distance =
        lesser(mover->radius + SKIN - gap.distance, greater(depth / mover->profile->grade, 0.02));
    bool was_blocked = mover->blocked;
    slide(mover, vec2_scale(gap.away, distance));
    mover->blocked = was_blocked;
}

/* How far down the cylinder can go towards `goal`. `*lands` says whether a floor ends that. */
static double lowest_reachable(Mover *mover, double goal, bool *lands)
{
    const Profile *profile = mover->profile;
    Ground ground;
    look_down(mover, vec2_of(mover->feet), goal, slab_bottom(mover), &ground);
    mover->ground = ground;
    *lands = false;
    if (trace_spent(mover->trace))
        return mover->feet.y;
    if (ground.floor > -INFINITY && ground.floor >= ground.top - profile->air_step - SKIN) {
        double rest = ground_rest_height(profile, &ground);
        *lands = rest >= goal - 1e-6;
        return *lands ? headroom(mover, vec2_of(mover->feet), rest) : goal;
    }
    return clamp(greater(ground.top - profile->air_step, ground.centre), goal, mover->feet.y);
}

/* With work of its own, since the mover's may have run out. */
static bool is_held_by_a_body(const Mover *mover)
{
    if (!mover->trace->bodies)
        return false;
    Trace trace = *mover->trace;
    Mover held = *mover;
    held.trace = &trace;
    Ground all, bare;
    trace.work = ROW_WORK;
    look_down(&held, vec2_of(held.feet), held.feet.y, slab_bottom(mover), &all);
    trace.bodies = false;
    look_down(&held, vec2_of(held.feet), held.feet.y, slab_bottom(mover), &bare);
    return bare.top < all.top - SKIN;
}

void mover_drop(Mover *mover, double distance)
{
    double start = mover->feet.y, goal = start - distance;
    Vec2 last_slip = {0, 0};
    for (int stuck = 0; !mover->grounded;) {
        bool lands;
        double lowest = lowest_reachable(mover, goal, &lands);
        bool spent = trace_spent(mover->trace);
        if (lands)
            mover->surface = mover->ground.surface;
        if (lowest < mover->feet.y - SKIN / 10)
            stuck = 0;
        if (lands || stuck >= WEDGED || (stuck > 0 && spent)) {
            mover->precarious = !lands && (mover->trace->frame->parent || is_held_by_a_body(mover));
            land(mover, lowest, start);
            return;
        }
        mover->feet.y = lowest;
        if (lowest <= goal || spent)
            return;
        Vec2 before = vec2_of(mover->feet);
        slip(mover, lesser(lowest - goal + SKIN, SLIP_PIECE));
        /* It may take many slips to get off something flat, but they all go the same way. */
        Vec2 moved = vec2_sub(vec2_of(mover->feet), before);
        stuck += vec2_length(moved) < SKIN / 2 || vec2_dot(moved, last_slip) < 0;
        last_slip = moved;
    }
}

static void fall(Mover *mover, double seconds)
{
    double limit = -mover->profile->settings.fall_speed;
    double next = greater(mover->rise - mover->gravity * seconds, lesser(limit, mover->rise));
    double climb = (mover->rise + next) / 2 * seconds;
    if (climb > 0) {
        double wanted = mover->feet.y + climb;
        mover->feet.y = headroom(mover, vec2_of(mover->feet), wanted);
        if (mover->feet.y < wanted) {
            mover->blocked = true;
            next = lesser(next, 0);
        }
    } else {
        mover_drop(mover, -climb);
    }
    if (!mover->grounded)
        mover->rise = next;
}

void mover_advance(Mover *mover, Vec2 velocity, double seconds)
{
    double stride = mover_stride(mover->profile, velocity);
    while (seconds > 0) {
        double left = seconds;
        double piece =
            mover_take_piece(&left, mover->grounded ? stride : lesser(stride, AIR_PIECE));
        Vec3 before = mover->feet;
        bool was_grounded = mover->grounded;
        slide(mover, vec2_scale(velocity, piece));
        if (was_grounded && !mover->grounded && piece > AIR_PIECE && stride == INFINITY)
            continue;
        if (!mover->grounded)
            fall(mover, was_grounded ? lesser(piece, AIR_PIECE) : piece);
        if (trace_spent(mover->trace)) {
            mover->blocked = true;
            return;
        }
        seconds = left;
        /* Nothing more will change, however long it pushes. */
        if (was_grounded && mover->grounded && vec3_equal(before, mover->feet))
            return;
    }
}
