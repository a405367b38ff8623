#include "world/frame/frame_claim.h"

#include "world/claim/sweep.h"
#include "world/collide/footprint.h"
#include "world/collide/trace_frames.h"
#include "world/frame/reading.h"
#include "world/frame/sighting.h"
#include "world/frame/transfer.h"
#include "world/mode/among_objects.h"

/* How far before and after the guess a claim that doesn't stand is tried again. */
static const double RETRY_MS[] = {25, 50, 100, 150, 200, 300, 450, 650, 900, 1300};

/* By how much a player's lag is likely to grow from one row to the next, at most. */
#define LAG_CHANGE_MS 100

static bool has_moved_lately(const World *world, const Frame *frame)
{
    for (; frame; frame = frame->parent)
        if (frame->history && pose_history_last_ms(frame->history) > world->now_ms - HISTORY_MS)
            return true;
    return false;
}

/* Moves the start of a body whose local claims have left it open when it left the vehicle. */
static bool settle_start(const Reading *reading, double ms, Draft *draft)
{
    Sighting *sighting = &draft->move.sighting;
    double sooner = round(reading->guess_ms - ms);
    if (!reading->settles && !(sooner > 0 && sooner <= sighting->sooner_ms))
        return true;
    Vec3 feet = reading_start(reading, ms);
    if (sooner > sighting->sooner_ms || -sooner > sighting->later_ms ||
        !vehicle_way_is_open(draft, reading->vehicle, draft->move.feet, feet) ||
        !vehicle_way_is_open(draft, reading->vehicle, draft->move.feet, draft->vector))
        return false;
    sighting->sooner_ms = (uint16_t)(sighting->sooner_ms - sooner);
    sighting->later_ms = (uint16_t)(sighting->later_ms + sooner);
    movement_shift(&draft->move, feet);
    return true;
}

/* Moves the start of a rider whose claims in the world were read against the wrong time. All such
 * shifts together stay within its lag, so they add no speed. */
static bool shift_aboard(const Reading *reading, double ms, Draft *draft)
{
    Movement *move = &draft->move;
    double shifted_ms = move->sighting.shifted_ms + round(ms - reading->guess_ms);
    if (fabs(shifted_ms) > draft->body->lag_ms)
        return false;
    Moment guessed = reading_moment(reading, reading->guess_ms, false),
           seen = reading_moment(reading, ms, false);
    Pose from = frame_pose_at(move->frame, &guessed), to = frame_pose_at(move->frame, &seen);
    Vec3 feet = vec2_at(vec2_of(pose_unapply(&to, pose_apply(&from, move->feet))), move->feet.y);
    Trace aboard = draft_sight(draft);
    if (!sweep_is_clear(&aboard, draft->profile, move->feet, feet, 0, &(Obstacle){0}) ||
        probe_crosses(&aboard, draft->profile, move->feet, draft->vector))
        return false;
    move->sighting.shifted_ms = (int16_t)shifted_ms;
    movement_shift(move, feet);
    return true;
}

/* One that a vehicle has thrown moves along with it, so its way past that is in that one's frame.
 */
static bool sweeps_past(const Frame *vehicle, const Pose *from, const Pose *to, Draft *draft)
{
    Vec3 start = pose_unapply(from, draft->body->move.feet), end = pose_unapply(to, draft->vector);
    Trace aboard = trace_of(draft->world, vehicle, draft->profile);
    aboard.stays_inside = true;
    draft->swept_apart = vehicle->id;
    bool is_clear = vehicle_lets_by(draft, vehicle, start, end) &&
                    sweep_is_clear(&aboard, draft->profile, start, end,
                                   2 * vec3_distance(start, end), &(Obstacle){0});
    draft->spent += ROW_WORK - aboard.work;
    return is_clear;
}

/* The vehicle blocks bystanders where it is now, as anything does that has just come. An old pose
 * counts only for one who is getting on or off. */
