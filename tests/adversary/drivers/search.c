#include "tests/adversary/drivers/search.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"

/* The first niches hold the state nearest to each bound, and the rest one for each place. */
#define NICHES 256
/* A breach that leaves no doubt, in the bound's own unit. */
#define GROSS 8

typedef struct {
    Race race;
    ArenaCopy world;
} Saved;

typedef struct {
    Saved saved;
    Attempt *attempts;
    size_t count;
    double merit;
} Niche;

typedef struct {
    DriverGame *game;
    Random dice;
    DriverFind *finds;
    DriverScript script;
    Saved scratch;
    Niche niches[NICHES];
} Search;

/* How a stretch of rows is driven. */
typedef struct {
    int driver;
    double dt_ms, after_ms;
    double keep;    /* the share of its velocity that it carries on with */
    Vec3 push;      /* what it adds to that in each row, in metres */
    Quat turn;      /* likewise */
    bool sways;     /* every second push is the other way */
    bool is_greedy; /* it sends the most of the push and the turn that stands */
} Tactic;

static void save(const DriverGame *game, Saved *saved)
{
    saved->race = game->race;
    arena_save(&saved->world);
}

static void restore(DriverGame *game, const Saved *saved)
{
    game->race = saved->race;
    arena_restore(&saved->world);
}

static void keep(Search *search, Niche *niche, double merit)
{
    if (niche->attempts && merit <= niche->merit)
        return;
    size_t size = search->script.count * sizeof(Attempt);
    save(search->game, &niche->saved);
    niche->attempts = memcpy(resized(niche->attempts, size + 1), search->script.attempts, size);
    niche->count = search->script.count;
    niche->merit = merit;
}

static void archive(Search *search, int driver)
{
    const Race *race = &search->game->race;
    const Watch *watch = &race->watches[driver];
    for (int bound = 0; bound < DRIVER_BOUND_COUNT; bound++)
        if (watch->excess[bound] > -INFINITY && watch->excess[bound] < GROSS)
            keep(search, &search->niches[bound], watch->excess[bound]);
    Vec3 at = watch->pose.origin;
    Random place = {(uint64_t)(int64_t)(floor(clamp(at.x, -30, 90) / 2) * 1009 +
                                        floor(2 * lowest_point(&watch->pose)) * 31 +
                                        floor(vec3_length(race->velocities[driver]) / 6) * 5 +
                                        floor(2 * watch->pose.y.y))};
    keep(search,
         &search->niches[DRIVER_BOUND_COUNT + random_below(&place, NICHES - DRIVER_BOUND_COUNT)],
         random_between(&search->dice, 0, 200) - (double)search->script.count);
}

static void play(Search *search, Attempt attempt)
{
    if (search->script.count == MAX_ATTEMPTS)
        return;
    search->script.attempts[search->script.count++] = attempt;
    driver_game_play(search->game, &attempt);
    const double *excess = search->game->race.watches[attempt.driver].excess;
    for (int bound = 0; bound < DRIVER_BOUND_COUNT; bound++) {
        DriverFind *find = &search->finds[bound];
        if (excess[bound] > find->excess && find->excess < GROSS) {
            find->excess = excess[bound];
            if (find->excess > 0)
                find->script = search->script;
        }
    }
}

static Attempt attempt_for(const Search *search, const Tactic *tactic, double share, int row)
{
    const Frame *vehicle = driver_game_vehicle(search->game, tactic->driver);
    Vec3 coast = vec3_scale(search->game->race.velocities[tactic->driver],
                            tactic->keep * tactic->dt_ms / 1000);
    Quat rotation = quat_after(quat_blend(QUAT_IDENTITY, tactic->turn, share), vehicle->rotation);
    Vec3 push = vec3_scale(tactic->push, tactic->sways && row % 2 ? -share : share);
    return attempt_rounded((Attempt){tactic->driver, tactic->after_ms, tactic->dt_ms,
                                     vec3_add(coast, push), rotation});
}

