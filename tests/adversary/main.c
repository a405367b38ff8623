/* The adversary's command line: docs/testing.md. */
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/array.h"
#include "tests/adversary/search.h"
#include "tests/adversary/shrink.h"

#define MAX_SCENES 64
#define MAX_VARIANTS 32
/* So that like scenes, which are neighbours, get unlike variants in one pass. */
#define VARIANT_STRIDE 7
/* Of a breach, what a shorter script must still show. */
#define KEPT_SHARE 0.8

static const char USAGE[] =
    "usage: adversary [--rows N] [--passes N | --seconds S] [--seed N] [--out FOLDER]\n"
    "                 [--scene NAME[,...]] [--set KEY=VALUE[,...]] [--walk]\n"
    "       adversary [--trace] SCRIPT...\n";

typedef struct {
    size_t rows, passes; /* a pass searches each scene once, with that many rows */
    double seconds;
    uint64_t seed;
    const char *scenes, *settings, *out;
    bool walks, trace;
} Options;

/* What kind of game it is. */
typedef struct {
    char settings[128];
    bool walks;
} Variant;

typedef struct {
    Options options;
    Variant variants[MAX_VARIANTS];
    size_t variant_count;
    FootingLevel *levels[MAX_SCENES];
    double worst[MAX_SCENES][BOUND_COUNT];
    const Variant *variant;
    uint64_t seed;
    size_t rows, finds;
} Campaign;

static Scene scene;
static Script script;
static Game game;

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void report_find(const Campaign *campaign, Bound bound, Find *find)
{
    Script *found = &find->script;
    snprintf(found->scene, sizeof found->scene, "%s", scene.name);
    snprintf(found->settings, sizeof found->settings, "%s", campaign->variant->settings);
    shrink(&game, found, bound, find->excess * KEPT_SHARE);
    const char *folder = campaign->options.out;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%s.txt", folder, scene.name, BOUNDS[bound].name);
    FILE *file = mkdir(folder, 0777) == 0 || errno == EEXIST ? fopen(path, "w") : NULL;
    if (!file)
        err(2, "%s", path);
    script_write(found, file);
    fclose(file);
    printf("%s: by %.2f m in %zu steps, after %zu rows of --seed %" PRIu64 " --set '%s'%s\n", path,
           find->excess, found->count, find->rows, campaign->seed, campaign->variant->settings,
           campaign->variant->walks ? " --walk" : "");
    fflush(stdout);
}

/* Each bound of a scene has one script, which only a clearly worse breach replaces. */
static void search_scene(Campaign *campaign, size_t number)
{
    static Find finds[BOUND_COUNT];
    double *worst = campaign->worst[number];
    campaign->variant =
        &campaign->variants[(campaign->seed + VARIANT_STRIDE * number) % campaign->variant_count];
    if (!campaign->levels[number])
        campaign->levels[number] = subject_bake(&scene);
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        finds[bound] = (Find){.excess = lesser(2 * worst[bound], BOUNDS[bound].gross)};
    game_open(&game, &scene, campaign->levels[number], campaign->variant->settings);
    search_run(&game, campaign->seed, campaign->options.rows, campaign->variant->walks, finds);
    campaign->rows += game.rows;
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        if (finds[bound].script.count > 0) {
            campaign->finds += worst[bound] == 0;
            worst[bound] = finds[bound].excess;
            report_find(campaign, bound, &finds[bound]);
        }
    game_close(&game);
}

static bool is_listed(const char *list, const char *name)
{
    char all[512], one[64];
    snprintf(all, sizeof all, ",%s,", list);
    snprintf(one, sizeof one, ",%s,", name);
    return strstr(all, one);
}

static bool is_out_of_time(const Options *options)
{
    return options->seconds > 0 && cpu_seconds() > options->seconds;
}

static void search_scenes(Campaign *campaign)
{
    const Options *options = &campaign->options;
    for (size_t i = 0; i < MAX_SCENES && scene_build(i, &scene) && !is_out_of_time(options); i++)
        if (!options->scenes || is_listed(options->scenes, scene.name))
            search_scene(campaign, i);
}

static Variant *add_variant(Campaign *campaign, const char *engine, const char *settings)
{
    Variant *variant = &campaign->variants[campaign->variant_count++];
    snprintf(variant->settings, sizeof variant->settings, "%s%s%s%s", *engine ? "engine=" : "",
             engine, *engine && *settings ? "," : "", settings);
    return variant;
}

/* The default body and some others, and each engine's with little lag and the most. */
static void list_variants(Campaign *campaign)
{
    static const char *const BODIES[] = {"",
                                         "fly=1",
                                         "radius=0.25,height=1.2,step=0.3,speed=9",
                                         "air_speed=8",
                                         "lag_ms=1000",
                                         "air_jumps=1",
                                         "air_jumps=2,loose_jumps=0,swim_speed=4"};
    const Options *options = &campaign->options;
    if (options->settings || options->walks) {
        add_variant(campaign, "", options->settings ? options->settings : "")->walks =
            options->walks;
        return;
    }
    add_variant(campaign, "", "")->walks = true;
    for (size_t i = 0; i < COUNT_OF(BODIES); i++)
        add_variant(campaign, "", BODIES[i]);
    for (size_t i = 0; subject_engine(i); i++) {
        add_variant(campaign, subject_engine(i), "");
        add_variant(campaign, subject_engine(i), "lag_ms=1000");
    }
}

