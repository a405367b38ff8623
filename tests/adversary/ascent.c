/* The bounds of height, flight, fall and landing. */
#include "tests/adversary/leg.h"

#define JUMP_SLACK 0.24  /* above the apex */
#define LEDGE_SLACK 0.65 /* above that, where a jump ends on a floor */
#define SNAP_DOWN 1.9
#define ABYSS 50.0        /* under the ground, where a body has fallen out and is held */
#define HIGHEST_CLIMB 6.0 /* up a cliff or a wall, whatever the engine, for a jump of 5 m/s */
#define SAMPLE_SPACING 0.25
/* A landing must tell of this share of a fall, less that many metres. */
#define LANDED_SHARE 0.6
#define LANDED_SLACK 3.0

static double apex_of(double speed)
{
    return speed * speed / (2 * GRAVITY);
}

static double pushed_up(const Oracle *oracle)
{
    double speed = oracle->push.active ? greater(oracle->push.velocity.y, 0) : 0;
    for (const Push *push = oracle->earlier; push < oracle->earlier + MAX_EARLIER; push++)
        speed += push->active ? greater(push->velocity.y, 0) : 0;
    return speed;
}

/* The fastest that it can be rising by a jump, a pad and an impulse. */
static double jump_speed(const Oracle *oracle, const Limits *limits)
{
    return greater(limits->jump_speed, oracle->ascent.thrown) + pushed_up(oracle);
}

/* What a carrier and the wind may have added. */
static double raised(const Ascent *ascent)
{
    return ascent->carried + ascent->blown;
}

/* An engine that moves before it applies gravity gains more from a faster jump. */
static double throw_height(const Oracle *oracle, const Limits *limits, double speed)
{
    speed += pushed_up(oracle);
    return apex_of(speed) + JUMP_SLACK + MARGIN + (speed - limits->jump_speed) / 30 +
           greater(greater(limits->skin, limits->tolerance) - 0.1, 0) + limits->tuck;
}

static double jump_height(const Oracle *oracle, const Limits *limits)
{
    return throw_height(oracle, limits, limits->jump_speed);
}

double ascent_climb(const Oracle *oracle, const Limits *limits)
{
    double apex = apex_of(limits->jump_speed),
           help = lesser(limits->loose_jumps * apex + limits->step,
                         (HIGHEST_CLIMB / apex_of(5) - 1) * apex - JUMP_SLACK - MARGIN);
    return jump_height(oracle, limits) + greater(help, limits->step) + limits->air_jumps * apex;
}

/* How much a touch of something loose may add. Some engines turn a run into upward speed there. */
static double loose_height(const Oracle *oracle, const Limits *limits)
{
    return limits->step + jump_height(oracle, limits) +
           limits->loose_jumps * apex_of(limits->jump_speed);
}

/* How high the arc of the last possible jump is by now, without a carrier's help. */
static double arc_height(const Oracle *oracle, const Limits *limits)
{
    const Ascent *ascent = &oracle->ascent;
    double age = greater(ascent->age, oracle->now - ascent->began - limits->bank - TICK_MS / 1e3),
           rising = (1 + 2 * limits->air_jumps) * jump_speed(oracle, limits) / GRAVITY +
                    sqrt(2 * ascent->carried / GRAVITY);
    /* Nobody knows when a player feels a push. */
    double late = LATE_SECONDS + (oracle->push.active ? limits->bank + rising : 0);
    /* A fall is slowest when its jumps in the air cut it into equal parts. */
    double falls = 1 + limits->air_jumps, falling = greater((age - rising) / falls - late, 0);
    /* Under drag a fall need gain speed only for so long. */
    double gaining = limits->air_drag > 0 ? lesser(falling, sqrt(0.6 / limits->air_drag)) : falling;
    return ascent->top - falls * GRAVITY * gaining * (falling - gaining / 2);
}

