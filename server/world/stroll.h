/* The short way through the claim rules for the usual row: a short step whose way is clear,
 * with nothing else going on. It only ever accepts, and only what the full rules would, leaving the
 * body exactly as they would. */
#ifndef FOOTING_WORLD_STROLL_H
#define FOOTING_WORLD_STROLL_H

#include "space/pace.h"
#include "world/state.h"

/* The point by which a claim's spot is found. */
static inline Vec3 stroll_lowest(const Body *body, Vec3 to)
{
    return vec3_raised(to, -body->figure->hover);
}

static inline bool stroll_is_idle(const Body *body, Vec3 to)
{
    return body->known == KNOWN_IDLE && vec3_equal(to, body->feet);
}

INLINE Sweep stroll_core(const Figure *figure, Vec2 from, Vec3 to)
{
    return (Sweep){from, vec2_sub(vec2_of(to), from), figure->core, to.y + figure->knee,
                   to.y + figure->head};
}

/* Whether no object is even near, and no body that would count is in the way. */
bool stroll_meets_nobody(const World *world, const Body *body, const Row *row);
/* Whether it is on its frame's own ground, with no other frame or doorway near. */
bool stroll_is_far_from_frames(const World *world, const Body *body, const Row *row);
/* A jump, a fall or an edge: the way is known to be clear, and the rest is for the full rules. */
bool stroll_accepts_flight(World *world, Body *body, const Row *row, double seconds, Tread tread);

/* Whether the full rules would test its way as one piece, with nothing else going on. */
INLINE bool stroll_is_short(const Body *body, Vec3 step)
{
    const Figure *figure = body->figure;
    return body->stance != STANCE_WALKWAY && !body->impulse && !figure->settings.fly &&
           fabs(step.y) <= figure->piece_rise &&
           vec2_dot(vec2_of(step), vec2_of(step)) <= 4 * figure->core * figure->core;
}

/* Whether it is also within every budget, from the ground, without drawing on anything special. */
INLINE bool stroll_is_modest(const Body *body, Vec3 step, double spare, double seconds)
{
    const Figure *figure = body->figure;
    return body->stance == STANCE_GROUND && body->arc.cap == INFINITY && body->arc.longest == 0 &&
           body->arc.speed <= figure->settings.jump_speed && spare >= 0 &&
           -step.y <= body->plunge.reserve &&
           body->feet.y + step.y < body->arc.base + figure->landing && seconds < LAUNCH_DOUBT;
}

/* A body that stays where it was knows the answer. */
INLINE Tread stroll_ask(const Body *body, Vec3 to, const Spot *spot, PaceJudge *judge)
{
    if (stroll_is_idle(body, to))
        return (Tread){.height = body->arc.base, .flags = FACE_FLOOR | FACE_BLOCKS_MOVE};
    Pace pace = {body->frame->space, stroll_core(body->figure, vec2_of(body->feet), to),
                 vec2_of(to), stroll_lowest(body, to).y};
    return judge(&pace, spot);
}

/* Whether the way is clear, and a face under it is an ordinary one that it hasn't sunk into. */
INLINE bool stroll_is_plain(const World *world, const Body *body, Tread tread, double feet)
{
    return tread.height <= feet + body->figure->sunk &&
           !(tread.flags & (FACE_WALKWAY | FACE_OUTER)) &&
           (tread.flags >> FACE_OWNER_SHIFT == 0 ||
            face_stops(world->level, tread.flags, &body->figure->settings));
}

INLINE void stroll_arrive(const World *world, Body *body, Vec3 to, Tread tread, double seconds)
{
    const Figure *figure = body->figure;
    Vec3 step = vec3_sub(to, body->feet);
    plunge_spend(&body->plunge, figure, seconds, -step.y, true);
    body->velocity = vec2_at(vec2_scale(vec2_of(step), 1 / greater(seconds, 1e-3)), 0);
    body->arc = arc_launch(tread.height, figure->settings.jump_speed);
    body->known = fabs(step.x) + fabs(step.y) + fabs(step.z) > 0 ? KNOWN_NOTHING : KNOWN_IDLE;
    body->feet = to;
    body->peak = to.y;
    body->air_clock = world->now_ms;
    body->claimed = true;
    body->touching = 0;
    if (tread.surface != 0)
        body->surface = surface_ref(body->frame, tread.surface);
}

/* Accepts the claim, or changes nothing and leaves it to the full rules. `spot` was found for this
 * claim, perhaps while the body was elsewhere. */
INLINE bool stroll_accepts(World *world, Body *body, const Row *row, double seconds,
                           const Spot *spot, PaceJudge *judge)
{
    const Figure *figure = body->figure;
    if (!stroll_is_short(body, vec3_sub(row->vector, body->feet)) ||
        (world->near_frames.count > 0 && !stroll_is_far_from_frames(world, body, row)))
        return false;
    Tread tread = stroll_ask(body, row->vector, spot, judge);
    if (!stroll_is_plain(world, body, tread, row->vector.y) ||
        ((world->near_objects.count > 0 || figure->settings.claims_hit_bodies) &&
         !stroll_meets_nobody(world, body, row)))
        return false;
    Vec3 step = vec3_sub(row->vector, body->feet);
    double run = vec2_length(vec2_of(step)),
           distance = budget_distance(&body->budget, figure, seconds);
    if (!(tread.flags & FACE_FLOOR) || !stroll_is_modest(body, step, distance - run, seconds))
        return stroll_accepts_flight(world, body, row, seconds, tread);
    budget_spend(&body->budget, distance, run);
    stroll_arrive(world, body, row->vector, tread, seconds);
    return true;
}

#endif
