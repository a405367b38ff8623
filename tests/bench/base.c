/* Claims, walks, rays and free places in a base of 2,000 objects, beside the same base baked. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bench.h"
#include "tests/support/base.h"
#include "world/collide/query.h"
#include "world/world.h"

#define PIECES 2000
#define SIDE 16 /* rooms */
#define PLAYERS 250
#define WARM_TICKS 60
#define TICKS 300
#define FREE_PLACES 2 /* in each tick */

enum {
    CLAIMS,
    WALKS,
    RAYS,
    FREE,
    TASK_COUNT
};

/* Players 1 to PLAYERS walk, and as many more claim where those went. */
typedef struct {
    World *world, *deserted; /* rays go through the second, so that no body dilutes their cost */
    Random dice;
    Row walks[PLAYERS], claims[PLAYERS];
    RowResult results[PLAYERS];
    Ray rays[PLAYERS];
    double ns[TASK_COUNT][TICKS], tick_ns;
    size_t corrected;
} Side;

static bool open_side(Side *side, Base *base, bool is_baked, Error *error)
{
    Level *level = base_bake(base, is_baked ? PIECES : 0, error);
    side->world = level ? world_create(level) : NULL;
    side->deserted = level ? world_create(level) : NULL;
    level_release(level);
    bool ok = side->world && side->deserted;
    for (size_t i = 0; ok && !is_baked && i < PIECES; i++) {
        ObjectSpec spec = base_object(&base->pieces.items[i]);
        ok = object_add(side->world, 2 * PLAYERS + 1 + (Id)i, &spec, error) &&
             object_add(side->deserted, 1 + (Id)i, &spec, error);
    }
    return ok;
}

static bool spawn(Side sides[2], const Base *base, Error *error)
{
    BodySettings settings = settings_default();
    settings.group = 2;
    settings.mask = 1;
    bool ok = true;
    for (Id id = 1; ok && id <= (Id)2 * PLAYERS; id++) {
        Random dice = {(uint64_t)(id - 1) % PLAYERS};
        Vec3 feet;
        do
            feet = base_any_place(base, &dice);
        while (vec3_distance(feet, base->pose.origin) > 3 * (SIDE - 2) ||
               !body_spawn(sides[1].world, id, feet, 0, &settings, error));
        ok = body_spawn(sides[0].world, id, feet, 0, &settings, error);
    }
    return ok;
}

static Vec3 any_way(Random *dice, double across, double up)
{
    double degrees = random_between(dice, 0, 360);
    return vec3(across * cos_degrees(degrees), random_between(dice, -up, up),
                across * sin_degrees(degrees));
}

static bool cast_rays(Side *side, Error *error)
{
    bool ok = true;
    for (const Ray *ray = side->rays; ok && ray < side->rays + PLAYERS; ray++) {
        RayHit hit;
        ok = query_ray(side->deserted, ray, &hit, &(long){QUERY_WORK}, error);
        query_note_ray(side->deserted, ray, &hit);
    }
    return ok;
}

static bool find_places(Side *side, Error *error)
{
    BodySettings settings = settings_default();
    settings.mask = 1;
    bool ok = true;
    for (size_t i = 0; ok && i < FREE_PLACES; i++) {
        Vec3 near = side->claims[random_below(&side->dice, PLAYERS)].vector;
        FreeSearch search = {.position = vec3_add(near, any_way(&side->dice, 1, 0)), .within = 4};
        ok = query_free(side->world, &search, &settings, &(FreePlace){0}, error);
    }
    return ok;
}

static void steer(Side *side, int tick)
{
    for (size_t i = 0; i < PLAYERS; i++) {
        Row *walk = &side->walks[i];
        bool turns = tick == 0 || random_below(&side->dice, 10) == 0;
        *walk = (Row){1 + (Id)i, tick + 1, 0, 50,
                      .vector = turns ? any_way(&side->dice, 4.5, 0) : walk->vector};
    }
}