static bool concerns(const Draft *draft, const Frame *vehicle, const Moment *moment)
{
    Pose pose = frame_local_at(vehicle, moment);
    Vec3 feet = pose_unapply(&pose, draft->move.feet);
    Box over = box_grown(vehicle->reach, draft->profile->settings.radius);
    over.min.y = vehicle->model->bounds.min.y;
    over.max.y += draft->profile->climb;
    return moment->ms >= draft->move.earliest_ms &&
           (box_overlaps(&over, &(Box){feet, feet}) ||
            frame_is_way_in(vehicle, feet, draft->profile, GANGWAY));
}

/* Sets the time at which vehicles are met. False if the body can't have been seeing that. */
static bool choose_moment(const Reading *reading, double ms, Draft *draft)
{
    const Frame *vehicle = reading->vehicle;
    const Movement *move = &draft->move;
    if (!vehicle)
        return true;
    bool sails_on = ms > reading->horizon_ms;
    if (move->frame->parent) {
        draft->when = reading_moment(
            reading, lesser(greater(ms, move->earliest_ms), greater(ms, reading->horizon_ms)),
            false);
        /* No sweep has taken the vehicle there yet, and none covers its rim. */
        return !(sails_on || is_on_rim(move->frame, move->feet)) ||
               vehicle_way_is_open(
                   draft, reading->vehicle, frame_to_world(move->frame, move->feet),
                   frame_convert_at(move->frame, vehicle->parent, move->feet, &draft->when));
    }
    Moment moment = reading_moment(reading, ms, false);
    Pose from = sighted_pose(vehicle, &draft->body->move), seen = frame_local_at(vehicle, &moment);
    if (move->sighting.thrown) {
        draft->when = moment;
        return sweeps_past(vehicle, &from, &seen, draft);
    }
    /* From where it was by the vehicle, before any shift of its start. */
    Vec3 was = pose_unapply(&from, reading->draft->move.feet);
    bool is_present = !sails_on && ms >= pose_history_last_ms(vehicle->history);
    if (sails_on || (!is_present && concerns(draft, vehicle, &moment))) {
        draft->when = moment;
        return vehicle_lets_by(draft, vehicle, was, pose_unapply(&seen, move->feet));
    }
    /* What the claim says of its place aboard must be true too. */
    return (!move->sighting.late ||
            vehicle_lets_by(draft, vehicle, was, pose_unapply(&vehicle->local, move->feet))) &&
           (is_present || reading->named == move->frame ||
            vehicle_lets_by(draft, vehicle, was, pose_unapply(&seen, draft->vector)));
}

static void judge(const Reading *reading, double ms, Draft *draft)
{
    Movement *move = &draft->move;
    row_run(draft, ROW_CLAIM);
    if (draft->verdict != VERDICT_ACCEPTED && draft->tentative)
        return;
    frame_follow(draft);
    if (draft->verdict != VERDICT_ACCEPTED) {
        move->sighting = (Sighting){.delay_ms = move->sighting.delay_ms,
                                    .shifted_ms = move->sighting.shifted_ms};
        return;
    }
    /* An accepted claim comes back bit for bit. */
    if (move->frame == reading->named && vec3_distance(move->feet, reading->draft->vector) < 1e-6)
        move->feet = reading->draft->vector;
    sighting_note(reading, ms, draft);
}

typedef struct {
    Draft draft;
    int rank; /* 0 for none yet, 1 if it leaves the body hanging in the air, and otherwise 2 */
    bool has_tried_present;
    long spent;
} Choice;

