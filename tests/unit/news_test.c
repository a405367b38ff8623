#include <criterion/criterion.h>

#include "bake/bake.h"
#include "base/random.h"
#include "commands/news.h"
#include "commands/packed.h"

#define IDS 100
#define RADIUS 40.0

/* What a subscriber makes of the news, by id. */
typedef struct {
    Members members;
    uint64_t told;
    bool knows[IDS + 1];
    double x[IDS + 1];
} Viewer;

static void stir(World *world, Random *random)
{
    BodySettings settings = settings_default();
    Error error;
    for (uint64_t left = random_below(random, 3) * 10; left; left--) {
        Id id = 1 + (Id)random_below(random, IDS);
        Vec3 feet = vec3(random_between(random, -60, 60), 0, random_between(random, -60, 60));
        if (random_below(random, 8) == 0)
            body_remove(world, id, &error);
        else if (!body_teleport(world, id, feet, 0, &error))
            body_spawn(world, id, feet, 0, &settings, &error);
    }
    world_tick(world);
}

/* False if it was told that something went which it never knew, or not told that something came. */
static bool hear(Viewer *viewer, const News *news)
{
    bool sound = true;
    for (size_t i = 0; i < news->gone.count; i++) {
        sound &= viewer->knows[news->gone.items[i]];
        viewer->knows[news->gone.items[i]] = false;
    }
    for (size_t i = 0; i < news->entered.count; i++)
        viewer->knows[news->entered.items[i]] = true;
    const char *at = news->rows.items;
    for (size_t i = 0; i < news->row_count; i++, at = packed_skip(at, 1)) {
        Value id, x;
        packed_next(packed_next(packed_next(at, &id), &id), &x);
        sound &= viewer->knows[id.via.u64];
        viewer->x[id.via.u64] = x.via.f64;
    }
    return sound && at == news->rows.items + news->rows.count;
}

static bool sees_the_truth(const Viewer *viewer, const World *world)
{
    for (Id id = 1; id <= IDS; id++) {
        Placement at;
        bool in_range = world_find(world, id, &at) && vec3_length(at.position) <= RADIUS;
        if (viewer->knows[id] != in_range || (in_range && viewer->x[id] != at.position.x))
            return false;
    }
    return true;
}

Test(news, keeps_a_subscriber_right_through_reused_slots_and_skipped_ticks)
{
    const Vec3 floor[] = {{-500, 0, -500}, {0, 0, 500}, {500, 0, -500}};
    Level *level = level_bake_triangles(floor, 1, DEFAULT_GRAVITY, 45, &(Error){0});
    World *world = world_create(level);
    Random random = {3};
    Snapshot snapshot = {0};
    News news = {0};
    Viewer viewers[3] = {0};
    for (int tick = 0; tick < 500; tick++) {
        stir(world, &random);
        Numbers near = {0};
        bool ok = snapshot_take(&snapshot, world, AXES_IDENTITY, true) &&
                  spots_within(&snapshot.spots, vec3(0, 0, 0), RADIUS, &near);
        for (size_t i = 0; ok && i < COUNT_OF(viewers); i++) {
            if (random_below(&random, 1 + 3 * i))
                continue;
            Viewer *viewer = &viewers[i];
            news_clear(&news);
            ok = news_gather(&news, &snapshot, &near, viewer->told, &viewer->members) &&
                 hear(viewer, &news) && sees_the_truth(viewer, world);
            viewer->told = world_ticks(world);
        }
        free(near.items);
        cr_assert(ok, "at tick %d", tick);
    }
    cr_assert_gt(viewers[0].members.count, 10);
    for (size_t i = 0; i < COUNT_OF(viewers); i++)
        free(viewers[i].members.items);
    news_free(&news);
    snapshot_free(&snapshot);
    world_free(world);
    level_release(level);
}
