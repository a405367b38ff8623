#include "world/frame/frame_claim.h"

#include "world/claim/sweep.h"
#include "world/collide/footprint.h"
#include "world/collide/trace_frames.h"
#include "world/frame/transfer.h"
#include "world/mode/among_objects.h"

/* The search for the time that best explains a claim goes by the first, then by the second. */
#define COARSE_MS 40.0
#define FINE_MS 4.0
/* Of two times that explain it alike, the nearer to the guess wins, by this many metres a ms. */
#define PREFERENCE 1e-4
/* Within this of a vehicle, in metres, local claims leave it open when the body left. */
#define LEEWAY 6.0

/* How far before and after the guess a claim that doesn't stand is tried again. */
static const double RETRY_MS[] = {25, 50, 100, 150, 200, 300, 450, 650, 900, 1300};

typedef struct {
    const Draft *draft; /* as the row began */
    const Frame *named;
    const Frame *vehicle; /* the one that the player may see late, or NULL */
    bool is_overdue;      /* its last move took it somewhere, so the next may be on its way */
    double horizon_ms;    /* up to which poses are known */
    double guess_ms;      /* the time seen, if the player is as late as at its last row */
    double oldest_ms;     /* that the claim may be read against */
    bool settles;         /* it is the first claim to tell when the body left that vehicle */
} Reading;

static bool is_unsure(const Sighting *sighting)
{
    return sighting->sooner_ms > 0 || sighting->later_ms > 0;
}

static const Frame *vehicle_of(const Frame *frame)
{
    while (frame && frame->kind != FRAME_VEHICLE)
        frame = frame->parent;
    return frame;
}

static const Frame *find_vehicle(const Draft *draft, const Frame *named)
{
    const Movement *move = &draft->move;
    const Frame *sighted = sighted_vehicle(draft->world, move), *own = vehicle_of(move->frame);
    if (sighted || vehicle_of(named) != own)
        return sighted ? sighted : vehicle_of(named) ? vehicle_of(named) : own;
    if (!own)
        return move->frame->parent ? NULL
                                   : vehicle_moving_near(draft->world, move->feet,
                                                         draft->world->now_ms - HISTORY_MS);
    Box way = box_grown(box_between(move->feet, draft->vector), draft->profile->settings.height);
    return named == own && move->frame == own && frame_opens_near(own, &way, 0) ? own : NULL;
}

static bool has_moved_lately(const World *world, const Frame *frame)
{
    for (; frame; frame = frame->parent)
        if (frame->history && pose_history_last_ms(frame->history) > world->now_ms - HISTORY_MS)
            return true;
    return false;
}

static Reading reading_of(const Draft *draft, const Frame *named)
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
        reading.settles = is_unsure(sighting) && named != vehicle;
    }
    /* A rider is where it is aboard whatever the time, and one that has left keeps its own. */
    bool is_free = draft->move.frame->parent ? named != draft->move.frame
                                             : sighting->thrown || is_unsure(sighting);
    reading.oldest_ms =
        lesser(is_free ? now_ms - HISTORY_MS : draft->move.earliest_ms, reading.horizon_ms);
    reading.guess_ms = clamp(now_ms - sighting->delay_ms, reading.oldest_ms, reading.horizon_ms);
    return reading;
}

static Moment moment_at(const Reading *reading, double ms, bool cars)
{
    return (Moment){ms, reading->vehicle, reading->is_overdue, cars};
}

static Vec3 goal_at(const Reading *reading, double ms)
{
    Moment moment = moment_at(reading, ms, true);
    return frame_convert_at(reading->named, reading->draft->move.frame, reading->draft->vector,
                            &moment);
}

/* Where a body that has left the vehicle is, if it saw that at `ms` and not at the guess. Once it
 * has stood ashore, the vehicle says nothing of its height. */
static Vec3 start_at(const Reading *reading, double ms)
{
    const Movement *move = &reading->draft->move;
    Moment guessed = moment_at(reading, reading->guess_ms, false),
           seen = moment_at(reading, ms, false);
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
    Vec3 expected = reading->settles ? vec3_add(start_at(reading, ms),
                                                vec3_scale(draft->move.velocity, draft->seconds))
                                     : draft->move.feet;
    return vec3_distance(goal_at(reading, ms), expected) +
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

static double best_fit(const Reading *reading, double from_ms, double to_ms)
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
    return vec3_distance(goal_at(reading, ms), draft->move.feet) <=
           speed * draft->seconds + settings->tolerance;
}

/* The guess stands while it makes the row an ordinary step, since fitting afresh each time would
 * mistake walking for lag. A vehicle that has stopped looks the same as one whose moves are late,
 * so sailing on is the last resort. */
static double likeliest_time(const Reading *reading)
{
    const Sighting *sighting = &reading->draft->move.sighting;
    double now_ms = reading->draft->world->now_ms, guess_ms = reading->guess_ms;
    if (reading->settles)
        return best_fit(reading, guess_ms - sighting->sooner_ms,
                        lesser(guess_ms + sighting->later_ms, now_ms));
    if (reading->named == reading->draft->move.frame || is_ordinary_step(reading, guess_ms))
        return guess_ms;
    double ms = best_fit(reading, reading->oldest_ms, reading->horizon_ms);
    return is_ordinary_step(reading, ms) ? ms : best_fit(reading, reading->oldest_ms, now_ms);
}