static double most_that_stands(Search *search, const Tactic *tactic, int row)
{
    DriverGame *game = search->game;
    save(game, &search->scratch);
    double stands = 0, fails = 2;
    for (int i = 0; i < 5 && stands < 1; i++) {
        double share = (stands + fails) / 2;
        Attempt attempt = attempt_for(search, tactic, share, row);
        driver_game_play(game, &attempt);
        *(game->race.accepted ? &stands : &fails) = share;
        restore(game, &search->scratch);
    }
    return stands;
}

#define PICK(dice, ...)                                                                            \
    ((const double[]){                                                                             \
        __VA_ARGS__}[random_below(dice, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))])

static Tactic any_tactic(Search *search)
{
    Random *dice = &search->dice;
    Tactic tactic = {.driver =
                         (int)random_below(dice, (uint64_t)track_drivers(search->game->track)),
                     .dt_ms = PICK(dice, 0, 2, 16, 50, 50, 50, 100, 200, 500, 1500),
                     .keep = PICK(dice, 0, 1, 1, 1, -1),
                     .sways = random_below(dice, 5) == 0,
                     .is_greedy = random_below(dice, 3) > 0};
    tactic.after_ms = PICK(dice, tactic.dt_ms, tactic.dt_ms, tactic.dt_ms, 0, 50);
    double size = PICK(dice, 0.05, 0.3, 1, 1, 5) * (1 + tactic.dt_ms / 100);
    tactic.push = vec3_scale(vec3(PICK(dice, 1, 1, 1, 0, 0, -1, 0.3),
                                  PICK(dice, 0, 0, 1, 1, -1, 0.3, 3), PICK(dice, 0, 0, 0, 1, -1)),
                             size);
    double angle = PICK(dice, 0, 0, 0, 0.03, -0.03, 0.2, -0.2, 1);
    uint64_t axis = random_below(dice, 3);
    tactic.turn = quat_normalized(
        (Quat){axis == 0 ? angle : 0, axis == 1 ? angle : 0, axis == 2 ? angle : 0, 1});
    return tactic;
}

static void make_a_move(Search *search)
{
    Tactic tactic = any_tactic(search);
    if (random_below(&search->dice, 25) == 0)
        play(search, (Attempt){tactic.driver,
                               (double)random_below(&search->dice, 2000),
                               -1,
                               {0, 0, 0},
                               QUAT_IDENTITY});
    for (int row = (int)PICK(&search->dice, 1, 1, 2, 4, 10, 30); row > 0; row--)
        play(search,
             attempt_for(search, &tactic,
                         tactic.is_greedy ? most_that_stands(search, &tactic, row) : 1, row));
    archive(search, tactic.driver);
}

void driver_search(DriverGame *game, uint64_t seed, size_t rows,
                   DriverFind finds[DRIVER_BOUND_COUNT])
{
    Search *search = memset(resized(NULL, sizeof *search), 0, sizeof *search);
    search->game = game;
    search->dice.state = seed;
    search->finds = finds;
    keep(search, &search->niches[NICHES - 1], INFINITY);
    while (game->rows < rows) {
        const Niche *niche = &search->niches[random_below(
            &search->dice, random_below(&search->dice, 2) ? DRIVER_BOUND_COUNT : NICHES)];
        if (!niche->attempts || niche->count == MAX_ATTEMPTS)
            continue;
        restore(game, &niche->saved);
        memcpy(search->script.attempts, niche->attempts, niche->count * sizeof(Attempt));
        search->script.count = niche->count;
        for (uint64_t moves = 1 + random_below(&search->dice, 4); moves > 0; moves--)
            make_a_move(search);
    }
    for (int i = 0; i < NICHES; i++) {
        free(search->niches[i].attempts);
        free(search->niches[i].saved.world.bytes);
    }
    free(search->scratch.world.bytes);
    free(search);
}
