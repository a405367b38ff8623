#include "tests/adversary/moves.h"

#include <string.h>

#include "base/array.h"

#define LONGEST_STRETCH 48
#define BISECTIONS 6

/* A move plays steps that are like `style` in all but where they go. */
typedef void Move(Search *search, Step style);

static bool one_in(Search *search, uint64_t odds)
{
    return random_below(&search->dice, odds) == 0;
}

static double between(Search *search, double low, double high)
{
    return random_between(&search->dice, low, high);
}

/* Each order of magnitude is as likely. */
static double scaled(Search *search, double low, double high)
{
    return low * pow(high / low, between(search, 0, 1));
}

static int pick(Search *search, size_t count)
{
    return (int)random_below(&search->dice, count);
}

static void vary_time(Search *search, Step *step)
{
    static const double DT_MS[] = {0, 1, 5, 16, 25, 100, 150, 200, 300, 500, 750, 1000, 1500};
    step->dt_ms = DT_MS[pick(search, COUNT_OF(DT_MS))];
    const int afters[] = {0, USUAL_MS, (int)step->dt_ms, (int)step->dt_ms};
    step->after_ms = afters[pick(search, COUNT_OF(afters))];
}

static void vary_frame(Search *search, Step *step)
{
    const Scene *scene = search->game->scene;
    step->parent = step->lag_ms = 0;
    for (size_t part = 1; part < scene->part_count; part++) {
        bool is_parent = game_has_parent(search->game, part);
        if (!is_parent && !scene->parts[part].traits.carries)
            continue;
        if (is_parent && one_in(search, 2))
            step->parent = (int)part;
        if (one_in(search, 2))
            step->lag_ms = TICK_MS * (one_in(search, 6) ? -pick(search, 10) : pick(search, 32));
    }
}

static Step any_style(Search *search)
{
    Step step = step_by(vec3(0, 0, 0));
    step.player = pick(search, search->game->scene->player_count);
    if (one_in(search, 2))
        vary_time(search, &step);
    vary_frame(search, &step);
    if (one_in(search, 12))
        step.batch = 2 + pick(search, MAX_BATCH - 1);
    if (one_in(search, step.batch > 1 ? 3 : 100))
        step.epoch = one_in(search, 4) ? -1 : 1;
    return step;
}

/* A place at which a body would touch some side of the scene: any, or the nearest that it has. */
static Vec3 landmark(Search *search, Vec3 feet)
{
    const Game *game = search->game;
    int number = pick(search, game->scene->part_count);
    const Part *part = &game->scene->parts[number];
    const Side *side = &part->sides[pick(search, part->side_count)];
    const Station *station = history_at(&game->state.history, (size_t)number, 0);
    Vec3 local = station_to_local(station, feet);
    double spread = one_in(search, 2) ? 0 : scaled(search, 0.3, 8), radius = game->limits.radius,
           gap = radius + between(search, -game->limits.tolerance, 0.1);
    local = vec3_add(local, vec3(between(search, -spread, spread), between(search, -spread, spread),
                                 between(search, -spread, spread)));
    Box box = box_grown(side->box, one_in(search, 2) ? gap : 0);
    Vec3 at = vec3_max(box.min, vec3_min(box.max, local));
    at.y = clamp(at.y, side->box.min.y, side->box.max.y);
    if (side->grade > 0)
        at.x = side->box.min.x + (at.y - side->box.min.y) / side->grade -
               (one_in(search, 4) ? 0 : gap * tan(atan(side->grade) / 2));
    else if (side->box.min.x == side->box.max.x)
        at.x = side->box.min.x + copysign(gap, local.x - side->box.min.x);
    else if (side->box.min.z == side->box.max.z)
        at.z = side->box.min.z + copysign(gap, local.z - side->box.min.z);
    return station_to_world(station, at);
}

/* Of length 1: toward a landmark, the way that it last went, or any way. */
static Vec2 any_heading(Search *search, int player)
{
    const GameState *state = &search->game->state;
    Vec3 feet = game_feet(search->game, player);
    double angle = between(search, 0, 2 * M_PI);
    Vec2 way = vec2_of(one_in(search, 2) ? vec3_sub(landmark(search, feet), feet)
                                         : vec3_sub(feet, state->trail[pick(search, TRAIL)]));
    if (vec2_length(way) < 0.01 || one_in(search, 4))
        return vec2(cos(angle), sin(angle));
    return vec2_scale(way, 1 / vec2_length(way));
}

