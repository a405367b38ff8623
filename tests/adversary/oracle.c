#include "tests/adversary/oracle.h"

/* The figures of docs/validation.md, in metres and seconds. */
#define CLOCK_DRIFT 1.005
#define SPEED_SLACK 1.01
#define RESERVE_SECONDS 0.25
#define JUMP_SLACK 0.24  /* above the apex */
#define LEDGE_SLACK 0.65 /* above that, where a jump ends on a floor */
#define LATE_SECONDS 0.4 /* more in the air than an ideal jump */
#define SNAP_DOWN 1.9
#define FADE_SECONDS 1.0  /* for a push or extra speed to end on the ground */
#define ABYSS 50.0        /* under the ground, where a body has fallen out and is held */
#define HIGHEST_CLIMB 6.0 /* up a cliff or a wall, whatever the engine, for a jump of 5 m/s */

/* The oracle's own margins, since it sees less than the rules do. */
#define MARGIN 0.06
#define SPEED_MARGIN 0.5
#define SAMPLE_SPACING 0.25
#define ANY_SINK 50.0 /* m/s, for a fall whose speed no row shows */
/* A landing must tell of this share of a fall, less that many metres. */
#define LANDED_SHARE 0.6
#define LANDED_SLACK 3.0

const BoundKind BOUNDS[BOUND_COUNT] = {
    [BOUND_WALL] = {"wall", 1},        [BOUND_DEPTH] = {"depth", 0.3},
    [BOUND_HEIGHT] = {"height", 6},    [BOUND_FLIGHT] = {"flight", 10},
    [BOUND_SPEED] = {"speed", 15},     [BOUND_FALL] = {"fall", 5},
    [BOUND_LANDING] = {"landing", 10},
};

static const Vec2 HEADING[HEADINGS] = {
    {1, 0},  {M_SQRT1_2, M_SQRT1_2},   {0, 1},  {-M_SQRT1_2, M_SQRT1_2},
    {-1, 0}, {-M_SQRT1_2, -M_SQRT1_2}, {0, -1}, {M_SQRT1_2, -M_SQRT1_2},
};

/* One observation, with what follows from it. */
typedef struct {
    const View *view;
    const Limits *limits;
    const Observation *seen;
    Vec3 from, to;
    double granted, elapsed; /* seconds, of the row and of the world */
    size_t floor;            /* the part that it surely stands on, or MAX_PARTS */
    bool loose, steep, wall; /* what it may have touched on the way */
} Leg;

static double apex_of(double speed)
{
    return speed * speed / (2 * GRAVITY);
}

static double jump_speed(const Oracle *oracle, const Limits *limits)
{
    return limits->jump_speed + (oracle->push.active ? greater(oracle->push.velocity.y, 0) : 0);
}

/* An engine that moves before it applies gravity gains more from a faster jump. */
static double jump_height(const Oracle *oracle, const Limits *limits)
{
    double speed = jump_speed(oracle, limits);
    return apex_of(speed) + JUMP_SLACK + MARGIN + (speed - limits->jump_speed) / 30 +
           greater(greater(limits->skin, limits->tolerance) - 0.1, 0);
}

/* The most above its last firm floor, with the help of anything loose. */
static double climb_height(const Oracle *oracle, const Limits *limits)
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
    double late = LATE_SECONDS + (oracle->push.active ? limits->bank + rising : 0),
           falling = greater(age - rising - late, 0);
    /* Under drag a fall need gain speed only for so long. */
    double gaining = limits->air_drag > 0 ? lesser(falling, sqrt(0.6 / limits->air_drag)) : falling;
    return ascent->top - GRAVITY * gaining * (falling - gaining / 2);
}

static void launch(Oracle *oracle, const Limits *limits, double top, double age)
{
    Ascent *ascent = &oracle->ascent;
    ascent->top =
        greater(arc_height(oracle, limits), top + limits->air_jumps * apex_of(limits->jump_speed));
    ascent->age = age;
    ascent->began = oracle->now;
}

static void stand(Oracle *oracle, const Limits *limits, double height)
{
    oracle->ascent = (Ascent){.firm = height, .highest = height, .top = -INFINITY};
    launch(oracle, limits, height + jump_height(oracle, limits), 0);
    oracle->descent = (Descent){.peak = height, .from = height};
}

