/* The bounds of speed, and of an impulse that is enforced. */
#include "tests/adversary/leg.h"

#define SPEED_SLACK 1.01
#define SPEED_MARGIN 0.5
/* By then, a dive has slowed to a swim. */
#define DIVE_SECONDS 3.0
/* Claims must show this share of an enforced push, less that many metres. */
#define ENFORCED_SHARE 0.9
#define ENFORCED_SLACK 0.9

static const Vec2 HEADING[HEADINGS] = {
    {1, 0},  {M_SQRT1_2, M_SQRT1_2},   {0, 1},  {-M_SQRT1_2, M_SQRT1_2},
    {-1, 0}, {-M_SQRT1_2, -M_SQRT1_2}, {0, -1}, {M_SQRT1_2, -M_SQRT1_2},
};

void travel_allow(double help[HEADINGS], Vec2 velocity, double any_way)
{
    for (int i = 0; i < HEADINGS; i++)
        help[i] = greater(help[i], vec2_dot(velocity, HEADING[i]) + any_way);
}

static double most_of(const double help[HEADINGS])
{
    double most = 0;
    for (int i = 0; i < HEADINGS; i++)
        most = greater(most, help[i]);
    return most;
}

/* What platforms give, or else what all the rest does. */
static double help_along(const Travel *travel, int heading, bool of_platforms)
{
    double help = of_platforms ? 0 : travel->help[heading];
    for (const Boost *boost = travel->boosts; boost < travel->boosts + MAX_PARTS; boost++)
        help += (boost->shift > 0) == of_platforms ? boost->help[heading] : 0;
    return help;
}

double travel_most_help(const Travel *travel)
{
    double most = 0;
    for (int i = 0; i < HEADINGS; i++)
        most = greater(most, help_along(travel, i, false) + help_along(travel, i, true));
    return most;
}

/* Any part of each of the impulses that still count. */
static void allow_impulses(Oracle *oracle)
{
    for (int i = 0; i < HEADINGS; i++) {
        double help = greater(vec2_dot(vec2_of(oracle->push.velocity), HEADING[i]), 0);
        for (const Push *push = oracle->earlier; push < oracle->earlier + MAX_EARLIER; push++)
            help += push->active ? greater(vec2_dot(vec2_of(push->velocity), HEADING[i]), 0) : 0;
        oracle->travel.help[i] = greater(oracle->travel.help[i], help);
    }
}

void travel_note_impulse(Oracle *oracle, const View *view, Vec3 velocity)
{
    const Limits *limits = view->limits;
    double speed = vec2_length(vec2_of(velocity));
    allow_impulses(oracle);
    if (view->scene->enforces && speed > 0)
        oracle->travel.knock = (Knock){
            vec2_scale(vec2_of(velocity), 1 / speed),
            .owed = (ENFORCED_SHARE * speed - SPEED_SLACK * limits->air_speed) * ENFORCED_MS / 1e3 -
                    ENFORCED_SLACK - SPEED_MARGIN,
            .due = oracle->now + limits->lag + 2 * limits->bank + ENFORCED_MS / 1e3 + LATE_SECONDS};
}

/* Any velocity that a platform has had of late; and any direction, if that has changed. */
static void allow_platform(Boost *boost, const View *view, size_t part)
{
    Vec2 fastest = {0};
    bool turns = false;
    size_t late = contact_ticks_late(view, &view->scene->parts[part]);
    for (size_t ago = 0; ago <= late; ago++) {
        Vec2 velocity =
            vec2_scale(vec2_of(vec3_sub(history_at(view->history, part, ago)->position,
                                        history_at(view->history, part, ago + 1)->position)),
                       1e3 / TICK_MS);
        double speed = vec2_length(velocity);
        turns |= vec2_dot(velocity, fastest) < 0.99 * speed * vec2_length(fastest);
        fastest = speed > vec2_length(fastest) ? velocity : fastest;
    }
    travel_allow(boost->help, turns ? vec2(0, 0) : fastest,
                 vec2_length(fastest) * (turns ? 1 : 0.05));
    boost->shift = most_of(boost->help) * (double)late * TICK_MS / 1e3;
}

static bool throws_across(const Traits *traits)
{
    bool is_belt = vec3_length(traits->flow) > 0 && !traits->is_volume && !traits->medium;
    return is_belt || vec2_length(vec2_of(traits->launch)) > 0;
}