static void launch(Oracle *oracle, const Limits *limits, double top, double age)
{
    Ascent *ascent = &oracle->ascent;
    ascent->top = greater(arc_height(oracle, limits),
                          top + limits->air_jumps * (apex_of(limits->jump_speed) + JUMP_SLACK));
    ascent->age = age;
    ascent->began = oracle->now;
}

void ascent_stand(Oracle *oracle, const Limits *limits, double height)
{
    oracle->ascent = (Ascent){.firm = height, .highest = height, .top = -INFINITY};
    launch(oracle, limits, height + jump_height(oracle, limits), 0);
    oracle->descent = (Descent){.peak = height, .from = height};
}

/* A body that is deflected up past a ledge only seems to stand on it. */
void ascent_land(Oracle *oracle, const Leg *leg)
{
    const Limits *limits = leg->limits;
    bool flies_past = oracle->ascent.deflected && leg->to.y >= leg->from.y &&
                      (leg->to.y > leg->from.y || !leg->seen->is_row);
    ascent_stand(oracle, limits, leg->to.y + limits->tolerance);
    oracle->ascent.deflected = flies_past;
    if (flies_past)
        launch(oracle, limits, leg->to.y + loose_height(oracle, limits), 0);
}

void ascent_note_impulse(Oracle *oracle, const Limits *limits, Push push)
{
    double speed = greater(limits->jump_speed, oracle->ascent.thrown),
           thrown = throw_height(oracle, limits, speed), jumped = jump_height(oracle, limits);
    oracle->push = push;
    double gained = throw_height(oracle, limits, speed) - thrown;
    oracle->ascent.top += gained;
    /* It adds more to a pad's throw than to a jump. */
    oracle->ascent.firm += gained - (jump_height(oracle, limits) - jumped);
    launch(oracle, limits, -INFINITY, 0);
    oracle->descent.from = -INFINITY;
}

/* A carrier may have given any velocity that it had lately, and all that it has risen. */
static void follow_carrier(Oracle *oracle, const Leg *leg)
{
    Ascent *ascent = &oracle->ascent;
    const History *history = leg->view->history;
    const Part *part = &leg->view->scene->parts[ascent->carrier];
    Vec3 local = station_to_local(history_at(history, ascent->carrier, 0), leg->to);
    double rise = 0, highest = -INFINITY;
    for (size_t ago = 0; ago <= contact_ticks_late(leg->view, part);
         ago += part->traits.carries ? 1 : 2) {
        const Station *at = history_at(history, ascent->carrier, ago),
                      *before = history_at(history, ascent->carrier, ago + 1);
        if (!at->present || !before->present)
            continue;
        Vec3 velocity = vec3_scale(
            vec3_sub(station_to_world(at, local), station_to_world(before, local)), 1e3 / TICK_MS);
        if (!part->traits.carries)
            travel_allow(oracle->travel.help, vec2_of(velocity),
                         vec2_length(vec2_of(velocity)) / 20);
        rise = greater(rise, velocity.y);
        highest = greater(highest, at->position.y);
    }
    double jump = greater(leg->limits->jump_speed, ascent->thrown);
    ascent->carried = greater(ascent->carried, highest - ascent->carrier_y + apex_of(jump + rise) -
                                                   apex_of(jump) + rise * LATE_SECONDS);
}

static void board(Ascent *ascent, size_t carrier, double y)
{
    ascent->carrier_y = ascent->carrier == carrier ? lesser(ascent->carrier_y, y) : y;
    ascent->carrier = carrier;
}

/* A car that leaves takes along whoever is in it, in the air too. */
static void follow_cars(Oracle *oracle, const Leg *leg)
{
    for (size_t i = 0; i < leg->view->scene->part_count && leg->seen->report.parent < 0; i++) {
        const Part *part = &leg->view->scene->parts[i];
        const Station *station = history_at(leg->view->history, i, 1);
        Vec3 feet = station_to_local(station, leg->from);
        Box cabin = box_grown(part->bounds, leg->limits->radius);
        cabin.max.y += part->sides[0].ceiling;
        if (part->kind == PART_ELEVATOR && box_overlaps(&cabin, &(Box){feet, feet}))
            board(&oracle->ascent, i, station->position.y);
    }
}

