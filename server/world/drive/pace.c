#include "world/drive/pace.h"

/* In seconds. Clients time their rows by one clock and step their physics by another, so one row's
 * velocity is noise. Acceleration is judged on a running mean over about this long. */
#define SMOOTHING 0.2
/* Each reserve holds this many seconds of its limit, and the least in metres, m/s or degrees. That
 * for gaining speed holds this share of the speed, since the noise grows with it. */
#define RESERVE 0.25
#define LEAST_RUN 0.25
#define LEAST_CLIMB 1.0
#define LEAST_GAIN 2.0
#define LEAST_TURN 10.0
/* Rising and sinking by less than this, in metres, is its suspension, and gives no speed. */
#define BOB 0.5
/* By how much a descent may give more than gravity does, and a fall be pulled harder. */
#define DESCENT_FACTOR 1.1
#define FALL_FACTOR 1.5
/* A surplus of speed fades as on the best tyres: by this in m/s², and this share a second. */
#define ROLLING 0.2
#define DRAG 0.02
/* The share of a spin, and of a recent speed, that fades in a second. */
#define FADING 0.5
/* The square of the cosine of half the tilt beyond which it has no heading: about 100°. */
#define OVERTURNED 0.4

static DriveFault spend(double *used, double reserve, double cost, Rule rule)
{
    double over = *used + cost - reserve;
    *used = clamp(*used + cost, 0, greater(reserve, *used));
    return over > 0 && cost > 0 ? (DriveFault){true, rule, over, 0} : (DriveFault){0};
}

static double turning(const Pace *pace, const Leg *leg)
{
    return leg->settings->turn_rate * SPEED_SLACK + pace->spin;
}

/* Its heading is the part of its rotation that is about the up axis, so pitch and roll are free. */
DriveFault pace_turn(Pace *pace, const Leg *leg)
{
    Vec2 was = vec2(pace->upright.w, pace->upright.y), is = vec2(leg->rotation.w, leg->rotation.y);
    double allowed = turning(pace, leg) * leg->seconds,
           uprightness = lesser(vec2_dot(was, was), vec2_dot(is, is));
    if (vec2_dot(is, is) < OVERTURNED) {
        pace->turn_used = greater(pace->turn_used - allowed, -180);
        return (DriveFault){0};
    }
    double turned =
        2 * angle_degrees(fabs(vec2_cross(was, is)), fabs(vec2_dot(was, is))) * uprightness;
    pace->upright = leg->rotation;
    DriveFault fault =
        spend(&pace->turn_used, (turning(pace, leg) * RESERVE + LEAST_TURN) * leg->share,
              turned - allowed, RULE_TURN);
    fault.excess *= M_PI / 180;
    return fault;
}

double pace_top(const Pace *pace, const DriverSettings *settings)
{
    return greater(settings->speed + pace->surplus, pace->push_seconds > 0 ? pace->push : 0);
}

static double run_reserve(const Pace *pace, const DriverSettings *settings)
{
    return pace_top(pace, settings) * RESERVE + LEAST_RUN;
}

double pace_spare(const Pace *pace, const DriverSettings *settings)
{
    return greater(run_reserve(pace, settings) - pace->run_used, 0);
}

/* `speed` after it has lost that height, which may be negative. */
static double after_drop(double speed, double drop, const Leg *leg)
{
    return sqrt(greater(speed * speed + 2 * DESCENT_FACTOR * leg->gravity * drop, 0));
}

static double gain_reserve(Vec3 velocity)
{
    double across = vec2_length(vec2_of(velocity));
    /* A slope may turn the speed of a fall into speed across. */
    return LEAST_GAIN + RESERVE * across + (velocity.y < 0 ? vec3_length(velocity) - across : 0);
}

static DriveFault limit_run(Pace *pace, const Leg *leg, double drop)
{
    const DriverSettings *settings = leg->settings;
    double before = pace_top(pace, settings);
    pace->surplus =
        greater(after_drop(settings->speed + pace->surplus, drop, leg) - settings->speed, 0);
    double allowed = greater(before, pace_top(pace, settings)) * SPEED_SLACK * leg->seconds;
    return spend(&pace->run_used, run_reserve(pace, settings) * leg->share,
                 vec2_length(vec2_of(leg->delta)) - allowed, RULE_SPEED);
}

static DriveFault limit_climb(Pace *pace, const Leg *leg)
{
    double top = pace_top(pace, leg->settings), climb = leg->delta.y;
    /* Off the ground it is the trajectory that bounds a rise. */
    double up = leg->settings->medium == DRIVE_AIR ? top : 1.5 * top + 5,
           down = greater(top, FALL_FACTOR * leg->gravity * (pace->age + leg->seconds) -
                                   pace->velocity.y);
    up = greater(up, pace->push_seconds > 0 ? pace->push_rise : 0);
    return spend(&pace->climb_used, (top * RESERVE + LEAST_CLIMB) * leg->share,
                 fabs(climb) - (climb > 0 ? up : down) * SPEED_SLACK * leg->seconds,
                 climb > 0 ? RULE_HEIGHT : RULE_FALL);
}

