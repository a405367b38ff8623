#include "world/frame/frame_claim.h"

#include "space/raycast.h"
#include "world/claim/sweep.h"
#include "world/collide/footprint.h"
#include "world/state/types.h"

/* The search for the time at which a player saw a frame goes by the first, then by the second. */
#define COARSE_MS 40.0
#define FINE_MS 4.0
/* This near to a door or an open edge, in metres, a player may have come in by it unseen. */
#define DOORWAY_DEPTH 3.0
/* This near to a vehicle's footprint, in metres, a player goes wherever the vehicle does. */
#define ALONGSIDE 1.0

static double ordinary_step(const Crossing *crossing)
{
    const BodySettings *settings = &crossing->body->profile->settings;
    return (1.5 * settings->speed + settings->jump_speed + vec2_length(crossing->body->carry)) *
               crossing->seconds +
           settings->tolerance;
}

static double step_with_lag(const Crossing *crossing, double lag_ms)
{
    const Body *body = crossing->body;
    return vec3_distance(frame_convert_at(crossing->claimed, body->frame, crossing->position,
                                          crossing->world->now_ms - lag_ms),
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

/* The last answer stands while it makes the row an ordinary step; fitting afresh each time would
 * mistake walking for lag. */
static double lag_of(const Crossing *crossing)
{
    const Body *body = crossing->body;
    if (step_with_lag(crossing, body->lag_ms) <= ordinary_step(crossing))
        return body->lag_ms;
    double longest = lesser(body->profile->settings.bank_ms, WAKE_MS),
           rough = best_lag(crossing, 0, longest, COARSE_MS);
    return best_lag(crossing, greater(rough - COARSE_MS, 0), lesser(rough + COARSE_MS, longest),
                    FINE_MS);
}

static Trace ashore_of(const World *world, const Frame *vehicle, const Profile *profile, Vec3 feet)
{
    Trace trace = trace_of(world, vehicle->parent, profile);
    trace.ignored = vehicle->id;
    trace.feet = feet;
    return trace;
}

/* No sweep has taken the vehicle there yet, so the body's own way must be clear. */
static bool is_clear_ahead(const Crossing *crossing, const Frame *vehicle, Vec3 from, Vec3 to)
{
    const Profile *profile = crossing->body->profile;
    Trace trace = ashore_of(crossing->world, vehicle, profile, from);
    return sweep_is_clear(&trace, profile, from, to, 0, &(Obstacle){0});
}

/* How far a vehicle whose moves are late must have sailed on for the step to be ordinary. */
static bool find_lead(const Crossing *crossing, Vec3 *lead)
{
    const Body *body = crossing->body;
    bool boards = !body->frame->parent;
    const Frame *vehicle = boards ? crossing->claimed : body->frame;
    if (vehicle->kind != FRAME_VEHICLE || vehicle->stopped ||
        (!boards && crossing->claimed->parent))
        return false;
    double last_ms = wake_last_ms(vehicle->wake), late_ms = crossing->world->now_ms - last_ms;
    if (late_ms > lesser(body->profile->settings.bank_ms, WAKE_MS))
        return false;
    Vec3 local = boards ? crossing->position : body->feet,
         ashore = boards ? body->feet : crossing->position,
         gap = vec3_sub(ashore, frame_to_world(vehicle, local)),
         velocity = frame_velocity(vehicle, local, last_ms);
    /* The player's known lag comes first, since a fit mistakes walking for the vehicle's move. */
    double fitted_ms = 1000 * vec3_dot(gap, velocity) / greater(vec3_dot(velocity, velocity), 1e-9);
    const double tries_ms[] = {late_ms - body->lag_ms, fitted_ms};
    for (size_t i = 0; i < COUNT_OF(tries_ms); i++) {
        *lead = vec3_scale(velocity, clamp(tries_ms[i], 0, late_ms) / 1000);
        if (vec3_distance(gap, *lead) <= ordinary_step(crossing))
            return is_clear_ahead(crossing, vehicle, vec3_sub(ashore, *lead), ashore);
    }
    return false;
}

static Sighting best_sighting(const Crossing *crossing)
{
    double lag_ms = lag_of(crossing);
    Vec3 lead;
    /* A vehicle that has simply stopped looks the same as one whose moves are late, so sailing on
     * is the last resort. */
    if (step_with_lag(crossing, lag_ms) > ordinary_step(crossing) && find_lead(crossing, &lead))
        return (Sighting){.lead = lead};
    return (Sighting){.lag_ms = lag_ms};
}

bool crossing_is_walled_off(const Frame *vehicle, const Profile *profile, Vec3 from, Vec3 to)
{
    double height = profile->settings.height;
    Box line = {to, vec3_raised(to, height)};
    return vehicle->kind == FRAME_VEHICLE && frame_covers(vehicle, vec2_of(to)) &&
           !frame_opens_near(vehicle, &line, DOORWAY_DEPTH) &&
           space_ray(vehicle->space, vec3_raised(from, height / 2), vec3_raised(to, height / 2),
                     FACE_BLOCKS_MOVE, &(SpaceHit){0}, &(long){ROW_WORK});
}

bool crossing_skips_a_wall(const World *world, const Body *body, double ms)
{
    const Frame *vehicle = body->frame;
    if (vehicle->kind != FRAME_VEHICLE || ms == world->now_ms)
        return false;
    Vec3 now = frame_to_world(vehicle, body->feet),
         then = frame_convert_at(vehicle, vehicle->parent, body->feet, ms);
    Trace trace = ashore_of(world, vehicle, body->profile, then);
    return !frame_meets_disc(vehicle, vec2_of(now), ALONGSIDE) &&
           sweep_crosses(&trace, body->profile, then, now);
}

Sighting crossing_explain(const Crossing *crossing)
{
    const Body *body = crossing->body;
    const Frame *claimed = crossing->claimed;
    Sighting seen = best_sighting(crossing);
    double now_ms = crossing->world->now_ms;
    if (crossing_skips_a_wall(crossing->world, body, now_ms - seen.lag_ms))
        return (Sighting){0};
    /* Anyone can stand where a cabin has been, or may be by now. */
    if (claimed->kind == FRAME_VEHICLE && !frame_is_within(body->frame, claimed) &&
        crossing_is_walled_off(
            claimed, body->profile, frame_convert_at(body->frame, claimed, body->feet, now_ms),
            frame_convert_at(body->frame, claimed, vec3_sub(body->feet, seen.lead),
                             now_ms - seen.lag_ms)))
        return (Sighting){0};
    return seen;
}
