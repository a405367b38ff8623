/* What shooters add to a tick: a subscription with `visible` for each player, and a history. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "service/service.h"
#include "tests/bench/bench.h"
#include "tests/bench/ours.h"
#include "tests/support/faces.h"
#include "world/collide/query.h"
#include "world/state/tick_history.h"

#define PLAYERS 100
#define FEW_PLAYERS 24
#define RANGE 1000.0
#define CROWD 10000
#define KEPT_TICKS 20
#define SHOTS 2000

typedef struct {
    double first_ms, tick_ms, bytes;
} Match;

static void ignore_wake(Peer *peer)
{
    (void)peer;
}

static void claim(World *world, const Course *course, size_t row, size_t players)
{
    for (size_t i = 0; i < players; i++) {
        Row claimed = {
            (Id)i + 1, (int64_t)row + 1, 0, COURSE_ROW_MS, course->strides[row][i].reached, 0};
        world_move(world, &claimed, 1, &(RowResult){0});
    }
}

/* All run all the time, and each is in range of every other. */
static bool play(Level *level, const Course *course, size_t players, bool visible, Match *match,
                 Error *error)
{
    Service service = {.limits = limits_default(), .manual_clock = true, .tick_hz = 20};
    Peer peer = {.wake = ignore_wake};
    BodySettings settings = walker_settings();
    bool ok = service_add(&service, text_of("match"), level, error);
    Instance *instance = ok ? service.instances.items[0] : NULL;
    for (size_t i = 0; ok && i < players; i++) {
        Range range = {.around = (Id)i + 1, .radius = RANGE, .visible = visible};
        ok = body_spawn(instance->world, range.around, course->starts[i], 0, &settings, error) &&
             (service_subscribe(&service, instance, &peer, range) || FAIL_MEMORY(error));
    }
    *match = (Match){0};
    for (size_t row = 0; ok && row < course->rows; row++) {
        claim(instance->world, course, row, players);
        double began = thread_ns();
        service_tick(&service, instance);
        double ms = (thread_ns() - began) / 1e6;
        match->first_ms = row ? match->first_ms : ms;
        match->tick_ms += row ? ms / (double)(course->rows - 1) : 0;
        match->bytes += (double)peer.out.bytes.count;
        writer_clear(&peer.out);
    }
    service_free(&service);
    writer_free(&peer.out);
    return ok;
}

bool bench_sight(Bench *bench, Error *error)
{
    Course *course = course_on(bench->level, error);
    Match all, seen, few;
    bool ok = course && play(bench->level, course, PLAYERS, false, &all, error) &&
              play(bench->level, course, PLAYERS, true, &seen, error) &&
              play(bench->level, course, FEW_PLAYERS, true, &few, error);
    free(course);
    if (!ok)
        return false;
    printf("\nA tick of %d running players, each with a subscription\n", PLAYERS);
    cJSON *json = cJSON_AddObjectToObject(bench->report, "sight");
    bench_figure(json, "tick_ms", seen.tick_ms);
    bench_figure(json, "first_tick_ms", seen.first_ms);
    bench_figure(json, "without_sight_ms", all.tick_ms);
    bench_figure(json, "of_24_players_ms", few.tick_ms);
    bench_figure(json, "share_of_bytes", seen.bytes / all.bytes);
    return true;
}

static double megabytes_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}

/* Gives the time of a tick, in ms. */
static double march(World *world, int ticks)
{
    double ns = 0;
    for (int tick = 0; tick < ticks; tick++) {
        world_set_clock(world, world_clock(world) + COURSE_ROW_MS);
        int64_t seq = (int64_t)world_ticks(world) + 1;
        for (Id id = 1; id <= CROWD; id++)
            world_walk(world, &(Row){id, seq, 0, COURSE_ROW_MS, {id % 2 ? 5 : -5, 0, 0}, 0}, 1,
                       &(RowResult){0});
        double began = thread_ns();
        world_tick(world);
        ns += thread_ns() - began;
    }
    return ns / ticks / 1e6;
}

/* Of 100 m through the crowd, in microseconds. */
static double time_shots(const World *world, bool is_rewound)
{
    Random random = {3};
    double began = thread_ns();
    for (int i = 0; i < SHOTS; i++) {
        Vec3 from = {random_between(&random, 0, 1000), 1.6, random_between(&random, 0, 1000)};
        Ray ray = {.from = from,
                   .to = vec3_add(from, vec2_at(vec2_scale(any_velocity(&random), 20), 0)),
                   .faces = FACE_BLOCKS_SIGHT,
                   .filter = FILTER_NONE,
                   .is_rewound = is_rewound,
                   .tick = (double)world_ticks(world) - random_between(&random, 0, 5)};
        query_ray(world, &ray, &(RayHit){0}, &(long){QUERY_WORK}, &(Error){0});
    }
    return (thread_ns() - began) / SHOTS / 1e3;
}

static bool weigh_history(Bench *bench, World *world, Error *error)
{
    BodySettings settings = walker_settings();
    for (Id id = 1; id <= CROWD; id++) {
        Id row = id / 100, column = id % 100;
        Vec3 place = {10 * (double)column, 0, 10 * (double)row};
        if (!body_spawn(world, id, place, 0, &settings, error))
            return false;
    }
    double plain_ms = march(world, 2), before = megabytes_in_use();
    if (!world_keep_history(world, KEPT_TICKS * COURSE_ROW_MS, error))
        return false;
    double tick_ms = march(world, 2 * KEPT_TICKS);
    printf("\nA second of history for %d running bodies\n", CROWD);
    cJSON *json = cJSON_AddObjectToObject(bench->report, "rewind");
    bench_figure(json, "megabytes", megabytes_in_use() - before);
    bench_figure(json, "ms_added_to_a_tick", tick_ms - plain_ms);
    bench_figure(json, "rewound_ray_us", time_shots(world, true));
    bench_figure(json, "present_ray_us", time_shots(world, false));
    return true;
}

bool bench_rewind(Bench *bench, Error *error)
{
    const Vec3 plain[] = {{-100, 0, -100}, {-100, 0, 3000}, {3000, 0, -100}};
    Level *level = level_bake_triangles(plain, 1, DEFAULT_GRAVITY, DEFAULT_SLOPE_LIMIT, error);
    World *world = level ? world_create(level) : NULL;
    bool ok = level && (world || FAIL_MEMORY(error)) && weigh_history(bench, world, error);
    world_free(world);
    level_release(level);
    return ok;
}