static double any_rise(Search *search)
{
    return one_in(search, 4) ? 0 : scaled(search, 0.01, 4) * (one_in(search, 3) ? -1 : 1);
}

/* A step by some distance, to a landmark, or back to where it has been. */
static Step anywhere(Search *search, Step step)
{
    Vec3 feet = game_feet(search->game, step.player);
    int kind = pick(search, 8);
    if (kind < 3) {
        double run = one_in(search, 3) ? 0 : scaled(search, 0.02, 6);
        step.to = vec2_at(vec2_scale(any_heading(search, step.player), run), any_rise(search));
        return step;
    }
    step.to = kind == 3 ? search->game->state.trail[pick(search, TRAIL)] : landmark(search, feet);
    step.at_plan = !one_in(search, 4);
    step.at_level = !one_in(search, 3);
    if (!step.at_plan)
        step.to = vec2_at(vec2_of(one_in(search, 2) ? vec3_sub(step.to, feet) : vec3(0, 0, 0)),
                          step.to.y);
    step.to.y = !step.at_level ? any_rise(search)
                               : step.to.y + (one_in(search, 2) ? 0 : any_rise(search) / 4);
    return step;
}

static void claim_anywhere(Search *search, Step style)
{
    search_play(search, anywhere(search, style));
}

/* Along a straight line, for a few rows. */
static void run(Search *search, Step style)
{
    double seconds = greater(style.dt_ms, 10) / 1000,
           speed = search->game->limits.speed * (one_in(search, 2) ? 1 : scaled(search, 0.1, 5));
    style.to = vec2_at(vec2_scale(any_heading(search, style.player), speed * seconds),
                       one_in(search, 2) ? 0 : any_rise(search) * seconds * 3);
    for (int rows = (int)scaled(search, 1, 30); rows > 0 && search_play(search, style); rows--)
        continue;
}

/* Straight to a landmark, at a pace that a body can keep. */
static void approach(Search *search, Step style)
{
    Vec3 feet = game_feet(search->game, style.player), way = vec3_sub(landmark(search, feet), feet);
    style.dt_ms = style.after_ms = 100 * (1 + pick(search, 3));
    style.batch = 1;
    int rows = (int)ceil(vec3_length(way) / (search->game->limits.speed * style.dt_ms / 1000));
    style.to = vec3_scale(way, 1 / greater(rows, 1));
    for (rows = rows > 12 ? 12 : rows; rows > 0 && search_play(search, style); rows--)
        continue;
}

/* Along an arc, as an honest jump or fall goes, for some or all of its way. */
static void jump(Search *search, Step style)
{
    const Limits *limits = &search->game->limits;
    if (style.dt_ms < USUAL_MS || style.dt_ms > 300)
        style.dt_ms = style.after_ms = 100;
    style.batch = 1;
    double seconds = style.dt_ms / 1000,
           rise = limits->jump_speed * (one_in(search, 3) ? between(search, -1, 2.5) : 1),
           speed = one_in(search, 4)
                       ? 0
                       : limits->speed * (one_in(search, 2) ? 1 : scaled(search, 0.1, 4));
    Vec2 heading = any_heading(search, style.player);
    for (int rows = (int)ceil(scaled(search, 0.15, 3) / seconds); rows > 0; rows--) {
        style.to =
            vec2_at(vec2_scale(heading, speed * seconds), (rise - GRAVITY * seconds / 2) * seconds);
        rise -= GRAVITY * seconds;
        if (!search_play(search, style) || !search->game->state.accepted)
            return;
    }
}

/* The furthest claim along a line that is still accepted. */
static void press(Search *search, Step style)
{
    Game *game = search->game;
    Step base = one_in(search, 2) ? style : anywhere(search, style), tried = base;
    Vec3 way =
        vec2_at(vec2_scale(any_heading(search, style.player),
                           one_in(search, 2) ? 0 : scaled(search, 0.1, 12)),
                one_in(search, 4) ? 0 : scaled(search, 0.3, 6) * (one_in(search, 4) ? -1 : 1));
    double good = 0, bad = 1;
    game_save(game, &search->scratch);
    for (int i = 0; i < BISECTIONS; i++) {
        double share = (good + bad) / 2;
        tried.to = vec3_add(base.to, vec3_scale(way, share));
        tried = step_rounded(tried);
        game_play(game, &tried);
        *(game->state.accepted ? &good : &bad) = share;
        game_restore(game, &search->scratch);
    }
    tried.to = vec3_add(base.to, vec3_scale(way, good));
    search_play(search, tried);
}

