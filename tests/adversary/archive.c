#include "tests/adversary/archive.h"

#include <stdlib.h>
#include <string.h>

/* What each visit and each step takes off a cell's value, which is in metres or seconds. */
#define VISIT_COST 0.01
#define STEP_COST 0.0005
/* Footing's hidden state differs between two states of a cell, so now and then one as good wins. */
#define RENEWAL_ODDS 200

static double measure_player(const Oracle *oracle, int measure)
{
    const Descent *descent = &oracle->descent;
    switch (measure) {
    case BOUND_LANDING:
        return descent->peak - oracle->last.feet.y - descent->landed;
    case MEASURE_ALTITUDE:
        return oracle->last.feet.y;
    case MEASURE_ALOFT:
        return oracle->now - oracle->ascent.began;
    default:
        return measure < BOUND_COUNT ? greater(oracle->excess[measure], -100) : 0;
    }
}

double archive_measure(const Game *game, int measure)
{
    double sum = 0;
    for (size_t i = 0; i < game->scene->player_count; i++)
        sum += measure_player(&game->state.oracles[i], measure);
    return sum;
}

static uint64_t mixed(uint64_t key, double value, double size)
{
    return random_bits(&(Random){key + (uint64_t)(int64_t)floor(value / size)});
}

/* Cells grow with their distance from the scene's middle, which sails with its vehicle. */
static uint64_t place_key(const Game *game, double size)
{
    Vec3 middle = {0};
    for (size_t i = 0; i < game->scene->part_count; i++)
        if (game->scene->parts[i].kind == PART_VEHICLE ||
            vec3_length(game->scene->parts[i].course.velocity) > 0)
            middle = history_at(&game->state.history, i, 0)->position;
    uint64_t key = 0;
    for (size_t i = 0; i < game->scene->player_count; i++) {
        const Report *last = &game->state.oracles[i].last;
        Vec3 at = vec3_sub(last->feet, middle);
        double away = vec2_length(vec2_of(at)), across = away > 8 ? size * away : size;
        key = mixed(mixed(mixed(key, at.x, across), at.z, across), at.y + 0.1, across / 2);
        key = mixed(key, 2 * (last->parent != 0) + last->standing, 1);
    }
    return key;
}

static uint64_t timing_key(const Game *game, uint64_t key)
{
    for (size_t i = 0; i < game->scene->part_count; i++) {
        const Station *at = history_at(&game->state.history, i, 0);
        if (game->scene->parts[i].kind != PART_BODY)
            key = mixed(key, at->present ? at->position.y : -1, 1);
    }
    return key;
}

static double worth(double value, size_t steps, size_t visits)
{
    return value - STEP_COST * (double)steps - VISIT_COST * (double)visits;
}

static void keep(Shelf *shelf, uint64_t key, double value, const Game *game, const Script *script)
{
    Cell **slot = &shelf->cells[key % SHELF_CELLS];
    if (!*slot) {
        *slot = memset(resized(NULL, sizeof(Cell)), 0, sizeof(Cell));
        shelf->filled[shelf->count++] = (uint16_t)(key % SHELF_CELLS);
    }
    Cell *cell = *slot;
    cell->visits = cell->key == key ? cell->visits / 2 : 0;
    cell->key = key;
    cell->value = value;
    cell->count = script->count;
    cell->steps = memcpy(resized(cell->steps, script->count * sizeof(Step)), script->steps,
                         script->count * sizeof(Step));
    game_save(game, &cell->checkpoint);
}

void archive_offer(Archive *archive, const Game *game, const Script *script, Random *dice)
{
    uint64_t region = place_key(game, 3);
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        if (archive->ignored & 1U << measure)
            continue;
        double value = archive_measure(game, measure);
        uint64_t key = measure == MEASURE_PLACE    ? place_key(game, 1)
                       : measure == MEASURE_TIMING ? timing_key(game, region)
                                                   : mixed(region, value, 0.25);
        Shelf *shelf = &archive->shelves[measure];
        const Cell *cell = shelf->cells[key % SHELF_CELLS];
        bool is_same = cell && cell->key == key;
        if (!cell ||
            worth(value, script->count, 0) >
                worth(cell->value, cell->count, is_same ? 0 : cell->visits) + VISIT_COST ||
            (is_same && script->count < cell->count + 50 && random_below(dice, RENEWAL_ODDS) == 0))
            keep(shelf, key, value, game, script);
    }
}

static Cell *any_cell(const Shelf *shelf, Random *dice)
{
    return shelf->cells[shelf->filled[random_below(dice, shelf->count)]];
}

Cell *archive_choose(Archive *archive, Random *dice)
{
    int measure;
    do
        measure = (int)random_below(dice, MEASURE_COUNT);
    while (archive->ignored & 1U << measure);
    const Shelf *shelf = &archive->shelves[measure];
    Cell *best = any_cell(shelf, dice);
    for (uint64_t rivals = 1U << random_below(dice, 8); rivals > 1; rivals--) {
        Cell *cell = any_cell(shelf, dice);
        if (worth(cell->value, cell->count, cell->visits) >
            worth(best->value, best->count, best->visits))
            best = cell;
    }
    best->visits++;
    return best;
}

void archive_free(Archive *archive)
{
    for (Shelf *shelf = archive->shelves; shelf < archive->shelves + MEASURE_COUNT; shelf++)
        for (size_t i = 0; i < shelf->count; i++) {
            Cell *cell = shelf->cells[shelf->filled[i]];
            free(cell->steps);
            free(cell->checkpoint.world.bytes);
            free(cell);
        }
}