/* `velocity`, turned toward `way` by up to that many degrees. */
static Vec2 steered(Vec2 velocity, Vec2 way, double degrees)
{
    double speed = vec2_length(velocity), length = vec2_length(way);
    if (length < 1e-9)
        return velocity;
    double cosine = cos_degrees(lesser(degrees, 180)), sine = sin_degrees(lesser(degrees, 180));
    if (degrees >= 180 || vec2_dot(velocity, way) >= cosine * speed * length)
        return vec2_scale(way, speed / length);
    Vec2 side = vec2(-velocity.z, velocity.x);
    return vec2_add(vec2_scale(velocity, cosine),
                    vec2_scale(side, vec2_dot(side, way) > 0 ? sine : -sine));
}

/* What it takes to get from one velocity to another. Braking is free, and pays back for as long as
 * the reserve has room, so that noise costs nothing. */
static double gain_between(Vec2 from, Vec2 to)
{
    double speed = vec2_length(from), along = vec2_dot(from, to) / greater(speed, 1e-9);
    if (along <= 0)
        return vec2_length(to);
    along = lesser(along, speed);
    return vec2_length(vec2_sub(to, vec2_scale(from, along / greater(speed, 1e-9)))) -
           (speed - along);
}

static DriveFault limit_gain(Pace *pace, const Leg *leg, double drop)
{
    double seconds = leg->seconds, window = SMOOTHING + seconds;
    Vec3 before = pace->velocity;
    double steering =
        pace->bounce_seconds > 0 ? 180 : turning(pace, leg) * (seconds + pace->last_seconds) / 2;
    Vec2 was = steered(vec2_of(before), vec2_of(leg->delta), steering);
    pace->velocity =
        vec3_scale(vec3_add(vec3_scale(vec2_at(was, before.y), SMOOTHING), leg->delta), 1 / window);
    /* The time that passes for the mean, which after a long row has some to catch up. */
    double span = seconds * (greater(pace->age, SMOOTHING) + seconds / 2) / window;
    pace->age = greater(pace->age, SMOOTHING) + seconds - span;

    Vec2 is = vec2_of(pace->velocity);
    double reserve = greater(gain_reserve(before), gain_reserve(pace->velocity)),
           within_reach = vec2_length(was) + greater(reserve - pace->gain_used, 0);
    double allowed = leg->settings->acceleration * SPEED_SLACK * span +
                     lesser(after_drop(within_reach, greater(drop, 0), leg) - within_reach,
                            DESCENT_FACTOR * leg->gravity * span);
    /* What the reserve grows by has to be earned, or speed would pay for more speed. */
    double grown = greater(gain_reserve(pace->velocity) - gain_reserve(before), 0),
           cost =
               pace->push_seconds > 0 && vec2_length(is) <= pace->push ? 0 : gain_between(was, is);
    pace->gain_used += grown;
    DriveFault fault =
        spend(&pace->gain_used, reserve * leg->share, cost - allowed, RULE_ACCELERATION);
    pace->gain_used = clamp(pace->gain_used - (reserve - gain_reserve(pace->velocity)), 0,
                            gain_reserve(pace->velocity));
    fault.excess *= window;
    return fault;
}

static void fade(Pace *pace, const Leg *leg)
{
    double seconds = leg->seconds, speed = vec3_length(pace->velocity),
           kept = 1 / (1 + FADING * seconds);
    /* Speed that it has braked away doesn't come back. */
    if (pace->push_seconds <= 0)
        pace->surplus = lesser(pace->surplus, speed + gain_reserve(pace->velocity) +
                                                  leg->gravity * pace->age - leg->settings->speed);
    pace->surplus = greater(pace->surplus - (ROLLING + DRAG * pace->surplus) * seconds, 0);
    pace->recent = greater(pace->recent * kept, vec2_length(vec2_of(pace->velocity)));
    pace->spin *= kept;
    pace->bounce_seconds = greater(pace->bounce_seconds - seconds, 0);
    pace->push_seconds = greater(pace->push_seconds - seconds, 0);
    pace->last_seconds = seconds;
}

DriveFault pace_move(Pace *pace, const Leg *leg)
{
    double height = leg->from.y + leg->delta.y, low = clamp(pace->low, height - BOB, height),
           drop = pace->low - low;
    pace->low = low;
    DriveFault run = limit_run(pace, leg, drop), climb = limit_climb(pace, leg),
               gain = limit_gain(pace, leg, drop);
    fade(pace, leg);
    return run.found ? run : climb.found ? climb : gain;
}

Vec3 pace_velocity(const Pace *pace, const Leg *leg)
{
    Vec3 mean = pace->velocity,
         own = leg->seconds > 1e-3 ? vec3_scale(leg->delta, 1 / leg->seconds) : mean;
    double across = vec2_length(vec2_of(own)), fall = 2 * leg->gravity * pace->age,
           most = lesser(vec2_length(vec2_of(mean)) + gain_reserve(mean) +
                             leg->settings->acceleration * pace->age,
                         pace_top(pace, leg->settings));
    return vec2_at(vec2_scale(vec2_of(own), across > most ? most / across : 1),
                   clamp(own.y, mean.y - fall, mean.y + fall));
}