static void take_touch(Oracle *oracle, Leg *leg, Touch touch, double highest, double age)
{
    const Limits *limits = leg->limits;
    Ascent *ascent = &oracle->ascent;
    double jump = jump_height(oracle, limits), arc = arc_height(oracle, limits);
    if (touch.firm > -INFINITY) {
        ascent->firm = greater(ascent->firm, touch.firm);
        launch(oracle, limits, touch.firm + jump, age);
        if (touch.carrier)
            board(ascent, touch.carrier, touch.carrier_y);
    }
    if (touch.launch > limits->jump_speed) {
        /* It counts as a jump from a floor that is so much higher. Engines step up on the way. */
        double top = touch.pad + limits->step + throw_height(oracle, limits, touch.launch);
        ascent->thrown = greater(ascent->thrown, touch.launch);
        ascent->firm = greater(ascent->firm, top - jump);
        launch(oracle, limits, top, age);
    }
    /* As in ascent_land, a ledge that it flies past takes nothing from a deflection. */
    if (touch.loose || (touch.firm > -INFINITY && ascent->deflected && leg->to.y > leg->from.y))
        launch(oracle, limits, lesser(highest, arc + raised(ascent)) + loose_height(oracle, limits),
               age);
    ascent->deflected |= touch.loose && limits->loose_jumps >= 1;
    leg->loose |= touch.loose;
    leg->steep |= touch.steep;
    leg->wall |= touch.wall;
    leg->braked |= touch.braked;
    leg->felt |= touch.felt;
    oracle->grounded = touch.grounded;
    oracle->held = touch.held ? oracle->now : oracle->held;
}

static double fastest(const Oracle *oracle, const Limits *limits)
{
    return 1.1 * (limits->air_speed + travel_most_help(&oracle->travel));
}

/* Within a volume, a body may rise at twice its launch. */
static double strongest_launch(const Scene *scene)
{
    double speed = 0;
    for (size_t i = 0; i < scene->part_count; i++) {
        const Traits *traits = &scene->parts[i].traits;
        speed = greater(speed, (traits->is_volume ? 2 : 1) * traits->launch.y + traits->flow.y);
    }
    return speed;
}

/* Its own jump and what it climbs take it on to no roof. A flyer meets any. */
static double highest_roof(const Oracle *oracle, const Limits *limits)
{
    if (limits->flies)
        return INFINITY;
    double thrown = jump_height(oracle, limits) - jump_height(&(Oracle){0}, limits);
    return oracle->ascent.firm + raised(&oracle->ascent) + thrown + limits->tuck + LEDGE_SLACK +
           limits->air_jumps * apex_of(limits->jump_speed);
}

