/* Most claims are short steps on open floor. For these, a cached list of nearby faces says that the
 * way is clear and what is underfoot. The rules and the commit are those of any other claim. */
#ifndef FOOTING_WORLD_CLAIM_FAST_CLAIM_H
#define FOOTING_WORLD_CLAIM_FAST_CLAIM_H

#include "space/step_query.h"
#include "world/claim/claim.h"

/* The point by which a claim's cursor is found. */
static inline Vec3 fast_claim_lowest(const Profile *profile, Vec3 to)
{
    return vec3_raised(to, -profile->hover);
}

static inline bool fast_claim_is_idle(const Movement *move, Vec3 to)
{
    return move->known == KNOWN_IDLE && vec3_equal(to, move->feet);
}

INLINE Sweep fast_claim_core(const Profile *profile, Vec2 from, Vec3 to)
{
    return (Sweep){from, vec2_sub(vec2_of(to), from), profile->core, to.y + profile->knee,
                   to.y + profile->head};
}

/* Whether no object is even near, and no body that would count is in the way. */
bool fast_claim_meets_nobody(const Draft *draft);
/* Whether it is on its frame's own ground, with no other frame or doorway near. */
bool fast_claim_is_far_from_frames(const Draft *draft);
/* Whether a flight that ends there can concern no other frame. */
bool fast_claim_flies_alone(const Draft *draft);

/* Whether the full search would test its way as one piece, on foot. */
INLINE bool fast_claim_is_short(const Draft *draft, Vec3 step)
{
    const Profile *profile = draft->profile;
    return draft->move.stance != STANCE_WALKWAY && !profile->settings.fly &&
           fabs(step.y) <= profile->piece_rise &&
           vec2_dot(vec2_of(step), vec2_of(step)) <= 4 * profile->core * profile->core;
}

/* Whether the way is clear, and a face under it is an ordinary one that it hasn't sunk into. */
INLINE bool fast_claim_is_plain(const Draft *draft, StepHit hit)
{
    return hit.height <= draft->vector.y + draft->profile->sunk &&
           !(hit.flags & (FACE_WALKWAY | FACE_OUTER)) &&
           (hit.flags >> FACE_OWNER_SHIFT == 0 ||
            face_stops(draft->world->level, hit.flags, draft->profile));
}

/* Accepts the claim, or leaves the draft to the full search. `cursor` was found for this claim,
 * perhaps while the body was elsewhere. */
INLINE bool fast_claim_accepts(Draft *draft, const FloorCursor *cursor, StepQueryMethod *ask)
{
    const World *world = draft->world;
    const Profile *profile = draft->profile;
    Movement *move = &draft->move;
    Vec3 to = draft->vector;
    bool has_frames = world->near_frames.count > 0, stays = vec3_equal(to, move->feet);
    if (!fast_claim_is_short(draft, vec3_sub(to, move->feet)) ||
        (has_frames && !fast_claim_is_far_from_frames(draft)))
        return false;
    StepHit hit = {.height = move->arc.base, .flags = FACE_FLOOR | FACE_BLOCKS_MOVE};
    if (!(stays && move->known == KNOWN_IDLE))
        hit =
            ask(&(StepQuery){move->frame->space, fast_claim_core(profile, vec2_of(move->feet), to),
                             vec2_of(to), fast_claim_lowest(profile, to).y},
                cursor);
    bool is_floor = hit.flags & FACE_FLOOR;
    if (!fast_claim_is_plain(draft, hit) ||
        ((world->near_objects.count > 0 || profile->settings.claims_hit_bodies) &&
         !fast_claim_meets_nobody(draft)) ||
        (has_frames && !is_floor && !fast_claim_flies_alone(draft)))
        return false;
    Ground axis;
    axis.centre = hit.height;
    axis.centre_is_floor = is_floor;
    axis.surface = is_floor ? surface_ref(move->frame, hit.surface) : 0;
    if (!claim_clear_way(draft, &axis))
        return false;
    if (stays && is_floor && move->stance == STANCE_GROUND && move->arc.base == hit.height)
        move->known = KNOWN_IDLE;
    draft->in_the_open = true;
    return true;
}

#endif