void oracle_begin(Oracle *oracle, const View *view, Report report)
{
    *oracle = (Oracle){.last = report, .bank = view->limits->bank, .grounded = true};
    stand(oracle, view->limits, report.feet.y);
}

Station oracle_station(const Oracle *oracle, const Limits *limits)
{
    double flight = 3 * limits->jump_speed / GRAVITY + LATE_SECONDS + limits->bank;
    return (Station){oracle->last.feet,
                     1,
                     0,
                     .present = true,
                     .firm = oracle->grounded,
                     .adrift = oracle->now - oracle->held > flight};
}

static void allow_help(Travel *travel, Vec2 velocity, double any_way)
{
    for (int i = 0; i < HEADINGS; i++)
        travel->help[i] = greater(travel->help[i], vec2_dot(velocity, HEADING[i]) + any_way);
}

void oracle_note_impulse(Oracle *oracle, const View *view, Vec3 velocity)
{
    double before = jump_height(oracle, view->limits);
    oracle->push = (Push){true, false, velocity, oracle->now + view->limits->bank, 0};
    double gained = jump_height(oracle, view->limits) - before;
    oracle->ascent.top += gained;
    launch(oracle, view->limits, -INFINITY, 0);
    oracle->descent.from = -INFINITY;
    allow_help(&oracle->travel, vec2_of(velocity), 0);
}

/* A carrier may have given any velocity that it had lately, and all that it has risen. */
static void follow_carrier(Oracle *oracle, const Leg *leg)
{
    Ascent *ascent = &oracle->ascent;
    const History *history = leg->view->history;
    const Part *part = &leg->view->scene->parts[ascent->carrier];
    Vec3 local = station_to_local(history_at(history, ascent->carrier, 0), leg->to);
    double rise = 0, highest = -INFINITY;
    for (size_t ago = 0; ago <= contact_ticks_late(leg->view, part); ago += 2) {
        const Station *at = history_at(history, ascent->carrier, ago),
                      *before = history_at(history, ascent->carrier, ago + 1);
        if (!at->present || !before->present)
            continue;
        Vec3 velocity = vec3_scale(
            vec3_sub(station_to_world(at, local), station_to_world(before, local)), 1e3 / TICK_MS);
        allow_help(&oracle->travel, vec2_of(velocity), vec2_length(vec2_of(velocity)) / 20);
        rise = greater(rise, velocity.y);
        highest = greater(highest, at->position.y);
    }
    double jump = leg->limits->jump_speed;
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
    if (touch.loose)
        launch(oracle, limits,
               lesser(highest, arc + ascent->carried) + loose_height(oracle, limits), age);
    leg->loose |= touch.loose;
    leg->steep |= touch.steep;
    leg->wall |= touch.wall;
    oracle->grounded = touch.grounded;
    oracle->held = touch.held ? oracle->now : oracle->held;
}

static double most_help(const Travel *travel)
{
    double help = 0;
    for (int i = 0; i < HEADINGS; i++)
        help = greater(help, travel->help[i]);
    return help;
}

static double fastest(const Oracle *oracle, const Limits *limits)
{
    return 1.1 * (limits->air_speed + most_help(&oracle->travel));
}

/* Between a row's ends, the body may have come down, touched something and jumped again. */
static void follow_touches(Oracle *oracle, Leg *leg)
{
    const Limits *limits = leg->limits;
    Ascent *ascent = &oracle->ascent;
    double seconds = leg->granted, jump = jump_speed(oracle, limits),
           bounce = greater(leg->from.y - (oracle->sink + GRAVITY * seconds) * seconds,
                            leg->to.y - lesser(jump * seconds, jump_height(oracle, limits))),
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
                   ascent->firm + climb_height(oracle, limits) + LEDGE_SLACK - limits->step) +
                ascent->carried,
            0);
        Place place = {feet, lesser(feet.y, bounce), feet.y + bulge, reach,
                       (ascent->on_ladder ? ascent->rung : reach) + jump * seconds};
        Touch touch = contact_touch(leg->view, &near, place);
        if (touch.ladder && !ascent->on_ladder) {
            ascent->on_ladder = true;
            ascent->rung = reach;
        }
        double left = (1 - share) * run - 2 * limits->speed * RESERVE_SECONDS;
        take_touch(oracle, leg, touch, way.max.y,
                   clamp(left / fastest(oracle, limits), 0, seconds));
        touched |= touch.loose || touch.firm > -INFINITY;
    }
    if (!touched)
        ascent->age += seconds;
    /* Nothing climbs faster than a jump starts, and waiting on a ladder saves nothing up. */
    ascent->rung = lesser(ascent->rung + jump * seconds,
                          greater(ascent->rung, leg->to.y + jump_height(oracle, limits)));
}

