/* Parts of the mover that must agree, on long seeded walks over real levels. */
#include <criterion/criterion.h>
#include <unistd.h>

#include "bake/bake.h"
#include "tests/support/places.h"
#include "world/state/lookup.h"

#define WALKERS 120
#define ROWS 150

/* Walks one body in `worlds[0]`, and claims each position in the others. Gives the refusals. */
static int follow(World *const worlds[3], Random *random, Id id)
{
    double heading = 0;
    for (int seq = 1; seq <= ROWS && !world_body(worlds[0], id)->move.lost; seq++) {
        if (random_below(random, 20) == 0)
            heading = random_between(random, 0, 360);
        Row row = {
            id,
            seq,
            0,
            50,
            {5 * cos_degrees(heading), random_below(random, 25) ? 0 : 5, 5 * sin_degrees(heading)},
            0};
        RowResult results[3];
        for (int i = 0; i < 3; i++) {
            world_set_clock(worlds[i], world_clock(worlds[i]) + 50);
            (i == 0 ? world_walk : world_move)(worlds[i], &row, 1, &results[i]);
            row.vector = results[0].position;
        }
        const Movement *tuned = &world_body(worlds[1], id)->move,
                       *plain = &world_body(worlds[2], id)->move;
        if (results[1].verdict != results[2].verdict ||
            !vec3_equal(tuned->velocity, plain->velocity) || tuned->arc.base != plain->arc.base ||
            tuned->budget.reserve != plain->budget.reserve ||
            tuned->fall_bound.speed != plain->fall_bound.speed ||
            tuned->surface != plain->surface || tuned->stance != plain->stance)
            cr_assert_fail("the tuned and the plain path differ for body %ld, row %d", (long)id,
                           seq);
        if (results[1].verdict != VERDICT_ACCEPTED)
            cr_log_warn("verdict %d for (%f, %f, %f)", results[1].verdict, row.vector.x,
                        row.vector.y, row.vector.z);
        if (results[1].verdict != VERDICT_ACCEPTED)
            return !world_body(worlds[0], id)->move.lost;
    }
    return 0;
}

static bool are_alike(World *const worlds[2], Id id, const RowResult results[2])
{
    BodyView views[2];
    for (int i = 0; i < 2; i++)
        cr_assert(body_get(worlds[i], id, &views[i], &(Error){0}));
    return results[0].verdict == results[1].verdict && results[0].epoch == results[1].epoch &&
           vec3_equal(results[0].position, results[1].position) &&
           vec3_equal(views[0].velocity, views[1].velocity) && views[0].stance == views[1].stance &&
           views[0].surface == views[1].surface && views[0].violation == views[1].violation;
}

/* Claims steps that are a little too fast, high or low, and into walls, in both worlds. Gives the
 * refusals. */
static int cheat(World *const worlds[2], Random *random, Id id)
{
    static const double rises[] = {0, 0, 0, 0.01, -0.01, 0.06, -0.06, 0.2, -0.3, -0.7, -1.3};
    static const double times_ms[] = {50, 50, 50, 16, 200, 1, 0};
    int refusals = 0;
    Vec3 step = {0};
    for (int turn = 0; turn < ROWS; turn++) {
        if (turn % 10 == 0)
            step = vec3(random_between(random, -0.3, 0.3),
                        rises[random_below(random, COUNT_OF(rises))],
                        random_between(random, -0.3, 0.3));
        BodyView view;
        cr_assert(body_get(worlds[0], id, &view, &(Error){0}));
        Row row = {.id = id,
                   .seq = view.seq + 1,
                   .epoch = view.epoch,
                   .dt_ms = times_ms[random_below(random, COUNT_OF(times_ms))],
                   .vector = vec3_add(view.position, step)};
        RowResult results[2];
        for (int i = 0; i < 2; i++) {
            world_set_clock(worlds[i], world_clock(worlds[i]) + 50);
            world_move(worlds[i], &row, 1, &results[i]);
        }
        cr_assert(are_alike(worlds, id, results), "the paths differ for body %ld, cheat %d",
                  (long)id, turn);
        refusals += results[0].verdict != VERDICT_ACCEPTED;
    }
    return refusals;
}

static BodyView spawn_in(World *world, const Frame *frame, const Places *places, Random *random,
                         Id id, const BodySettings *settings)
{
    BodyView view;
    Error error;
    for (int tries = 0; !body_spawn(
             world, id, pose_apply(&frame->pose, places_pick(places, random)), 0, settings, &error);
         tries++)
        cr_assert_lt(tries, 1000, "%s", error.message);
    cr_assert(body_get(world, id, &view, &error));
    return view;
}

/* Bodies start in that building, or with 0 on the ground. */
static void compare_on(const char *path, Id building)
{
    if (access(path, R_OK))
        cr_skip_test("%s is absent", path);
    static const double sizes[][3] = {
        {0.4, 1.8, 0.4}, {0.3, 1.8, 0.35}, {0.4, 1, 0.4}, {0.8, 3, 0.6}};
    Error error;
    Level *tuned = level_load(path, &(LevelOptions){0}, &error),
          *plain = level_load(path, &(LevelOptions){0}, &error);
    cr_assert(tuned && plain);
    grid_use_vectors(plain->ground.grid, false);
    World *worlds[] = {world_create(tuned), world_create(tuned), world_create(plain)};
    worlds[2]->has_fast_paths = false;
    Places places;
    Random random = {3};
    const Frame *frame = building ? frame_find(worlds[0], building) : &worlds[0]->ground;
    cr_assert(places_open_space(&places, frame->space));
    int refusals = 0;
    for (Id id = 1; id <= WALKERS; id++) {
        const double *size = sizes[id % (building ? 3 : 4)]; /* the last fits in no cottage */
        BodySettings settings = settings_default();
        settings.radius = size[0];
        settings.height = size[1];
        settings.step = size[2];
        settings.mask = 0;
        BodyView view = spawn_in(worlds[0], frame, &places, &random, id, &settings);
        for (int i = 1; i < 3; i++)
            cr_assert(body_spawn(worlds[i], id, view.position, 0, &settings, &error));
        cr_expect_eq(follow(worlds, &random, id), 0, "a walk of body %ld was refused", (long)id);
        refusals += cheat(worlds + 1, &random, id);
        /* The walker's clock keeps up with theirs. */
        world_set_clock(worlds[0], world_clock(worlds[1]));
    }
    cr_assert_gt(refusals, WALKERS);
    cr_assert_lt(worlds[1]->searched_rows, worlds[2]->searched_rows * 9 / 10);
    places_free(&places);
    for (int i = 0; i < 3; i++)
        world_free(worlds[i]);
    level_release(tuned);
    level_release(plain);
}

Test(agreement, the_tuned_and_plain_paths_judge_walks_and_cheats_alike_in_the_courtyard)
{
    compare_on("tests/fixtures/courtyard.obj", 0);
}

Test(agreement, and_in_the_dungeon)
{
    compare_on("../shared/levels/dungeon.obj", 0);
}

Test(agreement, and_in_the_deathmatch_map)
{
    compare_on("../shared/levels/zdm2.glb", 0);
}

Test(agreement, and_among_the_demos_buildings)
{
    compare_on("configs/demo.json", 0);
}

Test(agreement, and_in_the_inn)
{
    compare_on("configs/demo.json", 9001);
}

Test(agreement, and_in_a_cottage_that_is_turned)
{
    compare_on("configs/demo.json", 9003);
}

Test(agreement, and_on_a_heightmap)
{
    compare_on("tests/fixtures/knoll.v1.footing", 0);
}
