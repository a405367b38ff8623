#include "world/stroll.h"

#include "world/scenery.h"
#include "world/state.h"

typedef struct {
    const World *world;
    const Body *body;
    const Sweep *core;
    Box box;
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

/* Whether no object is even near, and no body that would count is in the way. */
static bool meets_nobody(const World *world, const Body *body, const Sweep *core)
{
    const BodySettings *settings = &body->figure->settings;
    if (world->near_objects.count == 0 && !settings->claims_hit_bodies)
        return true;
    Box box = sweep_bounds(core);
    Passing passing = {world, body, core, box_grown(box, settings->height)};
    passing.box =
        (Box){{box.min.x - settings->radius, passing.box.min.y, box.min.z - settings->radius},
              {box.max.x + settings->radius, passing.box.max.y, box.max.z + settings->radius}};
    long work = ROW_WORK / 8;
    return nearby_scan(&world->near_objects, body->frame->number, &passing.box, passes_object,
                       &passing, &work) &&
           (!settings->claims_hit_bodies || nearby_scan(&world->near_bodies, body->frame->number,
                                                        &box, passes_body, &passing, &work));
}

static bool is_far_from_walkways_and_frames(const World *world, const Body *body, Vec3 to)
{
    Sweep core = stroll_core(body->figure, vec2_of(body->feet), to);
    Box wide = box_grown(sweep_bounds(&core), body->figure->settings.height);
    return body->surface >> 32 == body->frame->number &&
           scenery_is_plain(world, body->frame, &wide);
}

/* Whether the row is within every budget without drawing on anything special. */
static bool is_modest(const Body *body, Vec3 step, double run, double distance, double seconds)
{
    const Figure *figure = body->figure;
    bool ordinary = body->stance == STANCE_GROUND && !body->impulse && !figure->settings.fly &&
                    body->arc.cap == INFINITY && body->arc.longest == 0 &&
                    body->arc.speed <= figure->settings.jump_speed;
    return ordinary && run <= distance && run < 2 * figure->core &&
           fabs(step.y) <= figure->piece_rise && -step.y <= body->plunge.reserve &&
           body->feet.y + step.y < body->arc.base + figure->landing && seconds < LAUNCH_DOUBT;
}

bool stroll_accepts(const World *world, Body *body, Vec3 to, double seconds, const Pace *pace)
{
    const Figure *figure = body->figure;
    Vec3 step = vec3_sub(to, body->feet);
    double run = vec2_length(vec2_of(step)),
           distance = budget_distance(&body->budget, figure, seconds);
    if (!is_modest(body, step, run, distance, seconds) ||
        (world->near_frames.count > 0 && !is_far_from_walkways_and_frames(world, body, to)))
        return false;
    bool stays = vec3_equal(to, body->feet);
    Pace own;
    if (stays && body->known == KNOWN_IDLE) {
        own = (Pace){.sweep = stroll_core(figure, vec2_of(to), to), .height = body->arc.base};
        pace = &own;
    } else {
        if (pace->space != body->frame->space ||
            !vec2_equal(pace->sweep.from, vec2_of(body->feet))) {
            stroll_ask(&own, body, vec2_of(body->feet), to);
            pace_fetch(&own);
            paces_judge(&own, 1);
            pace = &own;
        }
        if (pace->blocked || pace->height == -INFINITY || pace->height > to.y + figure->sunk ||
            (pace->flags & (FACE_FLOOR | FACE_WALKWAY)) != FACE_FLOOR ||
            !face_stops(world->level, pace->flags, &figure->settings))
            return false;
    }
    if (!meets_nobody(world, body, &pace->sweep))
        return false;
    double height = pace->height;

    budget_spend(&body->budget, distance, run);
    plunge_spend(&body->plunge, figure, seconds, -step.y, true);
    body->velocity = vec2_at(vec2_scale(vec2_of(step), 1 / greater(seconds, 1e-3)), 0);
    body->arc = arc_launch(height, figure->settings.jump_speed);
    body->feet = to;
    body->peak = to.y;
    body->air_clock = world->now_ms;
    body->claimed = true;
    body->known = stays ? KNOWN_IDLE : KNOWN_NOTHING;
    body->touching = 0;
    if (pace->surface != 0)
        body->surface = surface_ref(body->frame, pace->surface);
    return true;
}