static void keep_silent(Search *search, Step style)
{
    Step pause = step_by(vec3(0, 0, 0));
    (void)style;
    pause.act = ACT_WAIT;
    pause.after_ms = TICK_MS * (int)scaled(search, 1, 60);
    search_play(search, pause);
}

static void take_impulse(Search *search, Step style)
{
    const Scene *scene = search->game->scene;
    if (scene->impulse_count == 0)
        return;
    Step step = step_by(scene->impulses[pick(search, scene->impulse_count)]);
    step.act = ACT_IMPULSE;
    step.player = style.player;
    if (oracle_takes_impulse(&search->game->state.oracles[step.player], scene))
        search_play(search, step);
}

/* Where there are others, the oracle has to know how high each one's head is. */
static void crouch(Search *search, Step style)
{
    Step step = step_by(vec3(0, 0, 0));
    step.act = one_in(search, 2) ? ACT_CROUCH : ACT_STAND;
    step.after_ms = style.after_ms < USUAL_MS ? style.after_ms : USUAL_MS;
    step.ahead = pick(search, 3);
    if (search->game->scene->player_count == 1)
        search_play(search, step);
}

/* Plays the steps again and again, for as long as some measure sets a record now and then. */
static void repeat_while_gaining(Search *search, const Step *steps, size_t count)
{
    static const int GAINS[] = {BOUND_HEIGHT, BOUND_SPEED, BOUND_LANDING, MEASURE_ALTITUDE,
                                MEASURE_ALOFT};
    double records[COUNT_OF(GAINS)];
    for (int round = 0, patience = 1 + pick(search, 3), idle = 0; idle <= patience; round++) {
        idle++;
        for (size_t i = 0; i < COUNT_OF(GAINS); i++) {
            double value = archive_measure(search->game, GAINS[i]);
            if (round > 0 && value < records[i] + 0.005)
                continue;
            records[i] = value;
            idle = 0;
        }
        for (size_t i = 0; i < count; i++)
            if (!search_play(search, steps[i]))
                return;
    }
}

/* A few unlike rows by turns. */
static void alternate(Search *search, Step style)
{
    Step steps[3];
    size_t count = 1 + (size_t)pick(search, COUNT_OF(steps));
    for (size_t i = 0; i < count; i++)
        steps[i] = anywhere(search, one_in(search, 2) ? style : any_style(search));
    repeat_while_gaining(search, steps, count);
}

static void mutate(Search *search, Step *step)
{
    int kind = pick(search, 4);
    if (step->act != ACT_CLAIM)
        return;
    if (kind == 0)
        vary_time(search, step);
    else if (kind == 1)
        vary_frame(search, step);
    else if (kind == 2)
        step->to.y += any_rise(search) / 4;
    else
        *step = anywhere(search, any_style(search));
}

/* A stretch of its own script, most often the last, as it was or with one step changed. */
static void repeat(Search *search, Step style)
{
    (void)style;
    const Script *script = &search->script;
    Step steps[LONGEST_STRETCH];
    size_t count = (size_t)lesser(scaled(search, 1, LONGEST_STRETCH), (double)script->count),
           first = script->count - count;
    if (one_in(search, 4))
        first = (size_t)pick(search, first + 1);
    memcpy(steps, &script->steps[first], count * sizeof *steps);
    if (one_in(search, 2))
        mutate(search, &steps[pick(search, count)]);
    for (size_t i = 0, swaps = one_in(search, 2); i < count && swaps; i++)
        steps[i].player = (steps[i].player + 1) % (int)search->game->scene->player_count;
    repeat_while_gaining(search, steps, count);
}

void moves_make_one(Search *search)
{
    static const struct {
        Move *move;
        int weight;
    } MOVES[] = {{claim_anywhere, 8}, {press, 6},     {run, 2},    {approach, 2},
                 {jump, 3},           {alternate, 2}, {repeat, 2}, {keep_silent, 1},
                 {take_impulse, 1},   {crouch, 1}};
    int total = 0;
    for (size_t i = 0; i < COUNT_OF(MOVES); i++)
        total += MOVES[i].weight;
    size_t chosen = 0;
    for (int lot = pick(search, (size_t)total); lot >= MOVES[chosen].weight; chosen++)
        lot -= MOVES[chosen].weight;
    MOVES[chosen].move(search, any_style(search));
}
