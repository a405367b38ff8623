#include "world/frame/transfer.h"

#include "world/body/location.h"
#include "world/claim/claim.h"
#include "world/collide/footprint.h"
#include "world/frame/frame_claim.h"
#include "world/state/types.h"

/* Moves it with the bounds of its flight, as a change of coordinates does. */
static void shift_to(Body *body, Vec3 feet)
{
    double lift = feet.y - body->feet.y;
    body->arc.base += lift;
    body->arc.cap += lift;
    body->peak += lift;
    body->feet = feet;
    body_note_placed(body, feet);
}

/* The same flight, seen from a frame that moves differently. It gains no fresh slack. */
static void add_rise(Body *body, double up, double down)
{
    body->arc.base -= up * arc_late_time(&body->arc);
    body->arc.speed += up;
    body->plunge.speed = greater(body->plunge.speed + down, 0);
}

static bool are_vehicle_and_ground(const Frame *a, const Frame *b)
{
    return (a->kind == FRAME_VEHICLE && !b->parent) || (b->kind == FRAME_VEHICLE && !a->parent);
}

/* When a vehicle's moves come says little about when they were made, or when a player saw them. So
 * a player may have been thrown at any velocity that the vehicle had within its bank. The doubt
 * never adds up, so changing frames again gains nothing. The body is now in its new frame. */
static void allow_for_doubt(const World *world, Body *body, const Frame *from, double ms)
{
    const Frame *vehicle = from->kind == FRAME_VEHICLE ? from : body->frame;
    bool boards = vehicle != from;
    Pose target = frame_pose_at(body->frame, ms);
    Vec3 local = frame_convert_at(body->frame, vehicle, body->feet, ms),
         assumed = frame_velocity(vehicle, local, world->now_ms), recent[WAKE_POSES];
    unsigned count = wake_velocities(vehicle->wake, world->now_ms - body->profile->settings.bank_ms,
                                     local, recent);
    Doubt was = body->doubt, *doubt = &body->doubt;
    for (unsigned i = 0; i < count; i++) {
        Vec3 more = pose_unturn(&target, vec3_scale(vec3_sub(recent[i], assumed), boards ? -1 : 1));
        double across =
            vec2_length(vec2_add(body->carry, vec2_of(more))) - vec2_length(body->carry);
        *doubt = (Doubt){(float)greater(doubt->across, across), (float)greater(doubt->up, more.y),
                         (float)greater(doubt->down, -more.y)};
    }
    add_rise(body, doubt->up - was.up, doubt->down - was.down);
}

static void transfer_at(const World *world, Body *body, Frame *to, double ms)
{
    const Frame *from = body->frame;
    Pose source = frame_pose_at(body->frame, ms), target = frame_pose_at(to, ms);
    Vec3 feet = pose_unapply(&target, pose_apply(&source, body->feet));
    /* A player chooses `ms`, and could add speed up by leaving at one time and boarding at another.
     * So a flight gets the present velocity, and the doubt allows for the earlier ones. */
    bool is_thrown = body->stance == STANCE_AIR && are_vehicle_and_ground(from, to);
    double thrown_ms = is_thrown ? world->now_ms : ms;
    Vec3 gained = pose_unturn(&target, vec3_sub(frame_velocity(from, body->feet, thrown_ms),
                                                frame_velocity(to, feet, thrown_ms)));
    body->velocity = vec3_add(pose_unturn(&target, pose_turn(&source, body->velocity)), gained);
    body->carry = vec2_of(
        vec3_add(pose_unturn(&target, pose_turn(&source, vec2_at(body->carry, 0))), gained));
    if (body->stance == STANCE_AIR) {
        add_rise(body, gained.y, -gained.y);
    } else {
        body->velocity.y = 0;
        body_drop_carry(body);
    }
    if (body->impulse)
        body->impulse->velocity = pose_unturn(&target, pose_turn(&source, body->impulse->velocity));
    shift_to(body, feet);
    body->frame = to;
    body->known = KNOWN_NOTHING;
    body->drifted = body->dropped = false;
    if (is_thrown && body->claimed && !body->profile->settings.fly)
        allow_for_doubt(world, body, from, ms);
}

void ride_transfer(const World *world, Body *body, Frame *to)
{
    transfer_at(world, body, to, world->now_ms);
}

void ride_leave_at(const World *world, Body *body, Vec3 feet)
{
    ride_transfer(world, body, body->frame->parent);
    shift_to(body, feet);
}

/* The frame of a body that is on no floor, which keeps its own while it is over it. */
static Frame *frame_around(const Body *body, bool insists)
{
    Frame *frame = body->frame;
    if (!frame->parent)
        return frame;
    Box near = box_grown(frame->model->bounds, RIDE_LEEWAY), feet = {body->feet, body->feet};
    bool is_over = frame_covers(frame, vec2_of(body->feet)) && body->feet.y >= near.min.y;
    return is_over || (insists && box_overlaps(&near, &feet)) ? frame : frame_host(frame->parent);
}

