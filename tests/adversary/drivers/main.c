/* The command line of the drivers' adversary: docs/testing.md. */
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tests/adversary/drivers/search.h"
#include "world/world.h"

static const char USAGE[] = "usage: driver-adversary [--rows N] [--passes N] [--seed N] [--scene "
                            "NAME] [--observe] [--trace]";

typedef struct {
    size_t rows, passes;
    uint64_t seed;
    const char *scene;
    bool observes, traces;
} Options;

static void trace(const Track *track, Level *level, const Options *options,
                  const DriverScript *script)
{
    DriverGame game;
    driver_game_open(&game, track, level, options->observes);
    for (const Attempt *attempt = script->attempts; attempt < script->attempts + script->count;
         attempt++) {
        driver_game_play(&game, attempt);
        const Pose *pose = &driver_game_vehicle(&game, attempt->driver)->pose;
        printf("  %6.0f ms: driver %d, dt %4.0f, %s; at %.2f %.2f %.2f, lowest %.2f, nose %.2f "
               "%.2f %.2f, up %.2f\n",
               game.race.now_ms, attempt->driver, attempt->dt_ms,
               game.race.accepted ? "stands " : "refused", pose->origin.x, pose->origin.y,
               pose->origin.z, lowest_point(pose), pose->x.x, pose->x.y, pose->x.z, pose->y.y);
    }
    world_free(game.world);
}

/* Prints how near it came to each bound, and gives the number that it broke. */
static int search_track(const Track *track, const Options *options, size_t *rows)
{
    static DriverFind finds[DRIVER_BOUND_COUNT];
    for (int bound = 0; bound < DRIVER_BOUND_COUNT; bound++)
        finds[bound].excess = -INFINITY;
    Level *level = track_bake(track);
    for (size_t pass = 0; pass < options->passes; pass++) {
        DriverGame game;
        driver_game_open(&game, track, level, options->observes);
        driver_search(&game, options->seed + pass, options->rows, finds);
        *rows += game.rows;
        world_free(game.world);
    }
    int cheats = 0;
    printf("%-12s", track->name);
    for (int bound = 0; bound < DRIVER_BOUND_COUNT; bound++)
        if (finds[bound].excess > -INFINITY)
            printf(" %s %+.2f", DRIVER_BOUNDS[bound], finds[bound].excess);
    putchar('\n');
    for (int bound = 0; bound < DRIVER_BOUND_COUNT; bound++) {
        if (finds[bound].excess <= 0)
            continue;
        cheats++;
        printf("%s breaks the bound `%s` in %zu rows\n", track->name, DRIVER_BOUNDS[bound],
               finds[bound].script.count);
        if (options->traces)
            trace(track, level, options, &finds[bound].script);
    }
    level_release(level);
    return cheats;
}

static Options read_options(int count, char **arguments)
{
    static const struct option FLAGS[] = {{"rows", required_argument, NULL, 'r'},
                                          {"passes", required_argument, NULL, 'p'},
                                          {"seed", required_argument, NULL, 'n'},
                                          {"scene", required_argument, NULL, 'c'},
                                          {"observe", no_argument, NULL, 'o'},
                                          {"trace", no_argument, NULL, 'v'},
                                          {0}};
    Options options = {.rows = 10000, .passes = 1, .seed = 1};
    for (int flag; (flag = getopt_long(count, arguments, "", FLAGS, NULL)) != -1;) {
        char *end = "";
        size_t number = strchr("rpn", flag) ? strtoul(optarg, &end, 10) : 1;
        if (flag == '?' || number == 0 || *end)
            errx(2, "\n%s", USAGE);
        options.rows = flag == 'r' ? number : options.rows;
        options.passes = flag == 'p' ? number : options.passes;
        options.seed = flag == 'n' ? number : options.seed;
        options.scene = flag == 'c' ? optarg : options.scene;
        options.observes |= flag == 'o';
        options.traces |= flag == 'v';
    }
    return options;
}

int main(int count, char **arguments)
{
    Options options = read_options(count, arguments);
    int cheats = 0;
    size_t rows = 0;
    for (const Track *track = TRACKS; track->name; track++)
        if (!options.scene || strcmp(options.scene, track->name) == 0)
            cheats += search_track(track, &options, &rows);
    if (rows == 0)
        errx(2, "no scene is named %s", options.scene);
    printf("%d drivers' cheats in %zu rows and %.0f s\n", cheats, rows,
           (double)clock() / CLOCKS_PER_SEC);
    return cheats > 0;
}