/* A wall, or a second belt or pad, may turn what it has in any direction. */
static void follow_boosts(Travel *travel, const Leg *leg)
{
    int throws = 0;
    for (size_t i = 0; i < leg->view->scene->part_count; i++)
        throws += throws_across(&leg->view->scene->parts[i].traits) &&
                  ((leg->felt >> i & 1) || most_of(travel->boosts[i].help) > 0);
    for (size_t i = 0; i < leg->view->scene->part_count; i++) {
        const Traits *traits = &leg->view->scene->parts[i].traits;
        Boost *boost = &travel->boosts[i];
        if (leg->felt >> i & 1) {
            boost->landed = false;
            boost->faded = 0;
            travel_allow(boost->help, vec2_of(traits->launch), 0);
            travel_allow(boost->help, vec2_of(traits->flow), 0);
            if (traits->carries)
                allow_platform(boost, leg->view, i);
        }
        if (leg->wall || (throws_across(traits) && throws > 1))
            travel_allow(boost->help, vec2(0, 0), most_of(boost->help));
    }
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

/* What a weaker help took so long over, this one does sooner. */
static double time_spent(const Travel *travel, int heading, double help)
{
    double weaker = travel->spent_at[heading];
    return travel->spent[heading] * (help > weaker ? weaker / help : 1);
}

static void check_speed(Oracle *oracle, const Leg *leg)
{
    const Limits *limits = leg->limits;
    Travel *travel = &oracle->travel;
    Vec2 run = vec2_of(vec3_sub(leg->to, leg->from));
    if (leg->wall && (oracle->push.active || leg->seen->report.parent == 0))
        travel_allow(travel->help, vec2(0, 0), most_of(travel->help));
    if (leg->steep)
        travel_allow(travel->help, vec2(0, 0),
                     sqrt(2 * GRAVITY * greater(oracle->ascent.highest - leg->to.y, 0)));
    double speed = travel->submerged > FADE_SECONDS  ? limits->swim_speed
                   : travel->grounded < FADE_SECONDS ? limits->air_speed
                                                     : limits->speed,
           slid = leg->loose ? greater(leg->from.y - leg->to.y, 0) : 0,
           own = speed * SPEED_SLACK * leg->granted + slid, worst = 0;
    bool is_own = !leg->seen->tidings.displaced && !leg->seen->tidings.pushed;
    for (int i = 0; i < HEADINGS; i++) {
        double carried = help_along(travel, i, true) * SPEED_SLACK * CLOCK_DRIFT * leg->elapsed,
               debt = greater(
                   travel->debt[i] + (is_own ? vec2_dot(run, HEADING[i]) : 0) - own - carried, 0),
               help = help_along(travel, i, false) * SPEED_SLACK * CLOCK_DRIFT,
               spent = greater(time_spent(travel, i, help) - leg->elapsed, 0),
               helped = lesser(debt, help * greater(limits->bank + LATE_SECONDS - spent, 0));
        travel->spent[i] = spent + (helped > 0 ? helped / help : 0);
        travel->spent_at[i] = spent > 0 ? greater(travel->spent_at[i], help) : help;
        travel->debt[i] = debt - helped;
        worst = greater(worst, travel->debt[i]);
    }
    for (size_t i = 0; i < MAX_PARTS; i++)
        worst -= travel->boosts[i].shift;
    oracle->excess[BOUND_SPEED] =
        worst - limits->air_speed * RESERVE_SECONDS - SPEED_MARGIN - vehicle_shift(leg->view);
}

/* Up and down, once it has been under water for long enough. */
static void check_swimming(Oracle *oracle, const Leg *leg)
{
    const Scene *scene = leg->view->scene;
    Travel *travel = &oracle->travel;
    double speed = leg->limits->swim_speed * SPEED_SLACK, climb = leg->to.y - leg->from.y;
    for (size_t i = 0; i < scene->part_count; i++)
        speed += leg->felt >> i & 1 ? fabs(scene->parts[i].traits.flow.y) : 0;
    if (travel->submerged <= FADE_SECONDS || oracle->push.active || oracle->ascent.thrown > 0 ||
        oracle->ascent.carrier || leg->loose)
        travel->risen = travel->sunk = 0;
    else if (leg->seen->dt > 0) {
        travel->risen = greater(travel->risen + climb - speed * leg->granted, 0);
        travel->sunk = travel->submerged > DIVE_SECONDS
                           ? greater(travel->sunk - climb - speed * leg->granted, 0)
                           : 0;
    }
    oracle->excess[BOUND_SPEED] = greater(oracle->excess[BOUND_SPEED],
                                          greater(travel->risen, travel->sunk) -
                                              leg->limits->speed * RESERVE_SECONDS - SPEED_MARGIN);
}

static bool has_wall_ahead(const Leg *leg, const Knock *knock)
{
    double distance = knock->owed - knock->best + ENFORCED_SLACK + SPEED_MARGIN;
    Vec3 end = vec3_add(leg->from, vec2_at(vec2_scale(knock->way, distance), 0));
    NearSides near;
    contact_gather(leg->view, box_between(leg->from, end), &near);
    for (int i = 0; i <= distance / leg->limits->radius; i++) {
        Vec3 feet = vec3_lerp(leg->from, end, i * leg->limits->radius / distance);
        Touch touch =
            contact_touch(leg->view, &near, (Place){feet, feet.y, feet.y, .roof = INFINITY});
        if (touch.wall || touch.steep)
            return true;
    }
    return false;
}

/* Before and after the push it may go where it likes, within one row too. So its best stretch
 * counts. */
static void check_knock(Oracle *oracle, const Leg *leg)
{
    Knock *knock = &oracle->travel.knock;
    knock->stretch += vec2_dot(vec2_of(vec3_sub(leg->to, leg->from)), knock->way);
    knock->best = greater(knock->best, knock->stretch + leg->limits->air_speed * leg->granted);
    knock->stretch = greater(knock->stretch, 0);
    if (knock->best >= knock->owed || leg->wall || leg->steep || leg->braked || leg->felt ||
        oracle->ascent.carrier || has_wall_ahead(leg, knock))
        knock->owed = 0;
    oracle->excess[BOUND_IMPULSE] =
        knock->owed > 0 && oracle->now > knock->due ? knock->owed - knock->best : -1;
}

void travel_check(Oracle *oracle, const Leg *leg)
{
    Travel *travel = &oracle->travel;
    bool is_deep = !leg->limits->flies && contact_is_submerged(leg->view, leg->from) &&
                   contact_is_submerged(leg->view, leg->to);
    travel->submerged = is_deep ? travel->submerged : 0;
    follow_boosts(travel, leg);
    check_speed(oracle, leg);
    check_swimming(oracle, leg);
    check_knock(oracle, leg);
    travel->submerged += is_deep ? leg->granted : 0;
}

/* Whatever helped a flight along fades once that has ended. */
void travel_settle(Oracle *oracle, const Leg *leg)
{
    Travel *travel = &oracle->travel;
    bool stands = leg->floor < MAX_PARTS;
    for (size_t i = 0; i < leg->view->scene->part_count; i++) {
        Boost *boost = &travel->boosts[i];
        boost->faded += boost->landed ? leg->granted : 0;
        bool rests = (stands || travel->submerged > 0) && !(leg->felt >> i & 1);
        /* A jump may skim over an edge on its way up, and a tick tells nothing of that. */
        boost->skimmed = rests ? boost->skimmed + leg->granted : 0;
        bool may_rise = leg->seen->is_row ? leg->to.y > leg->from.y : leg->to.y >= leg->from.y;
        boost->landed |= rests && (!may_rise || boost->skimmed > SKIM_SECONDS);
        if (boost->faded <= FADE_SECONDS)
            continue;
        for (int heading = 0; heading < HEADINGS; heading++)
            travel->debt[heading] = greater(travel->debt[heading] - boost->shift, 0);
        *boost = (Boost){0};
    }
    /* An engine that is faster in the air may skim over a hillside. */
    travel->grounded = stands && !leg->steep ? travel->grounded + leg->granted : 0;
    if (travel->grounded <= FADE_SECONDS ||
        (oracle->push.active && !leg->view->scene->stacks_impulses))
        return;
    for (int i = 0; i < HEADINGS; i++)
        travel->help[i] = 0;
    if (oracle->push.active)
        allow_impulses(oracle);
}
