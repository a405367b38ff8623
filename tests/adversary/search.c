#include "tests/adversary/search.h"

#include <stdlib.h>
#include <string.h>

#include "tests/adversary/moves.h"

#define LONGEST_GAME_MS 120000
#define MOST_MOVES 6
/* A longer walk may bend, and the oracle takes each row for a straight line. */
#define LONGEST_WALK_MS 100

static void note_breaches(Search *search)
{
    for (Bound bound = 0; bound < BOUND_COUNT; bound++) {
        Find *find = &search->finds[bound];
        double excess = lesser(search->game->state.excess[bound], BOUNDS[bound].gross);
        if (excess > find->excess)
            *find = (Find){excess, search->game->rows, search->script};
        search->ended |= excess == BOUNDS[bound].gross;
        if (find->excess == BOUNDS[bound].gross)
            search->archive.ignored |= 1U << bound;
    }
}

/* The walk that heads for a claim's place. */
static Step as_walk(const Game *game, Step step)
{
    Vec3 way = vec3_sub(step.to, game_feet(game, step.player));
    way = vec2_at(vec2_of(step.at_plan ? way : step.to), step.at_level ? way.y : step.to.y);
    step.act = ACT_WALK;
    step.dt_ms = lesser(step.dt_ms, LONGEST_WALK_MS);
    step.to = vec3_scale(way, 1000 / greater(step.dt_ms, 1));
    step.at_plan = step.at_level = false;
    step.lag_ms = 0;
    return step;
}

bool search_play(Search *search, Step step)
{
    Game *game = search->game;
    Script *script = &search->script;
    search->ended |= script->count == MAX_STEPS || game->state.now_ms > LONGEST_GAME_MS;
    if (search->ended)
        return false;
    script->steps[script->count] =
        step_rounded(search->walks && step.act == ACT_CLAIM ? as_walk(game, step) : step);
    game_play(game, &script->steps[script->count++]);
    note_breaches(search);
    if (!search->ended)
        archive_offer(&search->archive, game, script, &search->dice);
    return !search->ended;
}

static void go_on_from(Search *search, const Cell *cell)
{
    game_restore(search->game, &cell->checkpoint);
    memcpy(search->script.steps, cell->steps, cell->count * sizeof(Step));
    search->script.count = cell->count;
    search->ended = false;
    for (uint64_t moves = 1 + random_below(&search->dice, MOST_MOVES); moves > 0; moves--)
        if (!search->ended)
            moves_make_one(search);
}

void search_run(Game *game, uint64_t seed, size_t rows, bool walks, Find finds[BOUND_COUNT])
{
    Search *search = memset(resized(NULL, sizeof *search), 0, sizeof *search);
    search->game = game;
    search->dice.state = seed;
    search->finds = finds;
    search->walks = walks;
    /* A wall is crossed or not, so nothing is nearer to that than being anywhere. */
    search->archive.ignored = 1U << BOUND_WALL;
    game_restore(game, &game->start);
    Step pause = step_by(vec3(0, 0, 0));
    pause.act = ACT_WAIT;
    if (search_play(search, pause))
        while (game->rows < rows)
            go_on_from(search, archive_choose(&search->archive, &search->dice));
    archive_free(&search->archive);
    free(search->scratch.world.bytes);
    free(search);
}