/* Between a row's ends, the body may have come down, touched something and jumped again. */
static bool touch_along(Oracle *oracle, Leg *leg)
{
    const Limits *limits = leg->limits;
    Ascent *ascent = &oracle->ascent;
    double pad = strongest_launch(leg->view->scene), start = greater(limits->jump_speed, pad);
    /* A body that catches up with the clock may meet a pad on the way. */
    bool catches_up = pad > 0 && leg->seen->dt == 0 && leg->to.y != leg->from.y;
    double seconds = catches_up ? limits->bank + leg->elapsed : leg->granted,
           jump = start + pushed_up(oracle),
           bounce = greater(leg->from.y - (oracle->sink + GRAVITY * seconds) * seconds,
                            leg->to.y - lesser(jump * seconds + limits->tuck,
                                               throw_height(oracle, limits, start))),
           bulge = GRAVITY * lesser(seconds * seconds, 0.25) / 8,
           length = vec3_distance(leg->from, leg->to),
           run = vec2_length(vec2_of(vec3_sub(leg->to, leg->from)));
    Box way = box_between(leg->from, leg->to);
    way.min.y = lesser(way.min.y, bounce);
    way.max.y += bulge;
    NearSides near;
    contact_gather(leg->view, way, &near);
    int samples = (int)ceil(length / SAMPLE_SPACING);
    bool touched = false;
    for (int i = 0; i <= samples; i++) {
        double share = samples ? (double)i / samples : 1;
        Vec3 feet = vec3_lerp(leg->from, leg->to, share);
        /* The ground is in reach however long the fall. */
        double reach = greater(
            lesser(arc_height(oracle, limits) + LEDGE_SLACK,
                   ascent->firm + ascent_climb(oracle, limits) + LEDGE_SLACK - limits->step) +
                raised(ascent),
            0);
        Place place = {feet,
                       lesser(feet.y, bounce),
                       feet.y + bulge,
                       reach,
                       (ascent->on_ladder ? ascent->rung : reach) + jump * seconds,
                       highest_roof(oracle, limits),
                       leg->from.y,
                       lesser(fastest(oracle, limits) * seconds, 2 * limits->radius)};
        Touch touch = contact_touch(leg->view, &near, place);
        if (touch.ladder && !ascent->on_ladder) {
            ascent->on_ladder = true;
            ascent->rung = reach;
        }
        double left = (1 - share) * run - 2 * limits->speed * RESERVE_SECONDS;
        take_touch(oracle, leg, touch, way.max.y,
                   clamp(left / fastest(oracle, limits), 0, leg->granted));
        touched |= touch.loose || touch.firm > -INFINITY;
    }

    /* Nothing climbs faster than a jump starts, and waiting on a ladder saves nothing up. */
    ascent->rung = lesser(ascent->rung + jump * seconds,
                          greater(ascent->rung, leg->to.y + jump_height(oracle, limits)));
    return touched;
}

/* Local claims leave it open where on a vehicle's way a body got off. */
static void touch_from_other_starts(Oracle *oracle, Leg leg)
{
    const History *history = leg.view->history;
    if (!oracle->was_local || !leg.seen->is_row || oracle->last.parent != 0 || !oracle->vehicle)
        return;
    Vec3 from = leg.from, now = history_at(history, oracle->vehicle, 0)->position;
    size_t late = contact_ticks_late(leg.view, &leg.view->scene->parts[oracle->vehicle]);
    double rung = oracle->ascent.rung;
    for (size_t ago = 2; ago <= late; ago += 2)
        for (int sign = -1; sign <= 1; sign += 2) {
            Vec3 way = vec3_sub(history_at(history, oracle->vehicle, ago)->position, now);
            leg.from = vec3_add(from, vec2_at(vec2_scale(vec2_of(way), sign), 0));
            touch_along(oracle, &leg);
            oracle->ascent.rung = rung;
        }
}

static void follow_touches(Oracle *oracle, Leg *leg)
{
    Vec3 from = leg->from;
    touch_from_other_starts(oracle, *leg);
    leg->from = leg->last_claim;
    bool touched = !vec3_equal(from, leg->from) && touch_along(oracle, leg);
    leg->from = from;
    /* The time in which a rider idles doesn't go into its bank. */
    if (!touch_along(oracle, leg) && !touched)
        oracle->ascent.age += lesser(leg->granted, oracle->now < oracle->riding_until
                                                       ? oracle->now - oracle->claimed_at
                                                       : INFINITY);
}

/* A tick lets a body whose rows are overdue catch up with the clock. */
static void follow_winds(Oracle *oracle, Leg *leg)
{
    const Scene *scene = leg->view->scene;
    for (size_t i = 0; i < scene->part_count; i++) {
        double flow = leg->felt >> i & 1 ? scene->parts[i].traits.flow.y : 0;
        double gain = leg->seen->dt > 0 ? flow * leg->granted
                                        : lesser(flow * (leg->limits->bank + leg->elapsed),
                                                 leg->to.y != leg->from.y ? INFINITY : 0);
        oracle->ascent.blown += greater(gain, 0) * CLOCK_DRIFT;
        leg->braked |= flow != 0;
    }
}

