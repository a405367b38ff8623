/* Parts of the mover that must agree, on long seeded walks over real levels. */
#include <criterion/criterion.h>
#include <unistd.h>

#include "bake/bake.h"
#include "tests/support/places.h"
#include "world/state/types.h"

#define WALKERS 120
#define ROWS 150

/* Walks one body in `worlds[0]`, and claims each position in the others. Gives the refusals. */
static int follow(World *const worlds[3], Random *random, Id id)
{
    double heading = 0;
    for (int seq = 1; seq <= ROWS && !world_body(worlds[0], id)->lost; seq++) {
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
        const Body *tuned = world_body(worlds[1], id), *plain = world_body(worlds[2], id);
        if (results[1].verdict != results[2].verdict ||
            !vec3_equal(tuned->velocity, plain->velocity) || tuned->arc.base != plain->arc.base ||
            tuned->budget.reserve != plain->budget.reserve ||
            tuned->plunge.speed != plain->plunge.speed || tuned->surface != plain->surface ||
            tuned->stance != plain->stance)
            cr_assert_fail("the tuned and the plain path differ for body %ld, row %d", (long)id,
                           seq);
        if (results[1].verdict != VERDICT_ACCEPTED)
            return !world_body(worlds[0], id)->lost;
    }
    return 0;
}

static void compare_on(const char *path)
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
    worlds[2]->strolls = false;
    Places places;
    Random random = {3};
    cr_assert(places_open(&places, tuned));
    for (Id id = 1; id <= WALKERS; id++) {
        const double *size = sizes[id % 4];
        BodySettings settings = settings_default();
        settings.radius = size[0];
        settings.height = size[1];
        settings.step = size[2];
        settings.mask = 0;
        BodyView view;
        cr_assert(places_spawn(&places, &random, worlds[0], id, &settings, &view));
        for (int i = 1; i < 3; i++)
            cr_assert(body_spawn(worlds[i], id, view.position, 0, &settings, &error));
        cr_expect_eq(follow(worlds, &random, id), 0, "a walk of body %ld was refused", (long)id);
    }
    places_free(&places);
    for (int i = 0; i < 3; i++)
        world_free(worlds[i]);
    level_release(tuned);
    level_release(plain);
}

Test(agreement, claims_accept_every_walk_alike_on_the_tuned_and_plain_paths_in_the_courtyard)
{
    compare_on("tests/fixtures/courtyard.obj");
}

Test(agreement, and_in_the_dungeon)
{
    compare_on("../shared/levels/dungeon.obj");
}

Test(agreement, and_in_the_deathmatch_map)
{
    compare_on("../shared/levels/zdm2.glb");
}

Test(agreement, and_among_the_demos_buildings)
{
    compare_on("configs/demo.json");
}

Test(agreement, and_on_a_heightmap)
{
    compare_on("tests/fixtures/knoll.v1.footing");
}
