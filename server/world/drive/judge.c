#include "world/drive/judge.h"

#include "world/drive/course.h"
#include "world/drive/knock.h"
#include "world/state/row_rules.h"

/* A correction leaves this share of each reserve, so that the honest rows after it stand. */
#define CORRECTION_SHARE 0.5
#define HALVINGS 12
/* The least spin from a blow that can roll it over, in degrees a second. */
#define TUMBLING 20.0

static Course course_of(Chassis *chassis, const Pace *before, const Pace *after, const Leg *leg)
{
    const Frame *vehicle = chassis->vehicle;
    double speed =
        greater(vec2_length(vec2_of(before->velocity)), vec2_length(vec2_of(after->velocity)));
    return (Course){
        chassis,
        chassis_attitude(chassis, leg->from, vehicle->rotation),
        chassis_attitude(chassis, vec3_add(leg->from, leg->delta), leg->rotation),
        leg->seconds,
        lesser(speed + lesser(leg->settings->acceleration * after->age, speed / 4),
               greater(pace_top(before, leg->settings), pace_top(after, leg->settings))),
        before->push_seconds > 0 ? before->push_rise : 0,
        before->spin > TUMBLING};
}

/* `driving` is of use afterwards only if there is no fault. */
static DriveFault try_claim(Driving *driving, Chassis *chassis, const Leg *leg)
{
    Pace before = driving->pace, *pace = &driving->pace;
    DriveFault turn = pace_turn(pace, leg), move = pace_move(pace, leg);
    if (move.found || turn.found)
        return move.found ? move : turn;
    Course course = course_of(chassis, &before, pace, leg);
    double spare = pace_spare(pace, leg->settings), left = spare;
    DriveFault fault = course_judge(&course, &driving->trajectory, &left);
    pace->run_used += spare - left;
    return fault;
}

static Leg part_of(Leg leg, Quat from, double moved, double turned)
{
    leg.delta = vec3_scale(leg.delta, moved);
    leg.rotation = turned == 1 ? leg.rotation : quat_blend(from, leg.rotation, turned);
    return leg;
}

/* The greatest share of the leg that one of the pace's rules allows. */
static double share_allowed(const Pace *pace, const Leg *leg, Quat from,
                            DriveFault (*rule)(Pace *, const Leg *))
{
    double fits = 0, fails = 2;
    for (int i = 0; i < HALVINGS && fits < 1; i++) {
        double share = (fits + fails) / 2;
        Pace trial = *pace;
        Leg part = part_of(*leg, from, share, share);
        *(rule(&trial, &part).found ? &fails : &fits) = share;
    }
    return fits;
}

/* The part of a refused leg that the pace allows. */
static Leg drawn_in(const Driving *driving, Leg leg, Quat from, Rule broken)
{
    const DriverSettings *settings = leg.settings;
    const Pace *pace = &driving->pace;
    double reach = pace_top(pace, settings) * leg.seconds, run = vec2_length(vec2_of(leg.delta));
    if (broken == RULE_SPEED && run > reach)
        leg.delta = vec3_scale(leg.delta, reach / run);
    if (broken == RULE_HEIGHT)
        leg.delta.y = lesser(leg.delta.y, settings->medium == DRIVE_AIR ? reach : 0);
    leg.delta.y = clamp(leg.delta.y, lesser(pace->velocity.y * leg.seconds, 0) - reach, 2 * reach);
    Leg modest = leg;
    modest.share = CORRECTION_SHARE;
    /* A descent that the ground may yet prevent earns no speed. */
    modest.gravity = 0;
    return part_of(leg, from, share_allowed(pace, &modest, from, pace_move),
                   share_allowed(pace, &modest, from, pace_turn));
}

/* The judgement has the old bounds, with nothing that the claim earned. */
static void correct(Judgement *judgement, Chassis *chassis, Leg leg)
{
    Driving *driving = &judgement->driving;
    Pace *pace = &driving->pace;
    leg = drawn_in(driving, leg, chassis->vehicle->rotation, judgement->fault.rule);
    if (judgement->fault.rule == RULE_MEDIUM)
        driving->trajectory.coast = 0;
    Course course = course_of(chassis, pace, pace, &leg);
    Attitude reached;
    chassis->work = VEHICLE_MOVE_WORK;
    DriveFault stop = course_follow(&course, &driving->trajectory, &reached);
    judgement->position = chassis_pose(chassis, reached).origin;
    judgement->rotation = leg.rotation = reached.rotation;
    leg.delta = vec3_sub(judgement->position, leg.from);
    pace_turn(pace, &leg);
    pace_move(pace, &leg);

    bool is_stopped = stop.found && stop.rule != RULE_HEIGHT &&
                      !(stop.rule == RULE_FLOOR && chassis->medium == DRIVE_GROUND);
    Vec3 velocity = pace_velocity(pace, &(Leg){leg.settings, leg.gravity, .seconds = 0});
    if (chassis->medium != DRIVE_AIR)
        velocity.y =
            driving->trajectory.supported ? 0 : lesser(velocity.y, driving->trajectory.rise);
    judgement->velocity = is_stopped ? vec3(0, lesser(velocity.y, 0), 0) : velocity;
}

/* For observe mode: the vehicle goes where it claimed, and is judged afresh from there. */
static void waive(Judgement *judgement, const Chassis *chassis, const Leg *leg)
{
    Pace *pace = &judgement->driving.pace;
    Trajectory *trajectory = &judgement->driving.trajectory;
    Vec3 was = pace->velocity;
    pace_turn(pace, leg);
    bool has_jumped = pace_move(pace, leg).excess > leg->settings->speed;
    pace->velocity = has_jumped ? was : pace->velocity;
    Attitude at = chassis_attitude(chassis, judgement->position, judgement->rotation);
    trajectory->height = trajectory->floor = trajectory->cap = trajectory->peak =
        judgement->position.y;
    trajectory->rise = greater(pace->velocity.y, 0);
    trajectory->afloat = vec2_of(at.centre);
    trajectory->stranded = 0;
    judgement->velocity = pace_velocity(pace, leg);
}

Judgement drive_judge(const World *world, const Frame *vehicle, const Driving *driving,
                      Vec3 position, Quat rotation, double seconds)
{
    Vec3 from = vehicle->local.origin;
    Leg leg = {&vehicle->driver->settings,
               world->level->gravity,
               seconds,
               from,
               vec3_sub(position, from),
               rotation,
               1};
    Judgement judgement = {.driving = *driving, .position = position, .rotation = rotation};
    Chassis chassis = chassis_of(world, vehicle, driving->give);
    Attitude at = chassis_attitude(&chassis, from, vehicle->rotation);
    chassis_fit_give(&chassis, at, driving->pace.velocity);
    judgement.driving.give = chassis.give;

    Driving knocked = judgement.driving;
    knock_by_world(&knocked, &chassis, at, &leg);
    Driving claimed = knocked;
    judgement.fault = try_claim(&claimed, &chassis, &leg);
    if (judgement.fault.found && rule_verdict(judgement.fault.rule) >= VERDICT_TOO_FAST &&
        knock_by_vehicles(&knocked, &chassis, &leg)) {
        claimed = knocked;
        judgement.fault = try_claim(&claimed, &chassis, &leg);
    }
    if (!judgement.fault.found) {
        judgement.driving = claimed;
        judgement.velocity = pace_velocity(&claimed.pace, &leg);
    } else if (driver_is_observed(world, vehicle->driver)) {
        waive(&judgement, &chassis, &leg);
    } else {
        correct(&judgement, &chassis, leg);
    }
    return judgement;
}
