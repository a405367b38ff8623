/* Claims as players make them, with jumps: from engines' recorded traces, and from bots on the
 * level, on a heightmap and inside a building. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bake/bake.h"
#include "space/grid/layout.h"
#include "tests/bench/bench.h"
#include "tests/bench/ours.h"
#include "tests/bench/plots.h"
#include "tests/bench/race.h"
#include "tests/support/fairness.h"

#define PLAYGROUND "tests/fixtures/traces/playground.obj"
#define TOWN "configs/demo.json"
#define INN 9001
#define HILLS_SIDE 1025
#define MOST_SCENES 6
#define RECORDED_ROWS 50
#define MOST_TRIES 100000

typedef struct {
    size_t count;
    Course *courses[MOST_SCENES];
    Level *levels[MOST_SCENES];
    Mover movers[MOST_SCENES];
    BodySettings settings[MOST_SCENES][COURSE_WALKERS]; /* of recorded players */
} Scenes;

/* Takes over the level, which is NULL after an error. */
static Course *add_scene(Scenes *scenes, const char *key, Level *level, Error *error)
{
    if (!level)
        return NULL;
    size_t at = scenes->count++;
    BodySettings body = walker_settings();
    Mover *mover = &scenes->movers[at];
    *mover = claim_mover(level, &body, COURSE_WALKERS);
    mover->key = mover->title = key;
    scenes->levels[at] = level;
    scenes->courses[at] = calloc(1, sizeof(Course));
    return (mover->self && scenes->courses[at]) || FAIL_MEMORY(error) ? scenes->courses[at] : NULL;
}

static bool add_bots(Scenes *scenes, const char *key, Level *level, Manner manner, Error *error)
{
    Course *course = add_scene(scenes, key, level, error);
    manner.steers = true;
    return course && course_plan(course, level, manner, error);
}

