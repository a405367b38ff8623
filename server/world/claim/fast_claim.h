/* The short way through the claim rules for the usual row: a short step whose way is clear,
 * with nothing else going on. It only ever accepts, and only what the full rules would, leaving the
 * body exactly as they would. */
#ifndef FOOTING_WORLD_CLAIM_FAST_CLAIM_H
#define FOOTING_WORLD_CLAIM_FAST_CLAIM_H

#include "space/grid/step_query.h"
#include "world/state/types.h"

/* The point by which a claim's cursor is found. */
static inline Vec3 fast_claim_lowest(const Body *body, Vec3 to)
{
    return vec3_raised(to, -body->profile->hover);
}

static inline bool fast_claim_is_idle(const Body *body, Vec3 to)
{
    return body->known == KNOWN_IDLE && vec3_equal(to, body->feet);
}

INLINE Sweep fast_claim_core(const Profile *profile, Vec2 from, Vec3 to)
{
    return (Sweep){from, vec2_sub(vec2_of(to), from), profile->core, to.y + profile->knee,
                   to.y + profile->head};
}

/* Whether no object is even near, and no body that would count is in the way. */
bool fast_claim_meets_nobody(const World *world, const Body *body, const Row *row);
/* Whether it is on its frame's own ground, with no other frame or doorway near. */
bool fast_claim_is_far_from_frames(const World *world, const Body *body, const Row *row);
/* A jump, a fall or an edge: the way is known to be clear, and the rest is for the full rules. */
bool fast_claim_accepts_flight(World *world, Body *body, const Row *row, double seconds,
                               StepHit hit);

/* Whether the full rules would test its way as one piece, with nothing else going on. */
INLINE bool fast_claim_is_short(const Body *body, Vec3 step)
{
    const Profile *profile = body->profile;
    return body->stance != STANCE_WALKWAY && !body->impulse && !profile->settings.fly &&
           fabs(step.y) <= profile->piece_rise &&
           vec2_dot(vec2_of(step), vec2_of(step)) <= 4 * profile->core * profile->core;
}

/* Whether it is also within every budget, from the ground, without drawing on anything special. */
INLINE bool fast_claim_is_modest(const Body *body, Vec3 step, double spare, double seconds)
{
    const Profile *profile = body->profile;
    return body->stance == STANCE_GROUND && body->arc.cap == INFINITY && body->arc.longest == 0 &&
           body->arc.speed <= profile->settings.jump_speed && spare >= 0 &&
           -step.y <= body->plunge.reserve &&
           body->feet.y + step.y < body->arc.base + profile->landing && seconds < LAUNCH_DOUBT;
}

/* A body that stays where it was knows the answer. */
INLINE StepHit fast_claim_ask(const Body *body, Vec3 to, const FloorCursor *cursor,
                              StepQueryMethod *judge)
{
    if (fast_claim_is_idle(body, to))
        return (StepHit){.height = body->arc.base, .flags = FACE_FLOOR | FACE_BLOCKS_MOVE};
    StepQuery query = {body->frame->space, fast_claim_core(body->profile, vec2_of(body->feet), to),
                       vec2_of(to), fast_claim_lowest(body, to).y};
    return judge(&query, cursor);
}

/* Whether the way is clear, and a face under it is an ordinary one that it hasn't sunk into. */
INLINE bool fast_claim_is_plain(const World *world, const Body *body, StepHit hit, double feet)
{
    return hit.height <= feet + body->profile->sunk && !(hit.flags & (FACE_WALKWAY | FACE_OUTER)) &&
           (hit.flags >> FACE_OWNER_SHIFT == 0 ||
            face_stops(world->level, hit.flags, &body->profile->settings));
}

INLINE void fast_claim_arrive(const World *world, Body *body, Vec3 to, StepHit hit, double seconds)
{
    const Profile *profile = body->profile;
    Vec3 step = vec3_sub(to, body->feet);
    plunge_spend(&body->plunge, profile, seconds, -step.y, true);
    body->velocity = vec2_at(vec2_scale(vec2_of(step), 1 / greater(seconds, 1e-3)), 0);
    body->arc = arc_launch(hit.height, profile->settings.jump_speed);
    body->known = fabs(step.x) + fabs(step.y) + fabs(step.z) > 0 ? KNOWN_NOTHING : KNOWN_IDLE;
    body->feet = to;
    body->peak = to.y;
    body->air_clock = world->now_ms;
    body->claimed = true;
    body->touching = 0;
    if (hit.surface != 0)
        body->surface = surface_ref(body->frame, hit.surface);
}

/* Accepts the claim, or changes nothing and leaves it to the full rules. `cursor` was found for
 * this claim, perhaps while the body was elsewhere. */
INLINE bool fast_claim_accepts(World *world, Body *body, const Row *row, double seconds,
                               const FloorCursor *cursor, StepQueryMethod *judge)
{
    const Profile *profile = body->profile;
    if (!fast_claim_is_short(body, vec3_sub(row->vector, body->feet)) ||
        (world->near_frames.count > 0 && !fast_claim_is_far_from_frames(world, body, row)))
        return false;
    StepHit hit = fast_claim_ask(body, row->vector, cursor, judge);
    if (!fast_claim_is_plain(world, body, hit, row->vector.y) ||
        ((world->near_objects.count > 0 || profile->settings.claims_hit_bodies) &&
         !fast_claim_meets_nobody(world, body, row)))
        return false;
    Vec3 step = vec3_sub(row->vector, body->feet);
    double run = vec2_length(vec2_of(step)),
           distance = budget_distance(&body->budget, profile, seconds);
    if (!(hit.flags & FACE_FLOOR) || !fast_claim_is_modest(body, step, distance - run, seconds))
        return fast_claim_accepts_flight(world, body, row, seconds, hit);
    budget_spend(&body->budget, distance, run);
    fast_claim_arrive(world, body, row->vector, hit, seconds);
    return true;
}

#endif
