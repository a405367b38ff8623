/* The most that one row costs: hostile rows, and rows that are built to be dear, timed singly. */
#include <stdio.h>
#include <stdlib.h>

#include "bake/bake.h"
#include "tests/bench/bench.h"
#include "tests/support/cheater.h"
#include "tests/support/faces.h"
#include "tests/support/places.h"

#define ROWS 8000
#define RUNS 3
#define ROWS_IN_A_LIFE 20

/* The dense level, in metres. */
#define DENSE_SIDE 6.0
#define DENSE_CELLS 150
#define SLIVERS 2000

typedef struct {
    World *world;
    Oracle *oracle;
    Places places;
    Random random;
    Cheater cheater;
} Trial;

typedef struct {
    const char *key;
    bool dense;
    bool (*spawn)(Trial *trial, BodyView *body);
    Attempt (*attempt)(Trial *trial);
} RowSet;

typedef struct {
    double us;
    Attempt attempt;
    Cheater before;
} Sample;

static bool spawn_hostile(Trial *trial, BodyView *body)
{
    BodySettings settings = cheater_settings(&trial->random);
    return places_spawn(&trial->places, &trial->random, trial->world, 1, &settings, body);
}

static Attempt attempt_hostile(Trial *trial)
{
    return cheater_attempt(&trial->cheater, trial->oracle, &trial->random);
}

/* Each order of magnitude is as likely as the next. */
static double any_scale(Random *random, double low, double high)
{
    return low * pow(high / low, random_between(random, 0, 1));
}

static bool spawn_extreme(Trial *trial, BodyView *body)
{
    Random *random = &trial->random;
    BodySettings settings = settings_default();
    settings.radius = any_scale(random, 0.02, 20);
    settings.height = any_scale(random, 0.1, 100);
    settings.step = settings.height * random_between(random, 0, 0.5);
    settings.tolerance = settings.radius * random_between(random, 0, 1);
    settings.speed = any_scale(random, 5, 100000);
    settings.jump_speed = any_scale(random, 5, 1000);
    settings.fall_speed = any_scale(random, 0.1, 10000);
    settings.bank_ms = 3600000;
    settings.fly = random_below(random, 4) == 0;
    Vec3 place = places_pick(&trial->places, random);
    if (random_below(random, 3) == 0)
        place.y += any_scale(random, 1, 1000);
    Error error;
    return body_spawn(trial->world, 1, place, 0, &settings, &error) &&
           body_get(trial->world, 1, body, &error);
}

/* It heads for a floor, so that the way lies through the level. The time has really passed. */
static Attempt attempt_extreme(Trial *trial)
{
    Random *random = &trial->random;
    Cheater *cheater = &trial->cheater;
    bool walks = random_below(random, 2);
    double dt_ms = any_scale(random, 10, 3600000);
    Vec3 way = vec3_sub(places_pick(&trial->places, random), cheater->feet);
    if (random_below(random, 2))
        way = vec3_scale(way, any_scale(random, 0.01, 10000) / greater(vec3_length(way), 0.001));
    if (random_below(random, 4) == 0)
        way.y = any_scale(random, 0.1, 1000);
    world_set_clock(trial->world, world_clock(trial->world) + dt_ms);
    Vec3 vector = walks ? way : vec3_add(cheater->feet, way);
    Row row = {cheater->id, ++cheater->seq, cheater->epoch, dt_ms, vector, 0};
    return (Attempt){row, walks, "extreme"};
}

static const RowSet SETS[] = {
    {"hostile", false, spawn_hostile, attempt_hostile},
    {"extreme", false, spawn_extreme, attempt_extreme},
    {"dense", true, spawn_extreme, attempt_extreme},
};

static Vec3 dense_corner(int column, int line)
{
    double cell = DENSE_SIDE / DENSE_CELLS;
    return vec3(column * cell, (column * 7 + line * 13) % 5 * cell / 10, line * cell);
}