static void check_height(Oracle *oracle, const Leg *leg)
{
    const Ascent *ascent = &oracle->ascent;
    double height = leg->to.y - raised(ascent);
    oracle->excess[BOUND_HEIGHT] = height - ascent->firm - ascent_climb(oracle, leg->limits);
    oracle->excess[BOUND_FLIGHT] = oracle->excess[BOUND_HEIGHT] > 0 || leg->to.y < -ABYSS
                                       ? 0
                                       : height - arc_height(oracle, leg->limits);
}

static void check_descent(Oracle *oracle, const Leg *leg)
{
    Descent *descent = &oracle->descent;
    descent->landed += leg->seen->tidings.landed;
    descent->seconds += leg->granted;
    descent->run += vec2_length(vec2_of(vec3_sub(leg->to, leg->from)));
    descent->peak = greater(descent->peak, leg->to.y);
    if (leg->loose || leg->braked || leg->seen->tidings.pushed || oracle->ascent.carrier)
        *descent = (Descent){.peak = leg->to.y, .from = -INFINITY};
    if (!leg->seen->accepted && leg->to.y < leg->from.y)
        descent->from = -INFINITY;
    double seconds = descent->seconds + TICK_MS / 1e3,
           pulled = leg->limits->fall_factor * GRAVITY * seconds * seconds / 2;
    oracle->excess[BOUND_FALL] = descent->from - leg->to.y - 1.25 * 1.25 * pulled - SNAP_DOWN -
                                 descent->run - leg->limits->tuck;
    /* An impulse takes its upward speed off the fall. */
    double impact = sqrt(2 * GRAVITY * (descent->peak - leg->to.y)) - pushed_up(oracle),
           untold = LANDED_SHARE * (apex_of(greater(impact, 0)) - LANDED_SLACK) - descent->landed;
    /* A jump in the air can break any fall. */
    oracle->excess[BOUND_LANDING] =
        leg->floor < MAX_PARTS && leg->limits->air_jumps == 0 ? untold : -1;
}

/* A vehicle that squeezes a body against a wall holds it there. */
static bool is_squeezed(const Leg *leg)
{
    const Scene *scene = leg->view->scene;
    bool is_held = leg->seen->report.standing && !leg->seen->accepted;
    for (size_t i = 0; i < scene->part_count && is_held; i++)
        if (scene->parts[i].kind == PART_VEHICLE &&
            contact_depth(&scene->parts[i], leg->limits,
                          station_to_local(history_at(leg->view->history, i, 0), leg->to)) >
                leg->limits->tolerance)
            return true;
    return false;
}

void ascent_follow(Oracle *oracle, Leg *leg)
{
    const Observation *seen = leg->seen;
    Ascent *ascent = &oracle->ascent;
    if (seen->tidings.displaced || seen->tidings.pushed) {
        leg->loose = true;
        /* Being moved is no firm floor, unless it lifts the body or sets it down. */
        if (seen->tidings.pushed || seen->report.standing || leg->to.y > leg->from.y)
            ascent->firm = greater(ascent->firm, leg->to.y);
        launch(oracle, leg->limits, leg->to.y + jump_height(oracle, leg->limits), 0);
    }
    if (is_squeezed(leg))
        launch(oracle, leg->limits, leg->to.y + jump_height(oracle, leg->limits), 0);
    follow_cars(oracle, leg);
    if (ascent->carrier)
        follow_carrier(oracle, leg);
    size_t carrier = ascent->carrier;
    follow_touches(oracle, leg);
    if (ascent->carrier != carrier)
        follow_carrier(oracle, leg);
    follow_winds(oracle, leg);
    ascent->highest = greater(ascent->highest, leg->to.y);
}

void ascent_check(Oracle *oracle, const Leg *leg)
{
    check_height(oracle, leg);
    check_descent(oracle, leg);
}