/* They are named for their level, and lie beside it or in ../traces. There may be none. */
static bool find_traces(HonestTraces *traces, const char *level_path, Error *error)
{
    const char *name = basename(level_path);
    char pattern[8192];
    snprintf(pattern, sizeof pattern, "%.*s{,../traces/,../traces/*/}{,*-}%.*s.csv",
             (int)(name - level_path), level_path, (int)strcspn(name, "."), name);
    glob_t found;
    bool ok = true;
    if (glob(pattern, GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; ok && i < found.gl_pathc; i++)
            ok = traces_add(traces, found.gl_pathv[i], level_path, error);
    globfree(&found);
    return ok;
}

/* Gives the next walker a stretch of a trace, unless that is broken or starts in the air. A
 * stretch with a correction is left out too, since its player would have gone another way. */
static bool take_stretch(Course *course, const HonestTrace *trace, BodySettings settings,
                         Random *random, Error *error)
{
    size_t count = trace->trace.samples.count, walker = course->walkers;
    if (count <= RECORDED_ROWS)
        return true;
    const Sample *first = &trace->trace.samples.items[random_below(random, count - RECORDED_ROWS)],
                 *last = first + RECORDED_ROWS;
    if (first->grounded != GROUNDED_YES || last->tick - first->tick != RECORDED_ROWS ||
        strcmp(first->body, last->body) != 0)
        return true;
    Playback playback = {.level = trace->level, .settings = settings};
    bool ok = playback_run(&playback, &(Run){first, RECORDED_ROWS + 1, COURSE_ROW_MS}, error);
    free(playback.faults.items);
    course->starts[walker] = first->feet;
    for (size_t row = 0; row < RECORDED_ROWS; row++)
        course->strides[row][walker].reached = first[row + 1].feet;
    course->walkers += playback.claims == RECORDED_ROWS && playback.faults.count == 0;
    return ok;
}

/* The engines take turns, each with its own preset. */
static bool add_players(Scenes *scenes, const char *key, const HonestTraces *traces, Error *error)
{
    BodySettings *each = scenes->settings[scenes->count];
    Course *course = add_scene(scenes, key, level_hold(traces->items->level), error);
    if (!course)
        return false;
    ours_vary(&scenes->movers[scenes->count - 1], each);
    course->rows = RECORDED_ROWS;
    Random random = {1};
    for (int tries = 0; course->walkers < COURSE_WALKERS; tries++) {
        const HonestTrace *trace = &traces->items[course->walkers * traces->count / COURSE_WALKERS];
        if (tries == MOST_TRIES)
            return FAIL(error, ERROR_INVALID, "%s has too few runs of %d rows", trace->path,
                        RECORDED_ROWS);
        BodySettings *settings = &each[course->walkers];
        *settings = engine_settings(trace->engine, true);
        settings->mask = 0;
        if (!take_stretch(course, trace, *settings, &random, error))
            return false;
    }
    return true;
}

static bool add_recorded(Scenes *scenes, const char *key, const char *level_path, Error *error)
{
    HonestTraces traces = {0};
    bool ok = find_traces(&traces, level_path, error) &&
              (traces.count == 0 || add_players(scenes, key, &traces, error));
    traces_free(&traces);
    return ok;
}

static bool add_scenes(Scenes *scenes, const Bench *bench, Error *error)
{
    Manner jumping = {.jumps = true}, indoors = {.jumps = true, .building = INN};
    return add_bots(scenes, "plain", level_hold(bench->level), (Manner){0}, error) &&
           add_bots(scenes, "jumping", level_hold(bench->level), jumping, error) &&
           add_recorded(scenes, "recorded", bench->level_path, error) &&
           add_recorded(scenes, "playground", PLAYGROUND, error) &&
           add_bots(scenes, "heightmap", plots_on_hills(HILLS_SIDE, error), jumping, error) &&
           add_bots(scenes, "interior", level_load(TOWN, &(LevelOptions){0}, error), indoors,
                    error);
}

static bool measure(const Scenes *scenes, cJSON *section, Error *error)
{
    Timing timings[MOST_SCENES];
    if (!race_run((const Course *const *)scenes->courses, scenes->movers, scenes->count, timings,
                  error))
        return false;
    printf("\n%-18s %10s %10s %8s %8s\n", "Players' claims", "ns a claim", "over plain", "fast",
           "steps");
    for (size_t i = 0; i < scenes->count; i++) {
        const Mover *mover = &scenes->movers[i];
        double ns = race_median(timings[i].ns), growth = race_ratio(&timings[0], &timings[i]);
        double steps, fast;
        ours_shares(mover, &steps, &fast);
        printf("  %-16s %10.0f %10.2f %7.1f%% %7.1f%%   ", mover->key, ns, growth, fast * 100,
               steps * 100);
        cJSON *json = cJSON_AddObjectToObject(section, mover->key);
        cJSON_AddNumberToObject(json, "ns_per_move", ns);
        cJSON_AddNumberToObject(json, "growth", growth);
        cJSON_AddNumberToObject(json, "fast", fast);
        cJSON_AddNumberToObject(json, "steps", steps);
        if (!ours_were_accepted(mover, json, error))
            return false;
    }
    return true;
}

bool bench_traces(Bench *bench, Error *error)
{
    Scenes *scenes = calloc(1, sizeof *scenes);
    if (!scenes)
        return FAIL_MEMORY(error);
    bool ok = add_scenes(scenes, bench, error);
    for (size_t i = 0; i < scenes->count; i++)
        grid_use_vectors(scenes->levels[i]->ground.grid, bench->level->ground.grid->vectors);
    ok = ok && measure(scenes, cJSON_AddObjectToObject(bench->report, "traces"), error);
    for (size_t i = 0; i < scenes->count; i++) {
        scenes->movers[i].destroy(scenes->movers[i].self);
        level_release(scenes->levels[i]);
        free(scenes->courses[i]);
    }
    free(scenes);
    return ok;
}