static int search(const Options *options)
{
    static Campaign campaign;
    campaign = (Campaign){.options = *options, .seed = options->seed};
    list_variants(&campaign);
    do {
        search_scenes(&campaign);
        campaign.seed++;
    } while (options->seconds > 0 ? campaign.rows > 0 && !is_out_of_time(options)
                                  : campaign.seed < options->seed + options->passes);
    if (campaign.rows == 0 && campaign.finds == 0)
        errx(2, "no scene is named %s", options->scenes);
    printf("%zu cheats in %zu rows and %.0f s\n", campaign.finds, campaign.rows, cpu_seconds());
    for (size_t i = 0; i < MAX_SCENES; i++)
        footing_level_close(campaign.levels[i]);
    return campaign.finds > 0;
}

static void trace_step(const Step *step)
{
    const Oracle *oracle = &game.state.oracles[step->player];
    Vec3 feet = oracle->last.feet;
    printf("%6d ms %8.3f %7.3f %8.3f %-6s %-6s %-7s <- ", game.state.now_ms, feet.x, feet.y, feet.z,
           oracle->last.standing ? "stands" : "", oracle->last.parent ? "aboard" : "",
           step->act == ACT_CLAIM && !game.state.accepted ? "refused" : "");
    step_write(step, stdout);
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        if (game.state.excess[bound] > 0)
            printf("  ! %s %.2f", BOUNDS[bound].name, game.state.excess[bound]);
    putchar('\n');
}

/* True if it breaks a bound. */
static bool rerun(const char *path, bool trace)
{
    script_read(&script, path);
    for (size_t i = 0; i == 0 || strcmp(scene.name, script.scene) != 0; i++)
        if (!scene_build(i, &scene))
            errx(2, "%s: no scene is named \"%s\"", path, script.scene);
    FootingLevel *level = subject_bake(&scene);
    game_open(&game, &scene, level, script.settings);
    double worst[BOUND_COUNT] = {0};
    for (size_t i = 0; i < script.count; i++) {
        game_play(&game, &script.steps[i]);
        if (trace)
            trace_step(&script.steps[i]);
        for (Bound bound = 0; bound < BOUND_COUNT; bound++)
            worst[bound] = greater(worst[bound], game.state.excess[bound]);
    }
    bool broken = false;
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        if (worst[bound] > 0) {
            broken = true;
            printf("%s breaks the bound `%s` by %.2f m\n", path, BOUNDS[bound].name, worst[bound]);
        }
    game_close(&game);
    footing_level_close(level);
    return broken;
}

static double positive(const char *flag, const char *text)
{
    char *end;
    double value = strtod(text, &end);
    if (*end || !(value > 0 && value < 1e15))
        errx(2, "--%s needs a number above 0, not \"%s\"", flag, text);
    return value;
}

static Options read_options(int count, char **arguments)
{
    static const struct option FLAGS[] = {
        {"rows", required_argument, NULL, 'r'},   {"seconds", required_argument, NULL, 't'},
        {"seed", required_argument, NULL, 'n'},   {"scene", required_argument, NULL, 'c'},
        {"set", required_argument, NULL, 's'},    {"out", required_argument, NULL, 'o'},
        {"passes", required_argument, NULL, 'p'}, {"walk", no_argument, NULL, 'w'},
        {"trace", no_argument, NULL, 'v'},        {0},
    };
    Options options = {.rows = 20000, .passes = 1, .seed = 1, .out = "."};
    for (int flag; (flag = getopt_long(count, arguments, "", FLAGS, NULL)) != -1;) {
        if (flag == 'r')
            options.rows = (size_t)positive("rows", optarg);
        else if (flag == 't')
            options.seconds = positive("seconds", optarg);
        else if (flag == 'n')
            options.seed = (uint64_t)positive("seed", optarg);
        else if (flag == 'p')
            options.passes = (size_t)positive("passes", optarg);
        else if (flag == 'w')
            options.walks = true;
        else if (flag == 'v')
            options.trace = true;
        else if (flag != '?')
            *(flag == 'c'   ? &options.scenes
              : flag == 's' ? &options.settings
                            : &options.out) = optarg;
        else
            errx(2, "\n%s", USAGE);
    }
    return options;
}

int main(int count, char **arguments)
{
    Options options = read_options(count, arguments);
    if (optind == count)
        return search(&options);
    int cheats = 0;
    for (int i = optind; i < count; i++)
        cheats += rerun(arguments[i], options.trace);
    printf("%d of %d scripts break a bound.\n", cheats, count - optind);
    return cheats > 0;
}