static void follow(Side *side, int tick)
{
    for (size_t i = 0; i < PLAYERS; i++) {
        Vec3 feet = side->results[i].position, eye = vec3_raised(feet, 1.6);
        side->claims[i] =
            (Row){PLAYERS + 1 + (Id)i, tick + 1, side->claims[i].epoch, 50, .vector = feet};
        side->rays[i] = (Ray){.from = eye,
                              .to = vec3_add(eye, any_way(&side->dice, 50, 10)),
                              .faces = FACE_BLOCKS_SIGHT,
                              .filter = {.mask = 1}};
    }
}

static double lap(double *start)
{
    double was = *start;
    return (*start = thread_ns()) - was;
}

static bool play_tick(Side *side, int tick, Error *error)
{
    size_t at = tick < WARM_TICKS ? 0 : (size_t)(tick - WARM_TICKS);
    steer(side, tick);
    double start = thread_ns();
    world_set_clock(side->world, 50.0 * (tick + 1));
    world_tick(side->world);
    side->tick_ns += lap(&start);
    world_tick(side->deserted);
    lap(&start);
    world_walk(side->world, side->walks, PLAYERS, side->results);
    side->ns[WALKS][at] = lap(&start) / PLAYERS;
    follow(side, tick);
    lap(&start);
    world_move(side->world, side->claims, PLAYERS, side->results);
    side->ns[CLAIMS][at] = lap(&start) / PLAYERS;
    bool ok = cast_rays(side, error);
    side->ns[RAYS][at] = lap(&start) / PLAYERS;
    ok = ok && find_places(side, error);
    side->ns[FREE][at] = lap(&start) / FREE_PLACES;
    for (size_t i = 0; i < PLAYERS; i++) {
        side->corrected += side->results[i].verdict != VERDICT_ACCEPTED;
        side->claims[i].epoch = side->results[i].epoch;
    }
    return ok;
}

static int by_value(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(double *ns)
{
    qsort(ns, TICKS, sizeof *ns, by_value);
    return ns[TICKS / 2];
}

static void report(Bench *bench, Side sides[2])
{
    static const char *const names[TASK_COUNT] = {"claims", "walks", "rays", "nearest_free"};
    cJSON *section = cJSON_AddObjectToObject(bench->report, "base");
    printf("\nA base of %d pieces, in nanoseconds\n%22s %10s %8s\n", PIECES, "baked", "objects",
           "speed");
    double least = INFINITY;
    for (int task = 0; task < TASK_COUNT; task++) {
        double baked = median(sides[0].ns[task]), placed = median(sides[1].ns[task]);
        printf("  %-12s %7.0f %10.0f %8.2f\n", names[task], baked, placed, baked / placed);
        cJSON *row = cJSON_AddObjectToObject(section, names[task]);
        cJSON_AddNumberToObject(row, "baked_ns", baked);
        cJSON_AddNumberToObject(row, "objects_ns", placed);
        least = task == FREE ? least : lesser(least, baked / placed);
    }
    bench_figure(section, "caching_ms", (sides[1].tick_ns - sides[0].tick_ns) / 1e6);
    bench_figure(section, "cache_mib", (double)sides[1].world->sectors.bytes / (1 << 20));
    bench_figure(bench->ratios, "baked", least);
}

bool bench_base(Bench *bench, Error *error)
{
    Base base = base_make(1, SIDE, 25);
    Side *sides = calloc(2, sizeof *sides);
    bool ok = (sides && base.pieces.count >= PIECES) || FAIL_MEMORY(error);
    ok = ok && open_side(&sides[0], &base, true, error) &&
         open_side(&sides[1], &base, false, error) && spawn(sides, &base, error);
    for (int turn = 0; ok && turn < 2 * (WARM_TICKS + TICKS); turn++)
        ok = play_tick(&sides[turn % 2], turn / 2, error);
    ok = ok &&
         (sides[1].corrected <= sides[0].corrected ||
          FAIL(error, ERROR_INVALID, "%zu claims were corrected among objects, and %zu when baked",
               sides[1].corrected, sides[0].corrected));
    if (ok)
        report(bench, sides);
    for (int i = 0; sides && i < 2; i++) {
        world_free(sides[i].world);
        world_free(sides[i].deserted);
    }
    free(sides);
    free(base.pieces.items);
    return ok;
}