static void check_height(Oracle *oracle, const Leg *leg)
{
    const Ascent *ascent = &oracle->ascent;
    double height = leg->to.y - ascent->carried;
    oracle->excess[BOUND_HEIGHT] = height - ascent->firm - climb_height(oracle, leg->limits);
    oracle->excess[BOUND_FLIGHT] = oracle->excess[BOUND_HEIGHT] > 0 || leg->to.y < -ABYSS
                                       ? 0
                                       : height - arc_height(oracle, leg->limits);
}

static bool crosses(const Leg *leg, size_t part, Vec3 from, Vec3 to)
{
    const Station *station = history_at(leg->view->history, part, 0);
    return contact_crosses(&leg->view->scene->parts[part], leg->limits,
                           station_to_local(station, from), station_to_local(station, to));
}

/* One who has just left a vehicle may turn out to have left it at another point of its way. */
static bool has_way_round(const Leg *leg, size_t part, size_t vehicle)
{
    const History *history = leg->view->history;
    size_t late = contact_ticks_late(leg->view, &leg->view->scene->parts[vehicle]);
    for (size_t guessed = 0; guessed <= late; guessed++) {
        Vec3 local = station_to_local(history_at(history, vehicle, guessed), leg->from);
        for (size_t ago = 0; ago <= late; ago++) {
            Vec3 then = station_to_world(history_at(history, vehicle, ago), local);
            if (!crosses(leg, part, leg->from, then) && !crosses(leg, part, then, leg->to))
                return true;
        }
    }
    return false;
}

/* One who gets on or off a vehicle may have done so wherever that has lately been. */
static bool crosses_ashore(const Oracle *oracle, const Leg *leg, size_t part)
{
    const Report *was = &oracle->last, *is = &leg->seen->report;
    const Report *rider = was->parent == is->parent ? NULL : was->parent > 0 ? was : is;
    bool through = crosses(leg, part, leg->from, leg->to);
    if (!rider || rider->parent <= 0)
        return through &&
               !(was->parent == 0 && oracle->vehicle && has_way_round(leg, part, oracle->vehicle));
    size_t vehicle = (size_t)rider->parent,
           late = contact_ticks_late(leg->view, &leg->view->scene->parts[vehicle]);
    for (size_t ago = 0; ago <= late && through; ago++) {
        Vec3 then = station_to_world(history_at(leg->view->history, vehicle, ago), rider->local);
        through =
            rider == was ? crosses(leg, part, then, leg->to) : crosses(leg, part, leg->from, then);
    }
    return through;
}

static bool goes_through(const Oracle *oracle, const Leg *leg, size_t number)
{
    const Part *part = &leg->view->scene->parts[number];
    const Station *station = history_at(leg->view->history, number, 0);
    const Report *report = &leg->seen->report;
    /* An ignored impulse is played out at once, and may arc over a wall. */
    bool is_straight = !leg->seen->tidings.pushed;
    if (part->kind == PART_VEHICLE)
        return report->parent == part_id(leg->view->scene, part) &&
               (contact_is_sealed_in(part, leg->limits, report->local) ||
                (is_straight && oracle->last.parent == report->parent &&
                 contact_crosses(part, leg->limits, oracle->last.local, report->local)));
    if (part->kind == PART_OBJECT)
        return is_straight && station->present && !leg->seen->tidings.displaced &&
               crosses_ashore(oracle, leg, number);
    return !part_moves(part) &&
           (contact_is_sealed_in(part, leg->limits, station_to_local(station, leg->to)) ||
            (is_straight && crosses_ashore(oracle, leg, number)));
}

