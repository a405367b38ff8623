/* Ticks in real time with a crowd of followers and a building placed in each, and the cost of goals
 * that can't be reached. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

#include "base/order.h"
#include "base/random.h"
#include "nav/followers.h"
#include "nav/planner.h"
#include "tests/bench/bench.h"
#include "tests/bench/plots.h"
#include "world/frame/building.h"
#include "world/object/object.h"
#include "world/state/lookup.h"
#include "world/world.h"

#define FOLLOWERS 1000
#define TICKS 300
#define TICK_MS 50.0
#define SIDE 769
/* Plots are 12 m apart, and goals are on the streets between them. */
#define PLOTS 20
#define PLOT_WIDTH 12.0

typedef struct {
    World *world;
    TileCache *tiles;
    Random random;
    double reached, no_path;
} Town;

static void hear(void *context, const Event *event)
{
    Town *town = context;
    town->reached += event->type == EVENT_REACHED;
    town->no_path += event->type == EVENT_NO_PATH;
}

static Vec3 street_place(Town *town)
{
    double street = 9 + PLOT_WIDTH * (double)random_below(&town->random, PLOTS + 1);
    return vec3(random_between(&town->random, 9, 9 + PLOT_WIDTH * PLOTS), 0.1, street);
}

/* As a game would: each that has stopped gets a new goal, and the plots are built on at random. */
static bool give_orders(Town *town, int tick, Error *error)
{
    for (Id id = 1; id <= FOLLOWERS; id++)
        if (!body_goal(town->world, id).is_set &&
            !body_follow(town->world, id, (NavGoal){true, .position = street_place(town)}, error))
            return false;
    int plot = tick * 173 % (PLOTS * PLOTS), column = plot % PLOTS, row = plot / PLOTS;
    Vec3 position = vec3(15 + PLOT_WIDTH * column, 0.06, 15 + PLOT_WIDTH * row);
    return building_place(town->world, FOLLOWERS + 1 + tick, world_level(town->world)->models.items,
                          position, quat_from_yaw(tick * 7.3), error);
}

static double share_walking(const Town *town)
{
    int walking = 0;
    for (Id id = 1; id <= FOLLOWERS; id++)
        walking += vec3_length(world_body(town->world, id)->move.velocity) > 1;
    return walking / (double)FOLLOWERS;
}

static bool run_ticks(Town *town, uv_loop_t *loop, cJSON *section, Error *error)
{
    double ms[TICKS], began = wall_ms(), walking = 0;
    PlannedIds planned = {0};
    bool ok = true;
    for (int tick = 0; ok && tick < TICKS; tick++, planned.count = 0) {
        usleep((useconds_t)greater(1000 * (began + tick * TICK_MS - wall_ms()), 0));
        uv_run(loop, UV_RUN_NOWAIT);
        double start = thread_ns();
        ok = give_orders(town, tick, error);
        world_set_clock(town->world, (tick + 1) * TICK_MS);
        followers_tick(town->world, town->tiles, PLAN_READY, &planned);
        world_tick(town->world);
        ms[tick] = (thread_ns() - start) / 1e6;
        walking += share_walking(town) / TICKS;
    }
    free(planned.items);
    if (!ok)
        return false;
    qsort(ms, TICKS, sizeof *ms, order_doubles);
    bench_figure(section, "median_tick_ms", ms[TICKS / 2]);
    bench_figure(section, "longest_tick_ms", ms[TICKS - 1]);
    bench_figure(section, "share_walking", walking);
    bench_figure(section, "reached", town->reached);
    bench_figure(section, "no_path", town->no_path);
    bench_figure(section, "tiles_built", (double)tile_cache_figures(town->tiles).built);
    bench_figure(section, "tiles_mib", (double)tile_cache_figures(town->tiles).bytes / (1 << 20));
    return true;
}

/* To the top of a block, first with no tile built and then with all. */
static bool time_failure(World *world, Vec3 half, const char *const keys[2], cJSON *section,
                         Error *error)
{
    Shape block = {SHAPE_BOX, half, .rotation = QUAT_IDENTITY};
    ObjectSpec spec = object_defaults();
    spec.envelope = (Envelope){&block, 1, 1};
    spec.position = vec3(400, 0, 400);
    TileCache *tiles = tile_cache_create(NULL, TILE_CACHE_BYTES);
    bool ok = (tiles || FAIL_MEMORY(error)) && object_add(world, MAX_ID, &spec, error);
    for (int warm = 0; ok && warm < 2; warm++) {
        PathQuery query = {nav_view(world, &world->ground, world_body(world, 1)->profile, false),
                           tiles, vec3(380, 0, 400), vec3(400, half.y, 400), .waits = LONG_MAX};
        NavPath path = {0};
        double start = thread_ns();
        ok = path_find(&query, &path) != PATH_FOUND || FAIL(error, ERROR_INVALID, "it was found");
        bench_figure(section, keys[warm], (thread_ns() - start) / 1e6);
        free(path.items);
    }
    tile_cache_release(tiles);
    return ok && object_remove(world, MAX_ID, error);
}

bool bench_following(Bench *bench, Error *error)
{
    Level *level = plots_make(SIDE, error);
    uv_loop_t loop;
    if (!level)
        return false;
    uv_loop_init(&loop);
    Town town = {world_create(level), tile_cache_create(&loop, TILE_CACHE_BYTES), .random = {1}};
    BodySettings settings = settings_default();
    bool ok = (town.world && town.tiles) || FAIL_MEMORY(error);
    for (Id id = 1; ok && id <= FOLLOWERS; id++)
        ok = body_spawn(town.world, id, street_place(&town), 0, &settings, error);
    if (ok)
        world_listen(town.world, hear, &town);
    cJSON *section = cJSON_AddObjectToObject(bench->report, "following");
    printf("\n%d followers, and a building placed in each of %d ticks\n", FOLLOWERS, TICKS);
    ok = ok && run_ticks(&town, &loop, section, error) &&
         time_failure(town.world, vec3(3, 3, 3), (const char *[]){"island_cold_ms", "island_ms"},
                      section, error) &&
         time_failure(town.world, vec3(8, 3, 5000), (const char *[]){"divide_cold_ms", "divide_ms"},
                      section, error);
    followers_free(town.world);
    world_free(town.world);
    tile_cache_release(town.tiles);
    level_release(level);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return ok;
}
