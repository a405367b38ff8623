/* The one place where a body's movement is stored, and where all that follows from that is done:
 * the broad phase, its epoch and score, rooms, sensors and events. */
#ifndef FOOTING_WORLD_BODY_COMMIT_H
#define FOOTING_WORLD_BODY_COMMIT_H

#include "world/body/location.h"
#include "world/collide/sensor.h"

/* How the body was, for those that are told of the change. */
typedef struct {
    BodyMark mark;
    SurfaceRef surface;
} Before;

/* The two halves of a commit that has anything to tell, round the store itself. */
Before commit_prepare(Body *body, Draft *draft);
void commit_announce(World *world, Body *body, const Draft *draft, const Before *before);

INLINE void body_refile(World *world, const Body *body)
{
    double radius = body->profile->settings.radius;
    Vec2 place = vec2_of(body->move.feet);
    BroadPhaseKey cell = broad_phase_key(body->move.frame->number, place, radius);
    uint32_t slot = (uint32_t)(body - world->bodies.items);
    if (cell != world->near_bodies.links.items[slot].key)
        broad_phase_file(&world->near_bodies, slot, cell);
    broad_phase_pin(&world->near_bodies, slot, place, radius);
    world_note_change(world, ENTITY_BODY, slot, body->id);
}

INLINE bool commit_is_quiet(const World *world, const Body *body, const Draft *draft)
{
    return !(draft->raises_epoch | draft->fell_out | draft->has_impulse | draft->has_event) &&
           draft->impact == 0 && draft->contact == body->touching && !draft->adopted &&
           draft->move.surface == body->move.surface && world->near_sensors.count == 0 &&
           (draft->is_located || world->near_frames.count == 0);
}

INLINE void body_commit(World *world, Body *body, Draft *draft)
{
    Before before;
    bool is_quiet = commit_is_quiet(world, body, draft);
    if (UNLIKELY(!is_quiet))
        before = commit_prepare(body, draft);
    movement_copy(&body->move, &draft->move);
    body_refile(world, body);
    if (UNLIKELY(!is_quiet))
        commit_announce(world, body, draft, &before);
}

/* A claim that was a step from floor to floor, with no sensor or building near. */
typedef struct {
    RowTime time;
    Vec3 to;
    double floor;     /* its height there */
    uint32_t surface; /* in the frame of its last one; or 0 */
    double reserve;   /* what is left of the distance allowed */
} PlainStep;

/* Stores what a draft of that step would hold. Making and copying one would add a quarter to the
 * cost of the usual claim. */
INLINE void body_commit_step(World *world, Body *body, const PlainStep *step)
{
    Movement *move = &body->move;
    Vec3 moved = vec3_sub(step->to, move->feet);
    double seconds = step->time.seconds;
    movement_spend_time(move, &step->time, world->now_ms);
    fall_bound_spend(&move->fall_bound, body->profile, seconds, -moved.y, true);
    move->budget.reserve = step->reserve;
    move->velocity = vec2_at(vec2_scale(vec2_of(moved), 1 / greater(seconds, 1e-3)), 0);
    move->arc = arc_launch(body->profile, step->floor);
    move->known = fabs(moved.x) + fabs(moved.y) + fabs(moved.z) > 0 ? KNOWN_STEP : KNOWN_IDLE;
    move->feet = step->to;
    move->claimed = true;
    move->precarious = false;
    body->touching = 0;
    body_refile(world, body);
    if (UNLIKELY(step->surface != (uint32_t)move->surface && step->surface != 0)) {
        SurfaceRef before = move->surface;
        move->surface = surface_ref(move->frame, step->surface);
        location_announce(world, body, before, move->surface);
    }
}

/* The end of a walk that went from floor to floor with nothing in its way. */
typedef struct {
    Vec3 feet;
    SurfaceRef surface;
} OpenStep;

/* Leaves a movement as the mover would. */
INLINE void movement_walk(const World *world, const Profile *profile, Movement *move,
                          const OpenStep *step, double seconds)
{
    move->velocity = vec2_at(vec2_scale(vec2_of(vec3_sub(step->feet, move->feet)), 1 / seconds), 0);
    move->feet = step->feet;
    move->surface = step->surface;
    move->arc = arc_launch(profile, step->feet.y);
    move->fall_bound = fall_bound_at(profile, 0);
    move->foothold.has_heights = false;
    move->foothold.lasts = world_is_bare(world);
}

/* Stores what a draft of that walk would hold. */
INLINE void body_commit_walk(World *world, Body *body, const RowTime *time, const OpenStep *step)
{
    SurfaceRef before = body->move.surface;
    movement_spend_time(&body->move, time, world->now_ms);
    movement_walk(world, body->profile, &body->move, step, time->seconds);
    body->touching = 0;
    body_refile(world, body);
    if (UNLIKELY(step->surface != before))
        location_announce(world, body, before, step->surface);
}

/* Spares its row's draft from trying such a walk again. */
INLINE void body_leave_the_open(Body *body)
{
    body->move.foothold.is_open = false;
}

/* Has it take up a place that it may be given, so that nobody else is given it too. Nobody is told,
 * so the caller must put it back. */
void body_reserve_place(World *world, Body *body, Vec3 feet);

void body_emit(World *world, const Body *body, Event event);
/* Its score of broken rules, as it has decayed by now. */
double body_score(const World *world, const Body *body);
/* Tells rooms and sensors that it has gone. */
void body_announce_leaving(World *world, const Body *body);

#endif