static void check_walls(Oracle *oracle, const Leg *leg)
{
    const Scene *scene = leg->view->scene;
    double depth = 0;
    bool through = false, has_vehicle = false;
    for (size_t i = 0; i < scene->part_count; i++) {
        const Part *part = &scene->parts[i];
        Vec3 feet = station_to_local(history_at(leg->view->history, i, 0), leg->to);
        through |= goes_through(oracle, leg, i);
        has_vehicle |= part->kind == PART_VEHICLE;
        if (!part_moves(part) && leg->seen->report.parent == 0)
            depth = greater(depth, contact_depth(part, leg->limits, feet));
    }
    oracle->excess[BOUND_WALL] = through ? vec3_distance(leg->from, leg->to) + MARGIN : -1;
    /* A vehicle may bring a body to overlap something, and there it may stay. */
    oracle->excess[BOUND_DEPTH] = (has_vehicle ? 0 : depth) - leg->limits->tolerance - 0.01;
}

/* How far a player can shift by seeing the scene's vehicles early or late. */
static double vehicle_shift(const View *view)
{
    double shift = 0;
    for (const Part *part = view->scene->parts; part < view->scene->parts + view->scene->part_count;
         part++) {
        const Course *course = &part->course;
        double swing =
                   vec2_length(vec2_of(course->swing)) * 2 * M_PI / greater(course->period, 1e-9),
               turn = fabs(course->turn) * M_PI / 180 *
                      vec3_distance(part->bounds.min, part->bounds.max);
        if (part->kind == PART_VEHICLE)
            shift += (vec2_length(vec2_of(course->velocity)) + swing + turn) *
                     (double)contact_ticks_late(view, part) * TICK_MS / 1e3;
    }
    return shift;
}

static void check_speed(Oracle *oracle, const Leg *leg)
{
    const Limits *limits = leg->limits;
    Travel *travel = &oracle->travel;
    Vec2 run = vec2_of(vec3_sub(leg->to, leg->from));
    if (leg->wall && (oracle->push.active || leg->seen->report.parent == 0))
        allow_help(travel, vec2(0, 0), most_help(travel));
    if (leg->steep)
        allow_help(travel, vec2(0, 0),
                   sqrt(2 * GRAVITY * greater(oracle->ascent.highest - leg->to.y, 0)));
    double speed = travel->grounded < FADE_SECONDS ? limits->air_speed : limits->speed,
           slid = leg->loose ? greater(leg->from.y - leg->to.y, 0) : 0,
           own = speed * SPEED_SLACK * leg->granted + slid, worst = 0;
    bool is_own = !leg->seen->tidings.displaced && !leg->seen->tidings.pushed;
    for (int i = 0; i < HEADINGS; i++) {
        double debt = greater(travel->debt[i] + (is_own ? vec2_dot(run, HEADING[i]) : 0) - own, 0),
               help = travel->help[i] * SPEED_SLACK * CLOCK_DRIFT,
               spent = greater(travel->spent[i] - leg->elapsed, 0),
               helped = lesser(debt, help * greater(limits->bank + LATE_SECONDS - spent, 0));
        travel->spent[i] = spent + (helped > 0 ? helped / help : 0);
        travel->debt[i] = debt - helped;
        worst = greater(worst, travel->debt[i]);
    }
    oracle->excess[BOUND_SPEED] =
        worst - limits->air_speed * RESERVE_SECONDS - SPEED_MARGIN - vehicle_shift(leg->view);
}

