#include "world/frame/transfer.h"

#include "world/body/location.h"
#include "world/claim/sweep.h"
#include "world/collide/footprint.h"
#include "world/state/throw.h"

/* A vehicle whose moves are overdue may still be going as it last was. */
static Throw recent_throws(const Draft *draft, const Frame *vehicle)
{
    double last_ms = pose_history_last_ms(vehicle->history),
           since_ms = lesser(draft->move.earliest_ms, draft->when.ms);
    if (draft->world->now_ms - last_ms <= world_patience(draft->world, draft->profile))
        since_ms = lesser(since_ms, last_ms);
    return throw_since(vehicle->history, since_ms, draft->move.feet);
}

static void take_throw(Draft *draft, Throw throw, double rise)
{
    Movement *move = &draft->move;
    Momentum *momentum = &move->momentum;
    if (momentum_is_fading(momentum))
        *momentum = (Momentum){0};
    *momentum =
        (Momentum){momentum->x + (float) throw.across.x, momentum->z + (float) throw.across.z,
                   momentum->slack + (float) throw.slack, .seconds = INFINITY};
    move->arc = arc_boosted(&move->arc, draft->profile, throw.up);
    move->fall_bound.speed = greater(move->fall_bound.speed + throw.down, 0);
    move->fall = (float)greater(lesser(move->fall, -move->velocity.y + rise) - rise, 0);
}

static Vec2 turned_across(const Pose *turn, Vec2 across)
{
    return vec2_of(pose_turn(turn, vec2_at(across, 0)));
}

static void turn_velocities(Draft *draft, const Pose *turn)
{
    Movement *move = &draft->move;
    Vec2 momentum = turned_across(turn, momentum_velocity(&move->momentum));
    move->momentum.x = (float)momentum.x;
    move->momentum.z = (float)momentum.z;
    move->velocity = pose_turn(turn, move->velocity);
    if (!draft->has_impulse)
        return;
    draft->impulse.velocity = pose_turn(turn, draft->impulse.velocity);
    draft->impulse.debt.seconds = 0;
    for (int i = 0; i < draft->impulse.count; i++)
        draft->impulse.across[i] = turned_across(turn, draft->impulse.across[i]);
}

void frame_transfer(Draft *draft, Frame *to)
{
    Movement *move = &draft->move;
    const Frame *from = move->frame;
    double ms = lesser(draft->when.ms, draft->world->now_ms);
    Pose source = frame_pose_at(from, &draft->when), target = frame_pose_at(to, &draft->when),
         inverse = pose_inverse(&target), turn = pose_compose(&inverse, &source);
    Vec3 feet = pose_unapply(&target, pose_apply(&source, move->feet));
    Vec3 gained = pose_unturn(
        &target, vec3_sub(frame_velocity(from, move->feet, ms), frame_velocity(to, feet, ms)));
    Throw throw = {vec2_of(gained), 0, gained.y, -gained.y};
    if (move->claimed && from->kind == FRAME_VEHICLE && to == from->parent)
        throw = recent_throws(draft, from);
    turn_velocities(draft, &turn);
    move->velocity = vec3_add(move->velocity, gained);
    movement_shift(move, feet);
    move->frame = to;
    move->sighting.shifted_ms = 0;
    if (move->stance == STANCE_AIR) {
        take_throw(draft, throw, gained.y);
    } else {
        move->velocity.y = 0;
        move->momentum = (Momentum){0};
    }
}

static bool is_over(const Frame *frame, Vec3 feet, double depth)
{
    return frame_covers(frame, vec2_of(feet)) && feet.y >= frame->model->bounds.min.y - depth;
}

bool vehicle_way_is_open(const Draft *draft, const Frame *vehicle, Vec3 from, Vec3 to)
{
    Trace ashore = trace_of(draft->world, vehicle->parent, draft->profile);
    ashore.ignored = vehicle->id;
    ashore.feet = from;
    return vec3_distance(from, to) < SKIN ||
           sweep_is_clear(&ashore, draft->profile, from, to, 0, &(Obstacle){0});
}

bool is_on_rim(const Frame *frame, Vec3 feet)
{
    return frame->kind == FRAME_VEHICLE && !frame_covers(frame, vec2_of(feet));
}

/* Whether the frame can take the body from where that saw it to where it is now. A vehicle's own
 * sweep has cleared the way for all but those on its rim. */
static bool can_carry(const Draft *draft, Frame *frame)
{
    const Movement *move = &draft->move;
    if (frame->kind != FRAME_VEHICLE)
        return true;
    Vec3 feet = frame == move->frame
                    ? move->feet
                    : frame_convert_at(move->frame, frame, move->feet, &draft->when);
    if (!is_on_rim(frame, feet))
        return true;
    frame->rim_is_used = true;
    return vehicle_way_is_open(draft, frame,
                               frame_convert_at(frame, frame->parent, feet, &draft->when),
                               frame_to_world(frame, feet));
}

/* A rider meets nothing of the world under its vehicle. So one that drops through a hole in the
 * bottom, and would pass the ground, leaves from where it was. */