static Level *bake_dense(Error *error)
{
    static Vec3 corners[3 * (2 * DENSE_CELLS * DENSE_CELLS + SLIVERS)];
    static const int square[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    Vec3 *next = corners;
    for (int cell = 0; cell < DENSE_CELLS * DENSE_CELLS; cell++)
        for (size_t i = 0; i < COUNT_OF(square); i++)
            *next++ =
                dense_corner(cell % DENSE_CELLS + square[i][0], cell / DENSE_CELLS + square[i][1]);
    Random random = {1};
    for (int i = 0; i < SLIVERS; i++) {
        double x = random_between(&random, 0, DENSE_SIDE / 2);
        double z = random_between(&random, 0, DENSE_SIDE);
        *next++ = vec3(x, 0, z);
        *next++ = vec3(x + 0.02, 0, z + 0.02);
        *next++ = vec3(x + random_between(&random, -1, 1), 3, z);
    }
    return level_bake_triangles(corners, COUNT_OF(corners) / 3, DEFAULT_GRAVITY,
                                DEFAULT_SLOPE_LIMIT, error);
}

static bool begin_life(const RowSet *set, Trial *trial)
{
    body_remove(trial->world, 1, &(Error){0});
    BodyView body;
    for (int tries = 0; tries < 100; tries++)
        if (set->spawn(trial, &body)) {
            trial->cheater = cheater_begin(&body);
            return true;
        }
    return false;
}

/* Lowers each sample's time to this run's, where that is less. */
static bool run_rows(const RowSet *set, Trial *trial, Sample *samples, bool first)
{
    double abyss = world_level(trial->world)->ground.bounds.min.y - 10;
    for (size_t i = 0; i < ROWS; i++) {
        if ((i % ROWS_IN_A_LIFE == 0 || trial->cheater.feet.y < abyss) && !begin_life(set, trial))
            return false;
        world_set_clock(trial->world, world_clock(trial->world) + 50);
        world_tick(trial->world);
        Attempt attempt = set->attempt(trial);
        RowResult result;
        double started = thread_ns();
        (attempt.walks ? world_walk : world_move)(trial->world, &attempt.row, 1, &result);
        double us = (thread_ns() - started) / 1000;
        samples[i] = (Sample){first ? us : lesser(us, samples[i].us), attempt, trial->cheater};
        cheater_learn(&trial->cheater, &result);
    }
    return true;
}

static bool sample_set(const RowSet *set, Level *level, Sample *samples, Error *error)
{
    Trial trial = {.oracle =
                       oracle_create(level->ground.triangles.items, level->ground.triangles.count)};
    bool ok = places_open(&trial.places, level);
    for (int run = 0; ok && run < RUNS; run++) {
        trial.world = world_create(level);
        trial.random = (Random){1};
        ok = trial.world && run_rows(set, &trial, samples, run == 0);
        world_free(trial.world);
    }
    places_free(&trial.places);
    oracle_free(trial.oracle);
    return ok || FAIL(error, ERROR_INVALID, "no body of the %s set fits in the level", set->key);
}

static int compare_times(const void *first, const void *second)
{
    const Sample *a = first, *b = second;
    return (a->us > b->us) - (a->us < b->us);
}

/* Returns the dearest time. */
static double report_set(const RowSet *set, Sample *samples, cJSON *rows)
{
    qsort(samples, ROWS, sizeof *samples, compare_times);
    const Sample *dearest = &samples[ROWS - 1];
    const BodySettings *body = &dearest->before.settings;
    double rare = samples[ROWS - 1 - ROWS / 1000].us, median = samples[ROWS / 2].us;
    char what[160];
    snprintf(what, sizeof what, "%s of %.0f ms; radius %.2f, height %.2f, speed %.0f%s",
             dearest->attempt.walks ? "walk" : "claim", dearest->attempt.row.dt_ms, body->radius,
             body->height, body->speed, body->fly ? ", flying" : "");
    printf("  %-9s %8.2f %8.1f %8.1f  %s\n", set->key, median, rare, dearest->us, what);
    cJSON *json = cJSON_AddObjectToObject(rows, set->key);
    cJSON_AddNumberToObject(json, "rows", ROWS);
    cJSON_AddNumberToObject(json, "median_us", median);
    cJSON_AddNumberToObject(json, "p999_us", rare);
    cJSON_AddNumberToObject(json, "dearest_us", dearest->us);
    cJSON_AddStringToObject(json, "dearest", what);
    return dearest->us;
}

bool bench_dearest(Bench *bench, Error *error)
{
    static Sample samples[ROWS];
    Level *dense = bake_dense(error);
    if (!dense)
        return false;
    printf("\nOne row, in microseconds\n  %-9s %8s %8s %8s\n", "", "median", "99.9%", "dearest");
    cJSON *rows = cJSON_AddObjectToObject(bench->report, "rows");
    double dearest = 0;
    bool ok = true;
    for (const RowSet *set = SETS; ok && set < SETS + COUNT_OF(SETS); set++) {
        ok = sample_set(set, set->dense ? dense : bench->level, samples, error);
        if (ok)
            dearest = greater(dearest, report_set(set, samples, rows));
    }
    cJSON_AddNumberToObject(rows, "dearest_us", dearest);
    level_release(dense);
    return ok;
}
