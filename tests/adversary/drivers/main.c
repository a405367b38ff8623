/* The command line of the drivers' adversary: docs/testing.md. */
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "tests/adversary/drivers/search.h"
#include "world/world.h"

/* Of a breach, what a shorter script must still show. */
#define KEPT_SHARE 0.8

static const char USAGE[] =
    "usage: driver-adversary [--rows N] [--passes N | --seconds S] [--seed N] [--out FOLDER]\n"
    "                        [--scene NAME] [--observe]\n"
    "       driver-adversary [--trace] SCRIPT...\n";

typedef struct {
    size_t rows, passes, seconds;
    uint64_t seed;
    const char *scene, *out;
    bool observes, traces;
} Options;

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void trace_row(const DriverGame *game, const Attempt *attempt)
{
    const Pose *pose = &driver_game_vehicle(game, attempt->driver)->pose;
    printf(
        "%6.0f ms: driver %d, dt %4.0f, %s; at %.2f %.2f %.2f, lowest %.2f, nose %.2f %.2f %.2f, "
        "up %.2f\n",
        game->race.now_ms, attempt->driver, attempt->dt_ms,
        game->race.accepted ? "stands " : "refused", pose->origin.x, pose->origin.y, pose->origin.z,
        lowest_point(pose), pose->x.x, pose->x.y, pose->x.z, pose->y.y);
}

/* Gives the number of bounds that it breaks. */
static int rerun(const char *path, bool traces)
{
    static DriverScript script;
    const Track *track = driver_script_read(&script, path);
    Level *level = track_bake(track);
    DriverGame game;
    driver_game_open(&game, track, level, false);
    double worst[DRIVER_BOUND_COUNT] = {0};
    for (const Attempt *at = script.attempts; at < script.attempts + script.count; at++) {
        driver_game_play(&game, at);
        if (traces)
            trace_row(&game, at);
        for (int bound = 0; bound < DRIVER_BOUND_COUNT; bound++)
            worst[bound] = greater(worst[bound], game.race.watches[at->driver].excess[bound]);
    }
    world_free(game.world);
    level_release(level);
    int cheats = 0;
    for (int bound = 0; bound < DRIVER_BOUND_COUNT; bound++)
        if (worst[bound] > 0) {
            printf("%s breaks the bound `%s` by %.2f\n", path, DRIVER_BOUNDS[bound], worst[bound]);
            cheats++;
        }
    return cheats;
}

static void write_find(const Track *track, Level *level, const Options *options, DriverBound bound,
                       DriverFind *find)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%s-%lu.txt", options->out, track->name, DRIVER_BOUNDS[bound],
             (unsigned long)options->seed);
    if (mkdir(options->out, 0777) != 0 && errno != EEXIST)
        err(2, "%s", options->out);
    driver_script_shrink(&find->script, track, level, options->observes, bound,
                         KEPT_SHARE * find->excess);
    driver_script_write(&find->script, track, path);
    printf("%s: %zu rows\n", path, find->script.count);
}

/* Prints how near it came to each bound, and gives the number that it broke. */
static int search_track(const Track *track, const Options *options, size_t *rows)
{
    static DriverFind finds[DRIVER_BOUND_COUNT];
    for (int bound = 0; bound < DRIVER_BOUND_COUNT; bound++)
        finds[bound].excess = -INFINITY;
    Level *level = track_bake(track);
    DriverGame game;
    driver_game_open(&game, track, level, options->observes);
    driver_search(&game, options->seed, options->rows, finds);
    *rows += game.rows;
    world_free(game.world);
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
        printf("%s breaks the bound `%s`\n", track->name, DRIVER_BOUNDS[bound]);
        if (options->out)
            write_find(track, level, options, bound, &finds[bound]);
    }
    fflush(stdout);
    level_release(level);
    return cheats;
}

static bool is_out_of_time(const Options *options)
{
    return options->seconds > 0 && cpu_seconds() > (double)options->seconds;
}

static int search(Options options)
{
    int cheats = 0;
    size_t rows = 0;
    if (options.scene && !track_named(options.scene))
        errx(2, "no scene is named %s", options.scene);
    for (size_t pass = 0; options.seconds > 0 ? !is_out_of_time(&options) : pass < options.passes;
         pass++, options.seed++)
        for (const Track *track = TRACKS; track->name && !is_out_of_time(&options); track++)
            if (!options.scene || strcmp(options.scene, track->name) == 0)
                cheats += search_track(track, &options, &rows);
    printf("%d drivers' cheats in %zu rows and %.0f s\n", cheats, rows, cpu_seconds());
    return cheats > 0;
}

static Options read_options(int count, char **arguments)
{
    static const struct option FLAGS[] = {{"rows", required_argument, NULL, 'r'},
                                          {"passes", required_argument, NULL, 'p'},
                                          {"seconds", required_argument, NULL, 't'},
                                          {"seed", required_argument, NULL, 'n'},
                                          {"scene", required_argument, NULL, 'c'},
                                          {"out", required_argument, NULL, 'f'},
                                          {"observe", no_argument, NULL, 'o'},
                                          {"trace", no_argument, NULL, 'v'},
                                          {0}};
    Options options = {.rows = 10000, .passes = 1, .seed = 1};
    for (int flag; (flag = getopt_long(count, arguments, "", FLAGS, NULL)) != -1;) {
        char *end = "";
        size_t number = strchr("rptn", flag) ? strtoul(optarg, &end, 10) : 1;
        if (flag == '?' || number == 0 || *end)
            errx(2, "\n%s", USAGE);
        options.rows = flag == 'r' ? number : options.rows;
        options.passes = flag == 'p' ? number : options.passes;
        options.seconds = flag == 't' ? number : options.seconds;
        options.seed = flag == 'n' ? number : options.seed;
        options.scene = flag == 'c' ? optarg : options.scene;
        options.out = flag == 'f' ? optarg : options.out;
        options.observes |= flag == 'o';
        options.traces |= flag == 'v';
    }
    return options;
}

int main(int count, char **arguments)
{
    Options options = read_options(count, arguments);
    if (optind == count)
        return search(options);
    int cheats = 0;
    for (int i = optind; i < count; i++)
        cheats += rerun(arguments[i], options.traces) > 0;
    printf("%d of %d drivers' scripts break a bound.\n", cheats, count - optind);
    return cheats > 0;
}