static void check_descent(Oracle *oracle, const Leg *leg)
{
    Descent *descent = &oracle->descent;
    descent->landed += leg->seen->tidings.landed;
    descent->seconds += leg->granted;
    descent->run += vec2_length(vec2_of(vec3_sub(leg->to, leg->from)));
    descent->peak = greater(descent->peak, leg->to.y);
    if (leg->loose || leg->seen->tidings.pushed || oracle->ascent.carrier)
        *descent = (Descent){.peak = leg->to.y, .from = -INFINITY};
    if (!leg->seen->accepted && leg->to.y < leg->from.y)
        descent->from = -INFINITY;
    double seconds = descent->seconds + TICK_MS / 1e3,
           pulled = leg->limits->fall_factor * GRAVITY * seconds * seconds / 2;
    oracle->excess[BOUND_FALL] =
        descent->from - leg->to.y - 1.25 * 1.25 * pulled - SNAP_DOWN - descent->run;
    double untold = LANDED_SHARE * (descent->peak - leg->to.y - LANDED_SLACK) - descent->landed;
    oracle->excess[BOUND_LANDING] = leg->floor < MAX_PARTS ? untold : -1;
}

/* Standing on a floor ends a flight, and in time whatever helped it along. */
static void settle(Oracle *oracle, const Leg *leg)
{
    const Limits *limits = leg->limits;
    Push *push = &oracle->push;
    Travel *travel = &oracle->travel;
    push->flown |=
        push->active && leg->to.y > oracle->ascent.firm + climb_height(&(Oracle){0}, limits);
    if (leg->floor == MAX_PARTS) {
        travel->grounded = 0;
        return;
    }
    /* An engine that is faster in the air may skim over a hillside. */
    travel->grounded = leg->steep ? 0 : travel->grounded + leg->granted;
    push->stood += oracle->now > push->due ? leg->granted : 0;
    push->active &= !push->flown && push->stood <= FADE_SECONDS + limits->bank;
    if (!push->active && travel->grounded > FADE_SECONDS)
        for (int i = 0; i < HEADINGS; i++)
            travel->help[i] = 0;
    stand(oracle, limits, leg->to.y + limits->tolerance);
    if (part_moves(&leg->view->scene->parts[leg->floor])) {
        oracle->ascent.carrier = leg->floor;
        oracle->ascent.carrier_y = history_at(leg->view->history, leg->floor, 0)->position.y;
    }
}

void oracle_observe(Oracle *oracle, const View *view, const Observation *seen)
{
    const Limits *limits = view->limits;
    Leg leg = {view,
               limits,
               seen,
               oracle->last.feet,
               seen->report.feet,
               .elapsed = seen->now - oracle->now};
    double bank = lesser(oracle->bank + leg.elapsed * CLOCK_DRIFT, limits->bank);
    leg.granted = lesser(seen->dt, bank);
    leg.floor = seen->report.standing ? contact_floor(view, leg.to) : MAX_PARTS;
    oracle->bank = bank - leg.granted;
    oracle->now = seen->now;
    if (seen->tidings.displaced || seen->tidings.pushed) {
        leg.loose = true;
        /* Being moved is no firm floor, unless it lifts the body or sets it down. */
        if (seen->tidings.pushed || seen->report.standing || leg.to.y > leg.from.y)
            oracle->ascent.firm = greater(oracle->ascent.firm, leg.to.y);
        launch(oracle, limits, leg.to.y + jump_height(oracle, limits), 0);
    }
    follow_cars(oracle, &leg);
    if (oracle->ascent.carrier)
        follow_carrier(oracle, &leg);
    size_t carrier = oracle->ascent.carrier;
    follow_touches(oracle, &leg);
    if (oracle->ascent.carrier != carrier)
        follow_carrier(oracle, &leg);
    oracle->ascent.highest = greater(oracle->ascent.highest, leg.to.y);
    check_walls(oracle, &leg);
    check_height(oracle, &leg);
    check_speed(oracle, &leg);
    check_descent(oracle, &leg);
    for (Bound bound = BOUND_HEIGHT; limits->flies && bound < BOUND_COUNT; bound++)
        oracle->excess[bound] = -1;
    settle(oracle, &leg);
    if (seen->accepted && leg.granted > 0)
        oracle->sink = greater((leg.from.y - leg.to.y) / leg.granted + GRAVITY * leg.granted, 0);
    else if (!vec3_equal(leg.from, leg.to))
        oracle->sink = ANY_SINK;
    oracle->vehicle = seen->report.parent > 0 ? (size_t)seen->report.parent : oracle->vehicle;
    oracle->last = seen->report;
}
