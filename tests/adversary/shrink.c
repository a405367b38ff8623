#include "tests/adversary/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* Shrinking stops after this many steps have been played. */
#define MOST_STEPS_PLAYED ((size_t)100000)

typedef struct {
    Game *game;
    Bound bound;
    double excess;
    Script *best, trial;
    Vec3 places[MAX_STEPS]; /* where each of the best's steps left its player */
    size_t played;
    bool walks;
} Shrinker;

/* Takes the trial, up to its breach, if it has one. */
static bool try_trial(Shrinker *shrinker)
{
    Script *trial = &shrinker->trial;
    Game *game = shrinker->game;
    Vec3 places[MAX_STEPS];
    game_restore(game, &game->start);
    for (size_t i = 0; i < trial->count; i++, shrinker->played++) {
        game_play(game, &trial->steps[i]);
        places[i] = game_feet(game, trial->steps[i].player);
        if (game->state.excess[shrinker->bound] >= shrinker->excess) {
            shrinker->best->count = i + 1;
            memcpy(shrinker->best->steps, trial->steps, (i + 1) * sizeof(Step));
            memcpy(shrinker->places, places, (i + 1) * sizeof(Vec3));
            return true;
        }
    }
    return false;
}

/* Tries one step, or none, in place of `count` from `first`. */
static bool try_replacing(Shrinker *shrinker, size_t first, size_t count, const Step *step)
{
    const Script *best = shrinker->best;
    Script *trial = &shrinker->trial;
    size_t rest = best->count - first - count;
    if (shrinker->played > MOST_STEPS_PLAYED)
        return false;
    memcpy(trial->steps, best->steps, first * sizeof(Step));
    if (step)
        trial->steps[first++] = *step;
    memcpy(trial->steps + first, best->steps + best->count - rest, rest * sizeof(Step));
    trial->count = first + rest;
    return try_trial(shrinker);
}

/* Leaves a stretch out, or only lets its time pass, or goes to its end in one row. */
static bool try_cutting(Shrinker *shrinker, size_t first, size_t count)
{
    const Step *steps = shrinker->best->steps + first;
    Step pause = step_by(vec3(0, 0, 0));
    pause.act = ACT_WAIT;
    pause.after_ms = 0;
    for (size_t i = 0; i < count; i++)
        pause.after_ms += steps[i].after_ms;
    Step leap = step_rounded(step_by(shrinker->places[first + count - 1]));
    leap.at_plan = leap.at_level = true;
    leap.player = steps[count - 1].player;
    leap.after_ms = pause.after_ms;
    leap.dt_ms = clamp(pause.after_ms, USUAL_MS, 1500);
    return try_replacing(shrinker, first, count, NULL) ||
           ((count > 1 || steps->act != ACT_WAIT) &&
            try_replacing(shrinker, first, count, &pause)) ||
           (count > 1 && !shrinker->walks && try_replacing(shrinker, first, count, &leap));
}

static bool cut_stretches(Shrinker *shrinker)
{
    size_t before = shrinker->best->count;
    for (size_t count = before; count > 0; count = count > 4 ? count * 2 / 3 : count - 1)
        for (size_t first = 0; first + count <= shrinker->best->count;)
            if (!try_cutting(shrinker, first, count))
                first += count > 4 ? count / 2 : 1;
    return shrinker->best->count < before;
}

static double to_nearest(double value, double unit)
{
    return round(value / unit) * unit;
}

/* The step with one of its oddities taken away. False past the last. */
static bool make_plainer(Step *step, int way)
{
    Vec3 *to = &step->to;
    int *const zeroed[] = {&step->epoch, &step->lag_ms, &step->parent};
    static const double UNITS[] = {1, 0.1, 0.01};
    if (way < 3)
        *zeroed[way] = 0;
    else if (way == 3)
        step->batch = 1;
    else if (way == 4)
        step->after_ms = USUAL_MS;
    else if (way == 5)
        step->dt_ms = USUAL_MS;
    else if (way == 6 && step->act == ACT_CLAIM && !step->at_plan)
        to->x = to->z = 0;
    else if (way >= 7 && way < 13 && way % 2)
        to->y = to_nearest(to->y, UNITS[(way - 7) / 2]);
    else if (way >= 7 && way < 13)
        *to = vec3(to_nearest(to->x, UNITS[(way - 7) / 2]), to->y,
                   to_nearest(to->z, UNITS[(way - 7) / 2]));
    *step = step_rounded(*step);
    return way < 13;
}

/* Like steps change together, so that a repeated stretch stays one. */
static void plain_steps(Shrinker *shrinker)
{
    const Script *best = shrinker->best;
    Script *trial = &shrinker->trial;
    for (size_t i = 0; i < best->count; i++)
        for (int way = 0; i < best->count && shrinker->played < 2 * MOST_STEPS_PLAYED; way++) {
            Step plainer = best->steps[i];
            if (!make_plainer(&plainer, way))
                break;
            if (step_equal(&plainer, &best->steps[i]))
                continue;
            for (trial->count = 0; trial->count < best->count; trial->count++) {
                const Step *step = &best->steps[trial->count];
                trial->steps[trial->count] = step_equal(step, &best->steps[i]) ? plainer : *step;
            }
            try_trial(shrinker);
        }
}

void shrink(Game *game, Script *script, Bound bound, double excess)
{
    Shrinker *shrinker = resized(NULL, sizeof *shrinker);
    *shrinker = (Shrinker){
        .game = game, .bound = bound, .excess = excess, .best = script, .trial = *script};
    for (size_t i = 0; i < script->count; i++)
        shrinker->walks |= script->steps[i].act == ACT_WALK;
    try_trial(shrinker);
    cut_stretches(shrinker);
    do
        plain_steps(shrinker);
    while (cut_stretches(shrinker));
    free(shrinker);
}