static void try_time(const Reading *reading, double ms, bool shifts, Choice *choice)
{
    /* A jump from a deck that heaves looks like standing on it as it was long ago. */
    bool is_far_fetched =
        ms < lesser(reading->draft->move.earliest_ms, reading->guess_ms - LAG_CHANGE_MS);
    if (choice->rank > (is_far_fetched ? 0 : 1) || choice->spent > ROW_WORK)
        return;
    Draft draft = *reading->draft;
    draft.tentative = true;
    draft.vector = reading_goal(reading, ms);
    bool is_possible = (shifts ? shift_aboard : settle_start)(reading, ms, &draft) &&
                       choose_moment(reading, ms, &draft);
    choice->spent += draft.spent;
    draft.spent = 0;
    if (!is_possible)
        return;
    if (draft.when.ms == INFINITY && reading->named == draft.move.frame && !reading->settles) {
        if (choice->has_tried_present)
            return;
        choice->has_tried_present = true;
    }
    judge(reading, ms, &draft);
    choice->spent += draft.spent;
    /* It would step off the vehicle at a later time than its shift's, and so far from its claim. */
    if (shifts && ms < draft.when.ms && draft.move.frame != reading->vehicle)
        return;
    /* Only a floor is a reason to prefer a less likely time. */
    bool is_doubtful = draft.move.stance == STANCE_AIR && (draft.hangs || choice->rank > 0);
    int rank = draft.verdict != VERDICT_ACCEPTED ? 0 : is_doubtful ? 1 : 2;
    if (rank > choice->rank) {
        choice->rank = rank;
        choice->draft = draft;
    }
}

static void retry_time(const Reading *reading, double ms, Choice *choice)
{
    try_time(reading, ms, false, choice);
    if (reading->draft->move.frame == reading->vehicle && reading->named != reading->vehicle)
        try_time(reading, ms, true, choice);
}

static void try_times(const Reading *reading, double first_ms, Choice *choice)
{
    double now_ms = reading->draft->world->now_ms, guess_ms = reading->guess_ms;
    try_time(reading, first_ms, false, choice);
    if (first_ms != reading->horizon_ms && reading->named == reading->draft->move.frame)
        try_time(reading, reading->horizon_ms, false, choice);
    for (size_t i = 0; i < COUNT_OF(RETRY_MS) && choice->rank < 2; i++) {
        double reached = i > 0 ? RETRY_MS[i - 1] : 0;
        if (guess_ms - reached > reading->oldest_ms)
            retry_time(reading, greater(guess_ms - RETRY_MS[i], reading->oldest_ms), choice);
        if (guess_ms + reached < now_ms)
            retry_time(reading, lesser(guess_ms + RETRY_MS[i], now_ms), choice);
    }
    if (reading->named != reading->draft->move.frame && choice->rank < 2)
        try_time(reading, reading_best_fit(reading, reading->oldest_ms, now_ms), false, choice);
}

bool frame_claim(Draft *draft, const Frame *named)
{
    const World *world = draft->world;
    Draft start = *draft;
    Reading reading = reading_of(&start, named);
    double ms = world->now_ms;
    if (has_moved_lately(world, reading.vehicle) ||
        (named != start.move.frame &&
         (has_moved_lately(world, named) || has_moved_lately(world, start.move.frame)))) {
        Choice choice;
        choice.rank = 0;
        choice.has_tried_present = false;
        choice.spent = 0;
        ms = reading_likeliest_time(&reading);
        try_times(&reading, ms, &choice);
        if (choice.rank > 0) {
            *draft = choice.draft;
            return true;
        }
        ms = start.move.frame->parent ? lesser(ms, reading.horizon_ms) : reading.horizon_ms;
    }
    const Frame *sighted = sighted_vehicle(world, &start.move);
    if (sighted && start.move.sighting.late) {
        Pose seen = sighted_pose(sighted, &draft->body->move);
        if (!vehicle_admits(draft, sighted, &seen, &sighted->local))
            return false;
    }
    draft->vector = reading_goal(&reading, ms);
    judge(&reading, ms, draft);
    return true;
}

void frame_walk(Draft *draft, const Frame *named)
{
    const Frame *frame = draft->move.frame;
    if (named != frame) {
        /* Only the heading changes: the jump stays a jump, and the pace what was asked. */
        Vec2 asked = vec2_of(draft->vector),
             way = vec2_of(pose_unturn(&frame->pose, pose_turn(&named->pose, vec2_at(asked, 0))));
        draft->vector = vec2_at(
            vec2_scale(way, vec2_length(asked) / greater(vec2_length(way), 1e-9)), draft->vector.y);
    }
    row_run(draft, ROW_WALK);
    frame_follow(draft);
}
