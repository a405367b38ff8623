/* Most claims are short steps on open floor. For these, a cached list of nearby faces says that the
 * way is clear and what is underfoot. Tests hold the outcome to that of the full search. */
#ifndef FOOTING_WORLD_CLAIM_FAST_CLAIM_H
#define FOOTING_WORLD_CLAIM_FAST_CLAIM_H

#include "world/body/commit.h"
#include "world/claim/air_rule.h"
#include "world/collide/step.h"

/* The point by which a claim's cursor is found. */
static inline Vec3 fast_claim_lowest(const Profile *profile, Vec3 to)
{
    return vec3_raised(to, -profile->hover);
}

static inline bool fast_claim_is_idle(const Movement *move, Vec3 to)
{
    return move->known == KNOWN_IDLE && vec3_equal(to, move->feet);
}

/* It holds every piece that the full search would cut a fall into, with a hair to spare. */
INLINE Sweep fast_claim_core(const Body *body, Vec3 to)
{
    const Profile *profile = body->profile;
    Vec2 from = vec2_of(body->move.feet);
    double drop = greater(body->move.feet.y - to.y - profile->piece_rise / 2, 0);
    return (Sweep){from, vec2_sub(vec2_of(to), from), profile->core + lesser(drop, SKIN),
                   to.y + profile->knee, to.y + drop + profile->head};
}

/* Whether no object is even near but those in the sector, which may be NULL, and no body that would
 * count is in the way. */
bool fast_claim_meets_nobody(const World *world, const Body *body, const Row *row,
                             const Sector *sector);
/* Whether it is on its frame's own ground, with no other frame or doorway near. */
bool fast_claim_is_far_from_frames(const World *world, const Body *body, const Row *row);
/* Has the rules accept a claim whose way is clear, and over `hit` of that frame; or leaves the
 * draft as it was. */
bool fast_claim_judge(Draft *draft, StepHit hit, const Frame *of);
/* All of it, for a claim that is near a building. */
bool fast_claim_indoors(Draft *draft, const Row *row);

/* Whether the full search would test its way as one piece, or as a fall of a few, on foot and in
 * its own frame. */
INLINE bool fast_claim_is_short(const Body *body, const Row *row)
{
    const Profile *profile = body->profile;
    const Movement *move = &body->move;
    Vec3 step = vec3_sub(row->vector, move->feet);
    return row->parent == move->frame->id && move->stance <= STANCE_AIR &&
           !(body->impulse && body->impulse->debt.seconds > 0) &&
           !(move->lost | move->drifted | move->dropped | profile->settings.fly) &&
           move->sighting.vehicle == 0 && move->known != KNOWN_RIDE &&
           fabs(step.y + profile->piece_rise) <= 2 * profile->piece_rise &&
           vec2_dot(vec2_of(step), vec2_of(step)) <= 4 * profile->core * profile->core;
}

/* Whether `hit` is an ordinary face that feet at `to` haven't sunk into, or none. */
INLINE bool fast_claim_can_stand(const World *world, const Sector *sector, const Profile *profile,
                                 StepHit hit, Vec3 to)
{
    return hit.height <= to.y + profile->sunk && !(hit.flags & (FACE_WALKWAY | FACE_OUTER)) &&
           step_stands_on(world, sector, profile, hit.flags);
}

/* Whether the way is clear, and it can stand over `*hit`.
 * `cursor` was found for this claim, perhaps while the body was elsewhere. */
INLINE bool fast_claim_is_clear(const World *world, const Body *body, const Row *row,
                                const FloorCursor *cursor, StepQueryMethod *ask, StepHit *hit)
{
    const Profile *profile = body->profile;
    const Movement *move = &body->move;
    Vec3 to = row->vector;
    if (!world->has_fast_paths || !fast_claim_is_short(body, row) ||
        (world->near_frames.count > 0 && !fast_claim_is_far_from_frames(world, body, row)))
        return false;
    const Sector *sector =
        world->sectors.count == 0
            ? NULL
            : world_sector(world, move->frame, vec2_of(to),
                           box_grown(box_between(move->feet, to), profile->core));
    if (fast_claim_is_idle(move, to))
        *hit = (StepHit){.height = move->arc.base, .flags = FACE_FLOOR | FACE_BLOCKS_MOVE};
    else
        *hit = ask(&(StepQuery){sector_space(sector, move->frame), fast_claim_core(body, to),
                                vec2_of(to), fast_claim_lowest(profile, to).y},
                   cursor);
    return fast_claim_can_stand(world, sector, profile, *hit, to) &&
           ((objects_beside(sector, world)->count + effects_count(world) == 0 &&
             !profile->settings.claims_hit_bodies) ||
            fast_claim_meets_nobody(world, body, row, sector));
}

/* Whether such a claim is a step that is within every bound before any is worked out. */
INLINE bool fast_claim_is_step(const World *world, const Body *body, StepHit hit, PlainStep *step)
{
    const Profile *profile = body->profile;
    const Movement *move = &body->move;
    Vec3 moved = vec3_sub(step->to, move->feet);
    step->floor = hit.height;
    step->surface = hit.surface;
    step->reserve =
        budget_distance(&move->budget, profile, step->time.seconds) - vec2_length(vec2_of(moved));
    return (hit.flags & FACE_FLOOR) && move->stance == STANCE_GROUND && step->reserve >= 0 &&
           !body->impulse && move->momentum.seconds + profile->surplus == 0 &&
           -moved.y <= move->fall_bound.reserve &&
           arc_holds_step(&move->arc, profile, step->to.y, step->time.seconds) &&
           world->near_sensors.count == 0;
}

#endif
