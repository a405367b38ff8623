#include "world/ride.h"

#include "world/claim.h"
#include "world/room.h"
#include "world/state.h"

/* The search for the time at which a player saw a frame goes by the first, then by the second. */
#define COARSE_MS 40.0
#define FINE_MS 4.0
#define LONGEST_LAG_MS (WAKE_SPACING_MS * WAKE_POSES)

/* A player who says that it is still aboard may be this far out from it, in metres. */
#define LEEWAY 6.0

static Vec3 between_frames(const Frame *from, const Frame *to, Vec3 point, double ms)
{
    Pose source = frame_pose_at(from, ms), target = frame_pose_at(to, ms);
    return pose_unapply(&target, pose_apply(&source, point));
}

static void transfer_at(Body *body, Frame *to, double ms)
{
    Pose source = frame_pose_at(body->frame, ms), target = frame_pose_at(to, ms);
    Vec3 feet = pose_unapply(&target, pose_apply(&source, body->feet));
    Vec3 gained = pose_unturn(&target, vec3_sub(frame_velocity(body->frame, body->feet, ms),
                                                frame_velocity(to, feet, ms)));
    double lift = feet.y - body->feet.y;
    body->velocity = vec3_add(pose_unturn(&target, pose_turn(&source, body->velocity)), gained);
    body->carry = vec2_of(
        vec3_add(pose_unturn(&target, pose_turn(&source, vec2_at(body->carry, 0))), gained));
    if (body->stance == STANCE_AIR) {
        /* The same flight, seen from a frame that moves differently. It gains no fresh slack. */
        body->arc.base -= gained.y * arc_late_time(&body->arc);
        body->arc.speed += gained.y;
        body->plunge.speed = greater(body->plunge.speed - gained.y, 0);
    } else {
        body->velocity.y = 0;
        body->carry = vec2(0, 0);
    }
    body->arc.base += lift;
    body->arc.cap += lift;
    body->peak += lift;
    if (body->impulse)
        body->impulse->velocity = pose_unturn(&target, pose_turn(&source, body->impulse->velocity));
    body->feet = body->placed = feet;
    body->frame = to;
    body->known = KNOWN_NOTHING;
    body->drifted = body->dropped = false;
}

void ride_transfer(const World *world, Body *body, Frame *to)
{
    transfer_at(body, to, world->now_ms);
}

/* The frame that the body belongs in. One that is in the air keeps its frame while it is over it.
 */
static Frame *frame_for(const World *world, const Body *body, bool insists)
{
    Frame *frame = body->frame;
    if (body->stance != STANCE_AIR) {
        SurfaceRef floor = body->stance == STANCE_GROUND ? room_floor(world, body) : body->surface;
        if (floor != 0)
            return frame_host(frame_of_surface(world, floor));
    }
    if (!frame->parent)
        return frame;
    Box near = box_grown(frame->model->bounds, LEEWAY), feet = {body->feet, body->feet};
    bool is_over = frame_covers(frame, vec2_of(body->feet)) && body->feet.y >= near.min.y;
    return is_over || (insists && box_overlaps(&near, &feet)) ? frame : frame_host(frame->parent);
}

static void follow_at(World *world, Body *body, bool insists, double ms)
{
    Frame *frame = frame_for(world, body, insists);
    if (frame != body->frame)
        transfer_at(body, frame, ms);
}

void ride_follow(World *world, Body *body)
{
    follow_at(world, body, false, world->now_ms);
}

typedef struct {
    const Body *body;
    const Frame *claimed; /* the frame of the row's position */
    Vec3 position;
    double now_ms;
} Crossing;

static double step_with_lag(const Crossing *crossing, double lag_ms)
{
    const Body *body = crossing->body;
    return vec3_distance(between_frames(crossing->claimed, body->frame, crossing->position,
                                        crossing->now_ms - lag_ms),
                         body->feet);
}