/* Moves the start of a body whose local claims have left it open when it left the vehicle. */
static bool settle_start(const Reading *reading, double ms, Draft *draft)
{
    Sighting *sighting = &draft->move.sighting;
    double sooner = round(reading->guess_ms - ms);
    if (!reading->settles && !(sooner > 0 && sooner <= sighting->sooner_ms))
        return true;
    Vec3 feet = start_at(reading, ms);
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
    Moment guessed = moment_at(reading, reading->guess_ms, false),
           seen = moment_at(reading, ms, false);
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
        draft->when = moment_at(
            reading, lesser(greater(ms, move->earliest_ms), greater(ms, reading->horizon_ms)),
            false);
        /* No sweep has taken the vehicle there yet, and none covers its rim. */
        return !(sails_on || is_on_rim(move->frame, move->feet)) ||
               vehicle_way_is_open(
                   draft, reading->vehicle, frame_to_world(move->frame, move->feet),
                   frame_convert_at(move->frame, vehicle->parent, move->feet, &draft->when));
    }
    Moment moment = moment_at(reading, ms, false);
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

static uint16_t whole_ms(double ms)
{
    return (uint16_t)clamp(ceil(ms), 0, HISTORY_MS);
}

static bool is_within_leeway(const Draft *draft, const Frame *vehicle, double ms)
{
    Pose pose = frame_local_at(vehicle, &(Moment){.ms = ms});
    Vec3 feet = pose_unapply(&pose, draft->move.feet);
    Box near = box_grown(vehicle->reach, LEEWAY);
    near.min.y = -ENDLESS;
    return box_overlaps(&near, &(Box){feet, feet});
}

/* Whether a body has left one vehicle for a place that another has since run over. It is then that
 * other which it sees late. */
static bool is_overrun(const Reading *reading, const Draft *draft)
{
    const Frame *vehicle = reading->vehicle;
    if (!vehicle || vehicle == reading->draft->move.frame)
        return false;
    Pose seen = frame_local_at(vehicle, &draft->when);
    return !vehicle_admits(draft, vehicle, &seen, &vehicle->local);
}

/* Remembers how an accepted claim saw the frames. */
static void note_sighting(const Reading *reading, double ms, Draft *draft)
{
    const Frame *from = reading->draft->move.frame;
    Movement *move = &draft->move;
    Sighting *sighting = &move->sighting;
    double now_ms = draft->world->now_ms;
    bool leaves =
        from->kind == FRAME_VEHICLE && !move->frame->parent && !is_overrun(reading, draft);
    const Frame *vehicle = leaves ? from : reading->vehicle;
    bool is_local = vehicle && reading->named == vehicle && !move->frame->parent &&
                    is_within_leeway(draft, vehicle, ms);
    sighting->thrown = (sighting->thrown || leaves) && move->stance == STANCE_AIR;
    sighting->late = !move->frame->parent && (draft->when.ms < INFINITY || sighting->thrown);
    /* It may stand on the vehicle's edge, where that no longer is. */
    move->precarious |= sighting->late && move->stance == STANCE_GROUND;
    ms = sighting->late ? lesser(draft->when.ms, now_ms) : ms;
    if (reading->named != from || sighting->late || leaves)
        sighting->delay_ms = (float)(now_ms - ms);
    if (is_local && leaves) {
        sighting->sooner_ms = whole_ms(ms - move->earliest_ms);
        sighting->later_ms = whole_ms(greater(now_ms - ms, 1));
    } else if (is_local && is_unsure(sighting)) {
        sighting->later_ms = whole_ms(greater(sighting->later_ms, now_ms - reading->horizon_ms));
    } else {
        sighting->sooner_ms = sighting->later_ms = 0;
        /* The time seen never runs backward. */
        if (vehicle && (move->frame != from || reading->settles))
            move->earliest_ms = greater(move->earliest_ms, lesser(draft->when.ms, ms));
    }
    bool matters = vehicle && (sighting->late || sighting->thrown || is_unsure(sighting));
    sighting->vehicle = matters ? vehicle->number : 0;
    if (matters && sighting->late && draft->when.vehicle == vehicle) {
        move->seen_origin = frame_local_at(vehicle, &draft->when).origin;
        move->known = KNOWN_SIGHTING;
    }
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
    note_sighting(reading, ms, draft);
}

typedef struct {
    Draft draft;
    int rank; /* 0 for none yet, 1 if it leaves the body hanging in the air, and otherwise 2 */
    bool has_tried_present;
    long spent;
} Choice;

static void try_time(const Reading *reading, double ms, bool shifts, Choice *choice)
{
    if (choice->rank == 2 || choice->spent > ROW_WORK)
        return;
    Draft draft = *reading->draft;
    draft.tentative = true;
    draft.vector = goal_at(reading, ms);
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
        try_time(reading, best_fit(reading, reading->oldest_ms, now_ms), false, choice);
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
        ms = likeliest_time(&reading);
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
    draft->vector = goal_at(&reading, ms);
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