static void stay_above_ground(Draft *draft, const Frame *vehicle)
{
    const Movement *was = &draft->body->move;
    Movement *move = &draft->move;
    Vec3 from = frame_convert_at(was->frame, move->frame, was->feet, &draft->when);
    Trace ashore = trace_of(draft->world, move->frame, draft->profile);
    ashore.ignored = vehicle->id;
    ashore.baked_only = true;
    if (!probe_crosses(&ashore, draft->profile, from, move->feet))
        return;
    Event event = {.rule = RULE_FLOOR, .verdict = VERDICT_WALL, .claimed = move->feet};
    if (move->claimed && draft->verdict == VERDICT_ACCEPTED) {
        draft_report(draft, event, true);
        draft->raises_epoch = true;
    }
    draft->verdict = VERDICT_WALL;
    move->stance = STANCE_AIR;
    movement_shift(move, frame_to_world(was->frame, was->feet));
}

/* A row meets only one vehicle late. On boarding another, it is put where it saw itself aboard
 * only if no wall lies between that and where it met the deck. */
static void board(Draft *draft, Frame *frame)
{
    Movement *move = &draft->move;
    const Frame *vehicle = frame_vehicle(frame);
    bool was_met_late = !vehicle || draft->when.ms == INFINITY || vehicle == draft->when.vehicle ||
                        vehicle == frame_vehicle(move->frame);
    Pose left = frame_pose_at(move->frame, &draft->when);
    Vec3 met = pose_unapply(&frame->pose, pose_apply(&left, move->feet));
    frame_transfer(draft, frame);
    if (!was_met_late && !(frame == vehicle && vehicle_lets_by(draft, frame, met, move->feet)))
        movement_shift(move, met);
}

void frame_follow(Draft *draft)
{
    Movement *move = &draft->move;
    SurfaceRef floor = move->stance == STANCE_GROUND                         ? location_floor(draft)
                       : move->stance == STANCE_WALKWAY && !move->precarious ? move->surface
                                                                             : 0;
    Frame *frame = move->frame;
    if (floor)
        frame = frame_host(frame_of_surface(draft->world, floor));
    else if (frame->parent && !is_over(frame, move->feet, draft->profile->knee))
        frame = frame_host(frame->parent);
    if (!can_carry(draft, frame)) {
        frame = frame->parent;
        floor = 0;
        move->stance = STANCE_AIR;
    }
    if (frame == move->frame)
        return;
    /* What holds a player up may be only the rim of what it leaves, and it is thrown all the same.
     */
    if (!floor && move->claimed)
        move->stance = STANCE_AIR;
    const Frame *left = move->frame;
    bool drops_out = left->kind == FRAME_VEHICLE && !frame->parent &&
                     move->feet.y < left->model->bounds.min.y - draft->profile->knee;
    board(draft, frame);
    if (drops_out && !body_is_observed(draft->world, draft->body))
        stay_above_ground(draft, left);
}

bool vehicle_is_under(const Frame *vehicle, const Profile *profile, Vec3 feet)
{
    return is_over(vehicle, feet, profile->knee);
}

bool vehicle_lets_by(const Draft *draft, const Frame *vehicle, Vec3 from, Vec3 to)
{
    const Profile *profile = draft->profile;
    if (vehicle_is_under(vehicle, profile, to) || frame_is_way_in(vehicle, to, profile, 0)) {
        Trace aboard = trace_of(draft->world, vehicle, profile);
        aboard.stays_inside = true;
        /* A centre that came to lie in a wall's very plane could go on to either side. */
        Sweep waist = {.from = vec2_of(to),
                       .radius = SKIN,
                       .low = to.y + profile->settings.height / 2 - SKIN,
                       .high = to.y + profile->settings.height / 2 + SKIN};
        return !probe_crosses(&aboard, profile, from, to) &&
               !probe_touches(&aboard, &waist, &(Obstacle){0});
    }
    Convex core = convex_standing(vec3_raised(to, profile->knee), profile->core,
                                  profile->head - profile->knee);
    return !profile_meets(profile, vehicle->group, vehicle->mask) ||
           !envelope_overlaps(&vehicle->model->envelope, &POSE_IDENTITY, &core);
}

bool vehicle_admits(const Draft *draft, const Frame *vehicle, const Pose *from, const Pose *to)
{
    Vec3 feet = draft->move.feet;
    return vehicle_lets_by(draft, vehicle, pose_unapply(from, feet), pose_unapply(to, feet));
}

const Frame *sighted_vehicle(const World *world, const Movement *move)
{
    const Frame *frame =
        move->sighting.vehicle ? world->frames.items[move->sighting.vehicle - 1] : NULL;
    return frame && frame->kind == FRAME_VEHICLE ? frame : NULL;
}

Pose sighted_pose(const Frame *vehicle, const Movement *move)
{
    Moment seen = {move->budget.filled_ms - move->sighting.delay_ms, vehicle, true, false};
    if (!move->sighting.late)
        return vehicle->local;
    /* Moves that have come since may put the vehicle elsewhere at that time, and round the body. */
    Pose pose = frame_local_at(vehicle, &seen);
    pose.origin = move->known == KNOWN_SIGHTING ? move->seen_origin : pose.origin;
    return pose;
}