static double best_lag(const Crossing *crossing, double from, double to, double stride)
{
    double best = from, least = INFINITY;
    for (int i = 0; from + i * stride <= to; i++) {
        double step = step_with_lag(crossing, from + i * stride);
        if (step < least - 1e-6) {
            least = step;
            best = from + i * stride;
        }
    }
    return best;
}

/* How late the player sees the frames. The last answer stands while it makes the row an ordinary
 * step; fitting afresh each time would mistake walking for lag. */
static double lag_of(const Crossing *crossing, double seconds)
{
    const Body *body = crossing->body;
    const BodySettings *settings = &body->figure->settings;
    double ordinary =
        (1.5 * settings->speed + settings->jump_speed + vec2_length(body->carry)) * seconds +
        settings->tolerance;
    if (step_with_lag(crossing, 0) <= ordinary && body->lag_ms == 0)
        return 0;
    if (step_with_lag(crossing, body->lag_ms) <= ordinary)
        return body->lag_ms;
    double longest = lesser(settings->bank_ms, LONGEST_LAG_MS),
           rough = best_lag(crossing, 0, longest, COARSE_MS);
    return best_lag(crossing, greater(rough - COARSE_MS, 0), lesser(rough + COARSE_MS, longest),
                    FINE_MS);
}

/* Whether a body that claims to be aboard is at least beside it, then as now. */
static bool may_board(const Crossing *crossing, double lag_ms)
{
    const Body *body = crossing->body;
    Vec3 feet =
        between_frames(body->frame, crossing->claimed, body->feet, crossing->now_ms - lag_ms);
    Box near = box_grown(crossing->claimed->model->bounds, LEEWAY), point = {feet, feet};
    return box_overlaps(&near, &point) && !frame_is_within(body->frame, crossing->claimed);
}

/* Judges the row in the inner of the two frames, with the world as the player saw it from there. */
static Verdict claim_across(World *world, Body *body, const Row *row, double seconds,
                            Frame *claimed)
{
    Crossing crossing = {body, claimed, row->vector, world->now_ms};
    double lag_ms = lag_of(&crossing, seconds), ms = world->now_ms - lag_ms;
    Frame *home = body->frame;
    if (claimed->parent && may_board(&crossing, lag_ms))
        transfer_at(body, claimed, ms);
    Frame *judged = body->frame;
    Row local = *row;
    if (judged != claimed)
        local.vector = between_frames(claimed, judged, row->vector, ms);
    frame_rewind(judged, ms);
    Verdict verdict = walkway_row(world, body, &local, seconds, claim_row);
    bool accepted = verdict == VERDICT_ACCEPTED;
    follow_at(world, body, judged == claimed && (accepted || home == claimed), ms);
    frame_rewind(judged, world->now_ms);
    if (accepted && body->frame == claimed)
        body->feet = row->vector;
    body->lag_ms = accepted && body->frame != claimed ? lag_ms : 0;
    return verdict;
}

Verdict ride_row(World *world, Body *body, const Row *row, double seconds, Mover *mover)
{
    Frame *named = world_frame(world, row->parent);
    if (named != body->frame && mover == claim_row)
        return claim_across(world, body, row, seconds, named);
    Row turned = *row;
    if (named != body->frame) {
        /* Only the heading changes: the jump stays a jump, and the pace what was asked. */
        Vec2 way = vec2_of(pose_unturn(&body->frame->pose,
                                       pose_turn(&named->pose, vec2_at(vec2_of(row->vector), 0))));
        turned.vector = vec2_at(
            vec2_scale(way, vec2_length(vec2_of(row->vector)) / greater(vec2_length(way), 1e-9)),
            row->vector.y);
    }
    Verdict verdict = walkway_row(world, body, &turned, seconds, mover);
    follow_at(world, body, mover == claim_row && verdict == VERDICT_ACCEPTED, world->now_ms);
    return verdict;
}
