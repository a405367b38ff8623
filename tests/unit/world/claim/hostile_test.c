#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bake/bake.h"
#include "tests/support/hostile.h"
#include "tests/support/oracle.h"

static void besiege(const char *path)
{
    Error error;
    Level *level = level_load(path, &(LevelOptions){0}, &error);
    cr_assert_not_null(level, "%s", error.message);
    HostileTally tally = hostile_run(level, hostile_seed(), hostile_rows());
    level_release(level);

    if (getenv("FOOTING_HOSTILE_ROWS")) {
        printf("%-34s %zu rows, %zu crossings; verdicts", path, tally.rows, tally.crossings);
        for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
            printf("  %d: %4.1f%%", verdict,
                   100.0 * (double)tally.verdicts[verdict] / (double)tally.rows);
        puts("");
        fflush(stdout);
    }
    cr_expect_eq(tally.crossings, 0, "%zu rows crossed a triangle", tally.crossings);
    cr_expect_geq(tally.verdicts[VERDICT_WALL] * 5, tally.rows,
                  "only %zu of %zu rows were stopped by a wall", tally.verdicts[VERDICT_WALL],
                  tally.rows);
}

Test(hostile, nobody_gets_through_the_courtyard)
{
    besiege("tests/fixtures/courtyard.obj");
}

#define SAMPLE_LEVEL(name, extension)                                                              \
    Test(hostile, nobody_gets_through_##name)                                                      \
    {                                                                                              \
        const char *path = "../shared/levels/" #name extension;                                    \
        if (access(path, R_OK))                                                                    \
            cr_skip_test("%s is absent", path);                                                    \
        besiege(path);                                                                             \
    }

SAMPLE_LEVEL(dungeon, ".obj")
SAMPLE_LEVEL(nav_test, ".obj")
SAMPLE_LEVEL(test_map01, ".obj")
SAMPLE_LEVEL(town_model, ".gltf")
SAMPLE_LEVEL(undulating, ".obj")
SAMPLE_LEVEL(zdm2, ".glb")

Test(oracle, finds_each_of_many_triangles)
{
    static Triangle faces[3000];
    for (size_t i = 0; i < COUNT_OF(faces); i++) {
        Vec3 at = {(double)(i * 37 % 3000 % 50), 0, floor((double)(i * 37 % 3000) / 50)};
        faces[i] = (Triangle){.a = at,
                              .b = vec3_add(at, vec3(0.5, 0, 0)),
                              .c = vec3_add(at, vec3(0, 0, 0.5)),
                              .flags = FACE_SOLID};
    }
    Oracle *oracle = oracle_create(faces, COUNT_OF(faces));
    long found = 0;
    for (long i = 0; i < (long)COUNT_OF(faces); i++) {
        Vec3 above = vec3_add(faces[i].a, vec3(0.1, 1, 0.1));
        found += oracle_crossing(oracle, above, vec3_raised(above, -2)) == i;
    }
    cr_expect_eq(found, (long)COUNT_OF(faces));
    oracle_free(oracle);
}

Test(oracle, sees_a_crossing_from_either_side_and_on_an_edge_but_not_a_near_miss)
{
    Triangle faces[70] = {0};
    faces[69] = (Triangle){.a = {0, 0, 0}, .b = {2, 0, 0}, .c = {0, 2, 0}, .flags = FACE_SOLID};
    Oracle *oracle = oracle_create(faces, COUNT_OF(faces));
    cr_expect_eq(oracle_crossing(oracle, vec3(0.5, 0.5, -1), vec3(0.5, 0.5, 1e-9)), 69);
    cr_expect_eq(oracle_crossing(oracle, vec3(0.5, 0.5, 1), vec3(0.5, 0.5, -1)), 69);
    cr_expect_eq(oracle_crossing(oracle, vec3(1, 1, 1), vec3(1, 1, -1)), 69);
    cr_expect_eq(oracle_crossing(oracle, vec3(1, 1.001, 1), vec3(1, 1.001, -1)), ORACLE_CLEAR);
    cr_expect_eq(oracle_crossing(oracle, vec3(0.5, 0.5, 1), vec3(0.5, 0.5, 1e-9)), ORACLE_CLEAR);
    oracle_free(oracle);
}
