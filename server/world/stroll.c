#include "world/stroll.h"

#include "geometry/simd.h"
#include "world/claim.h"
#include "world/path.h"
#include "world/scenery.h"
#include "world/state.h"

typedef struct {
    const World *world;
    const Body *body;
    const Sweep *core;
    Box box; /* in which an object is near */
} Passing;

static bool passes_object(void *context, uint32_t slot)
{
    const Passing *passing = context;
    return !box_overlaps(&passing->world->objects.items[slot].bounds, &passing->box);
}

static bool passes_body(void *context, uint32_t slot)
{
    const Passing *passing = context;
    const Body *other = &passing->world->bodies.items[slot];
    Vec2 apart = vec2_sub(vec2_of(other->feet), passing->core->from), delta = passing->core->delta;
    double t = clamp(vec2_dot(apart, delta) / greater(vec2_dot(delta, delta), 1e-30), 0, 1);
    double reach = passing->core->radius + other->figure->settings.radius;
    apart = vec2_sub(apart, vec2_scale(delta, t));
    return vec2_dot(apart, apart) >= reach * reach || other == passing->body;
}

static bool passes_objects(Passing *passing, Box box)
{
    const BodySettings *settings = &passing->body->figure->settings;
    Vec3 margin = {settings->radius, settings->height, settings->radius};
    passing->box = (Box){vec3_sub(box.min, margin), vec3_add(box.max, margin)};
    return nearby_scan(&passing->world->near_objects, passing->body->frame->number, &passing->box,
                       passes_object, passing, &(long){SIGHT_WORK});
}

static bool passes_bodies(Passing *passing, const Box *box)
{
    const World *world = passing->world;
    uint32_t frame = passing->body->frame->number;
    NearbyList list;
    if (!nearby_list(&world->near_bodies, frame, box,
                     (uint32_t)(passing->body - world->bodies.items), &list))
        return nearby_scan(&world->near_bodies, frame, box, passes_body, passing,
                           &(long){SIGHT_WORK});
    for (size_t i = 0; i < list.count; i++)
        if (!passes_body(passing, list.slots[i]))
            return false;
    return true;
}

/* Whether no object is even near, and no body that would count is in the way. */
static __attribute__((noinline)) bool meets_nobody(const World *world, const Body *body,
                                                   const Sweep *core)
{
    Box box = sweep_bounds(core);
    Passing passing = {.world = world, .body = body, .core = core};
    return (world->near_objects.count == 0 || passes_objects(&passing, box)) &&
           (!body->figure->settings.claims_hit_bodies || passes_bodies(&passing, &box));
}

static __attribute__((noinline)) bool is_far_from_walkways_and_frames(const World *world,
                                                                      const Body *body, Vec3 to)
{
    Sweep core = stroll_core(body->figure, vec2_of(body->feet), to);
    Box wide = box_grown(sweep_bounds(&core), body->figure->settings.height);
    return body->surface >> 32 == body->frame->number &&
           scenery_is_plain(world, body->frame, &wide);
}

/* Whether the full rules would test its way as one piece, with nothing else going on. */
INLINE bool is_short(const Body *body, Vec3 step)
{
    const Figure *figure = body->figure;
    return body->stance != STANCE_WALKWAY && !body->impulse && !figure->settings.fly &&
           fabs(step.y) <= figure->piece_rise &&
           vec2_dot(vec2_of(step), vec2_of(step)) <= 4 * figure->core * figure->core;
}

/* Whether it is also within every budget, from the ground, without drawing on anything special. */
INLINE bool is_modest(const Body *body, Vec3 step, double spare, double seconds)
{
    const Figure *figure = body->figure;
    return body->stance == STANCE_GROUND && body->arc.cap == INFINITY && body->arc.longest == 0 &&
           body->arc.speed <= figure->settings.jump_speed && spare >= 0 &&
           -step.y <= body->plunge.reserve &&
           body->feet.y + step.y < body->arc.base + figure->landing && seconds < LAUNCH_DOUBT;
}

/* The answers for a row that had none waiting: one that stays where it was, or that doesn't start
 * where it was expected to. */
static __attribute__((noinline)) const Pace *ask_now(Pace *pace, const Body *body, Vec3 to)
{
    stroll_ask(pace, body, vec2_of(body->feet), to);
    if (body->known != KNOWN_IDLE || !vec3_equal(to, body->feet)) {
        paces_judge(pace, 1);
        return pace;
    }
    pace->blocked = false;
    pace->height = body->arc.base;
    pace->flags = FACE_FLOOR | FACE_BLOCKS_MOVE;
    pace->surface = 0;
    return pace;
}

/* Whether the face under it, if there is one, is an ordinary one that it hasn't sunk into. */
INLINE bool is_over_plain_face(const World *world, const Body *body, const Pace *pace, double feet)
{
    return pace->height == -INFINITY ||
           (pace->height <= feet + body->figure->sunk &&
            !(pace->flags & (FACE_WALKWAY | FACE_OUTER)) &&
            face_stops(world->level, pace->flags, &body->figure->settings));
}

/* A jump, a fall or an edge: the way is known to be clear, and the rest is for the full rules. */
static __attribute__((noinline)) bool accept_flight(World *world, Body *body, const Pace *pace,
                                                    Vec3 to, double seconds)
{
    bool is_floor = pace->height > -INFINITY && (pace->flags & FACE_FLOOR);
    Ground axis = {.centre = pace->height,
                   .centre_is_floor = is_floor,
                   .surface = is_floor ? surface_ref(body->frame, pace->surface) : 0};
    return !body->frame->parent && !(body->known == KNOWN_IDLE && vec3_equal(to, body->feet)) &&
           claim_accepts_clear_way(world, body, to, seconds, &axis);
}

bool stroll_accepts(World *world, Body *body, const Row *row, double seconds, const Pace *pace)
{
    const Figure *figure = body->figure;
    Vec3 to = row->vector, step = vec3_sub(to, body->feet);
    if (!is_short(body, step) ||
        (world->near_frames.count > 0 && !is_far_from_walkways_and_frames(world, body, to)))
        return false;
    Pace own;
    if (!pace || pace->space != body->frame->space ||
        !vec2_equal(pace->sweep.from, vec2_of(body->feet)))
        pace = ask_now(&own, body, to);
    if (pace->blocked || !is_over_plain_face(world, body, pace, to.y) ||
        ((world->near_objects.count > 0 || figure->settings.claims_hit_bodies) &&
         !meets_nobody(world, body, &pace->sweep)))
        return false;
    double run = vec2_length(vec2_of(step)),
           distance = budget_distance(&body->budget, figure, seconds);
    if (pace->height == -INFINITY || !(pace->flags & FACE_FLOOR) ||
        !is_modest(body, step, distance - run, seconds))
        return accept_flight(world, body, pace, to, seconds);

    budget_spend(&body->budget, distance, run);
    plunge_spend(&body->plunge, figure, seconds, -step.y, true);
    body->velocity = vec2_at(vec2_scale(vec2_of(step), 1 / greater(seconds, 1e-3)), 0);
    body->arc = arc_launch(pace->height, figure->settings.jump_speed);
    body->known = vec3_equal(to, body->feet) ? KNOWN_IDLE : KNOWN_NOTHING;
    body->feet = to;
    body->peak = to.y;
    body->air_clock = world->now_ms;
    body->claimed = true;
    body->touching = 0;
    if (pace->surface != 0)
        body->surface = surface_ref(body->frame, pace->surface);
    return true;
}
