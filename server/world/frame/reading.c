#include "world/frame/reading.h"

#include "world/collide/footprint.h"
#include "world/collide/trace_frames.h"
#include "world/frame/transfer.h"

/* The search for the time that best explains a claim goes by the first, then by the second. */
#define COARSE_MS 40.0
#define FINE_MS 4.0
/* Of two times that explain it alike, the nearer to the guess wins, by this many metres a ms. */
#define PREFERENCE 1e-4

static const Frame *find_vehicle(const Draft *draft, const Frame *named)
{
    const Movement *move = &draft->move;
    const Frame *sighted = sighted_vehicle(draft->world, move), *own = frame_vehicle(move->frame);
    if (sighted || frame_vehicle(named) != own)
        return sighted ? sighted : frame_vehicle(named) ? frame_vehicle(named) : own;
    if (!own)
        return move->frame->parent ? NULL
                                   : vehicle_moving_near(draft->world, move->feet,
                                                         draft->world->now_ms - HISTORY_MS);
    Box way = box_grown(box_between(move->feet, draft->vector), draft->profile->settings.height);
    return named == own && move->frame == own && frame_opens_near(own, &way, 0) ? own : NULL;
}

Reading reading_of(const Draft *draft, const Frame *named)
{
    const Sighting *sighting = &draft->move.sighting;
    double now_ms = draft->world->now_ms;
    const Frame *vehicle = find_vehicle(draft, named);
    Reading reading = {draft, named, vehicle, .horizon_ms = now_ms};
    if (vehicle) {
        double last_ms = pose_history_last_ms(vehicle->history);
        reading.is_overdue =
            !vehicle->stopped && pose_history_is_under_way(vehicle->history) &&
            now_ms - last_ms <= lesser(world_patience(draft->world, draft->profile), HISTORY_MS);
        reading.horizon_ms = reading.is_overdue ? last_ms : now_ms;
        reading.settles = sighting_is_unsure(sighting) && named != vehicle;
    }
    /* A rider is where it is aboard whatever the time, and one that has left keeps its own. */
    bool is_free = draft->move.frame->parent ? named != draft->move.frame
                                             : sighting->thrown || sighting_is_unsure(sighting);
    reading.oldest_ms =
        lesser(is_free ? now_ms - HISTORY_MS : draft->move.earliest_ms, reading.horizon_ms);
    reading.guess_ms = clamp(now_ms - sighting->delay_ms, reading.oldest_ms, reading.horizon_ms);
    return reading;
}

Moment reading_moment(const Reading *reading, double ms, bool cars)
{
    return (Moment){ms, reading->vehicle, reading->is_overdue, cars};
}

Vec3 reading_goal(const Reading *reading, double ms)
{
    Moment moment = reading_moment(reading, ms, true);
    return frame_convert_at(reading->named, reading->draft->move.frame, reading->draft->vector,
                            &moment);
}

/* Once it has stood ashore, the vehicle says nothing of its height. */
Vec3 reading_start(const Reading *reading, double ms)
{
    const Movement *move = &reading->draft->move;
    Moment guessed = reading_moment(reading, reading->guess_ms, false),
           seen = reading_moment(reading, ms, false);
    Pose from = frame_local_at(reading->vehicle, &guessed),
         to = frame_local_at(reading->vehicle, &seen);
    Vec3 feet = pose_apply(&to, pose_unapply(&from, move->feet));
    return move->stance == STANCE_AIR && move->sighting.thrown
               ? feet
               : vec2_at(vec2_of(feet), move->feet.y);
}

static double misfit(const Reading *reading, double ms)
{
    const Draft *draft = reading->draft;
    Vec3 expected = reading->settles ? vec3_add(reading_start(reading, ms),
                                                vec3_scale(draft->move.velocity, draft->seconds))
                                     : draft->move.feet;
    return vec3_distance(reading_goal(reading, ms), expected) +
           PREFERENCE * fabs(ms - reading->guess_ms);
}

static double best_among(const Reading *reading, double from_ms, double to_ms, double stride)
{
    double best = to_ms, least = INFINITY;
    for (int i = 0; to_ms - i * stride >= from_ms; i++) {
        double error = misfit(reading, to_ms - i * stride);
        if (error < least) {
            least = error;
            best = to_ms - i * stride;
        }
    }
    return best;
}

double reading_best_fit(const Reading *reading, double from_ms, double to_ms)
{
    double rough = best_among(reading, from_ms, to_ms, COARSE_MS);
    return best_among(reading, greater(rough - COARSE_MS, from_ms),
                      lesser(rough + COARSE_MS, to_ms), FINE_MS);
}

static bool is_ordinary_step(const Reading *reading, double ms)
{
    const Draft *draft = reading->draft;
    const BodySettings *settings = &draft->profile->settings;
    double speed = 1.5 * settings->speed + settings->jump_speed + draft->move.fall +
                   vec2_length(momentum_velocity(&draft->move.momentum));
    return vec3_distance(reading_goal(reading, ms), draft->move.feet) <=
           speed * draft->seconds + settings->tolerance;
}

/* The guess stands while it makes the row an ordinary step, since fitting afresh each time would
 * mistake walking for lag. A vehicle that has stopped looks the same as one whose moves are late,
 * so sailing on is the last resort. */
double reading_likeliest_time(const Reading *reading)
{
    const Sighting *sighting = &reading->draft->move.sighting;
    double now_ms = reading->draft->world->now_ms, guess_ms = reading->guess_ms;
    if (reading->settles)
        return reading_best_fit(reading, guess_ms - sighting->sooner_ms,
                                lesser(guess_ms + sighting->later_ms, now_ms));
    if (reading->named == reading->draft->move.frame || is_ordinary_step(reading, guess_ms))
        return guess_ms;
    double ms = reading_best_fit(reading, reading->oldest_ms, reading->horizon_ms);
    return is_ordinary_step(reading, ms) ? ms
                                         : reading_best_fit(reading, reading->oldest_ms, now_ms);
}
