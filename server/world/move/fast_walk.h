/* Most walks are steps on open floor. For these, the question that settles a fast claim also says
 * where the mover would go. A test holds the outcome to that of the mover. */
#ifndef FOOTING_WORLD_MOVE_FAST_WALK_H
#define FOOTING_WORLD_MOVE_FAST_WALK_H

#include "world/body/commit.h"
#include "world/collide/step.h"
#include "world/move/walk.h"

INLINE bool fast_walk_is_likely(const Movement *move)
{
    return move->known == KNOWN_FOOTHOLD && move->foothold.is_open && move->stance == STANCE_GROUND;
}

/* The lowest end of a step, by which its cached floor is found. */
INLINE Vec3 fast_walk_lowest(const Profile *profile, Vec3 from, Vec2 delta)
{
    return vec2_at(vec2_add(vec2_of(from), delta), from.y - mover_clearance(profile) / 2);
}

/* Whether nothing is round a step but the ground's own faces, and the pieces of `*sector`. */
bool fast_walk_is_alone(const World *world, const Body *body, Box box, const Sector **sector);
/* The face that the mover would find under a query's end. It keeps to a heightmap's own split. */
StepHit fast_walk_floor(StepQuery query);

INLINE StepHit fast_walk_find_floor(const StepQuery *query, const FloorCursor *cursor)
{
#ifdef HAS_AVX2
    const Space *space = query->space;
    if (UNLIKELY(!cursor || cursor->floor_cache != &space->floor_cache || space->fields.count > 0 ||
                 !cache_holds(cursor->cached, query)))
        return fast_walk_floor(*query);
    StepHit hit = NO_STEP_HIT;
    for (unsigned faces = cursor->square; faces; faces &= faces - 1)
        step_query_try_face(
            query, &space->triangles.items[cursor->cached->faces[__builtin_ctz(faces)]], &hit);
    return hit;
#else
    (void)cursor;
    return fast_walk_floor(*query);
#endif
}

/* Moves `*step` on by `delta`, if it ends on a floor and the swept cylinder is clear. That holds
 * all that could stop, lift or hold down the mover. The cursor is used up, and may be NULL. */
INLINE bool fast_walk_step(const World *world, const Body *body, const Profile *profile, Vec2 delta,
                           FloorCursor *cursor, StepQueryMethod *ask, OpenStep *step)
{
    const BodySettings *settings = &profile->settings;
    Vec3 from = step->feet, lowest = fast_walk_lowest(profile, from, delta);
    double clearance = mover_clearance(profile), height = settings->height + SKIN;
    StepQuery query = {
        world->ground.space,
        {vec2_of(from), delta, settings->radius, from.y + clearance, from.y + clearance + height},
        vec2_of(lowest),
        lowest.y};
    const Sector *sector = NULL;
    if (settings->mask + world->near_objects.count + world->near_frames.count > 0) {
        if (!fast_walk_is_alone(world, body, box_with(sweep_bounds(&query.sweep), lowest), &sector))
            return false;
        query.space = sector_space(sector, &world->ground);
    }
    StepHit floor = fast_walk_find_floor(&query, cursor);
    if ((floor.flags & (FACE_FLOOR | FACE_OUTER)) != FACE_FLOOR ||
        !step_stands_on(world, sector, profile, floor.flags))
        return false;
    *step = (OpenStep){vec2_at(query.end, floor.height), floor.surface};
    query.lowest = query.sweep.low = lesser(from.y, floor.height) + clearance;
    query.sweep.high = greater(from.y, floor.height) + height;
    if (cursor)
        cursor->square = 0;
    return ask(&query, cursor).height < INFINITY;
}

/* Whether a row is one such step at its own velocity, in a world where no mode, sensor or push can
 * have a say. It then needs no draft. */
INLINE bool fast_walk_is_plain(const World *world, const Body *body, const Row *row,
                               const RowTime *time)
{
    const Movement *move = &body->move;
    const Profile *profile = body->profile;
    double speed = vec2_length(vec2_of(row->vector));
    return world->has_fast_paths && row->vector.y <= 0 && !body->impulse &&
           !(move->lost | move->drifted | move->dropped) && time->granted_ms == row->dt_ms &&
           time->seconds > 0 && speed * time->seconds < profile->core &&
           speed <= profile->settings.speed * ROUNDING_SLACK &&
           (world->near_loose.count | world->near_frames.count | world->near_sensors.count |
            world->near_effects.count) == 0;
}

/* For a draft of which it is likely. False, and the draft as it was, if it takes the mover. */
bool fast_walk(Draft *draft, Vec2 velocity);

#endif