static void follow_at(World *world, Body *body, bool insists, double ms)
{
    SurfaceRef floor = body->stance == STANCE_GROUND    ? room_floor(world, body)
                       : body->stance == STANCE_WALKWAY ? body->surface
                                                        : 0;
    Frame *frame = floor ? frame_host(frame_of_surface(world, floor)) : frame_around(body, insists);
    if (frame == body->frame)
        return;
    /* What holds a player up may be only the rim of what it leaves, and it is thrown all the same.
     */
    if (!floor && body->claimed)
        body->stance = STANCE_AIR;
    transfer_at(world, body, frame, ms);
}

void ride_follow(World *world, Body *body)
{
    follow_at(world, body, false, world->now_ms);
}

/* Whether a body that claims to be aboard is at least beside it, then as now. */
static bool may_board(const Body *body, const Frame *claimed, Vec3 feet, double ms)
{
    Vec3 local = frame_convert_at(body->frame, claimed, feet, ms);
    Box near = box_grown(claimed->model->bounds, RIDE_LEEWAY), point = {local, local};
    return box_overlaps(&near, &point) && !frame_is_within(body->frame, claimed);
}

/* Judges the row in the inner of the two frames, with the world as the player saw it from there.
 * A vehicle that it saw ahead stays where it is, and the step's end ashore is drawn back instead.
 */
static Verdict claim_across(World *world, Body *body, const Row *row, double seconds,
                            Frame *claimed)
{
    Sighting seen = crossing_explain(&(Crossing){world, body, claimed, row->vector, seconds});
    double ms = world->now_ms - seen.lag_ms;
    if (claimed->parent && may_board(body, claimed, vec3_sub(body->feet, seen.lead), ms)) {
        shift_to(body, vec3_sub(body->feet, seen.lead));
        transfer_at(world, body, claimed, ms);
    }
    Frame *judged = body->frame;
    Row local = *row;
    if (judged != claimed)
        local.vector = frame_convert_at(
            claimed, judged, claimed->parent ? row->vector : vec3_sub(row->vector, seen.lead), ms);

    frame_rewind(judged, ms);
    Verdict verdict = walkway_row(world, body, &local, seconds, claim_row);
    bool accepted = verdict == VERDICT_ACCEPTED;
    /* Until the late moves come, the vehicle could be in the way of one who has left it. */
    follow_at(world, body, accepted && (judged == claimed || vec3_length(seen.lead) > 0), ms);
    frame_rewind(judged, world->now_ms);
    /* One whose place ashore is within the vehicle's last pose stays aboard, outside its walls. */
    if (accepted && body->frame == claimed && !claimed->parent &&
        crossing_is_walled_off(judged, body->profile, local.vector,
                               pose_unapply(&judged->pose, row->vector)))
        transfer_at(world, body, judged, ms);
    /* One whom the newer pose would take through a wall ashore has yet to board. */
    if (body->frame == claimed && crossing_skips_a_wall(world, body, ms))
        transfer_at(world, body, &world->ground, ms);
    if (accepted && body->frame == claimed) {
        if (judged != claimed)
            shift_to(body, vec3_add(body->feet, seen.lead));
        body->feet = row->vector;
    }
    body->lag_ms = accepted && body->frame != claimed ? seen.lag_ms : 0;
    return verdict;
}

static Verdict run_within(World *world, Body *body, const Row *row, double seconds, RowRule *rule,
                          const Frame *named)
{
    Row turned = *row;
    if (named != body->frame) {
        /* Only the heading changes: the jump stays a jump, and the pace what was asked. */
        Vec2 way = vec2_of(pose_unturn(&body->frame->pose,
                                       pose_turn(&named->pose, vec2_at(vec2_of(row->vector), 0))));
        turned.vector = vec2_at(
            vec2_scale(way, vec2_length(vec2_of(row->vector)) / greater(vec2_length(way), 1e-9)),
            row->vector.y);
    }
    Verdict verdict = walkway_row(world, body, &turned, seconds, rule);
    follow_at(world, body, rule == claim_row && verdict == VERDICT_ACCEPTED, world->now_ms);
    return verdict;
}

Verdict ride_row(World *world, Body *body, const Row *row, double seconds, RowRule *rule)
{
    Frame *named = world_frame(world, row->parent);
    Verdict verdict = named != body->frame && rule == claim_row
                          ? claim_across(world, body, row, seconds, named)
                          : run_within(world, body, row, seconds, rule, named);
    body->frame->has_airborne |= body->stance == STANCE_AIR;
    return verdict;
}
