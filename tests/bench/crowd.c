/* Bodies that collide with each other on a plane, at two sizes of crowd, beside DetourCrowd. */
#include <stdio.h>
#include <stdlib.h>

#include "bake/bake.h"
#include "tests/bench/bench.h"
#include "tests/bench/ours.h"
#include "tests/bench/race.h"
#include "tests/support/faces.h"

#define AREA_FOR_EACH 20.0 /* m² */
#define ROWS 20
#define PLANE_HALF 250.0 /* metres: beyond where the larger crowd can walk */

enum {
    CLAIM,
    WALK,
    DETOUR,
    KINDS
};
enum {
    SMALL,
    LARGE,
    SIZES
};

static const size_t WALKERS[SIZES] = {1000, MOST_WALKERS};

/* Anywhere in a square, clear of those before it. */
static void scatter(Course *course, Random *random, double radius)
{
    double half = sqrt((double)course->walkers * AREA_FOR_EACH) / 2;
    for (size_t placed = 0; placed < course->walkers;) {
        Vec3 *feet = &course->starts[placed];
        feet->x = random_between(random, -half, half);
        feet->z = random_between(random, -half, half);
        size_t i = 0;
        while (i < placed && (fabs(course->starts[i].x - feet->x) > 2.1 * radius ||
                              vec3_distance(course->starts[i], *feet) > 2.1 * radius))
            i++;
        placed += i == placed;
    }
}

/* Each keeps one heading, and our walk says where that takes it. */
static bool plan(Course *course, const Mover *walk, double radius)
{
    Random random = {1};
    course->walkers = walk->walkers;
    course->rows = ROWS;
    scatter(course, &random, radius);
    if (!walk->start(walk->self, course, 0))
        return false;
    for (size_t row = 0; row < ROWS; row++) {
        Stride *strides = course->strides[row];
        for (size_t i = 0; i < course->walkers; i++)
            strides[i].velocity = row ? course->strides[0][i].velocity : any_velocity(&random);
        walk->prepare(walk->self, strides);
        walk->step(walk->self, strides);
        for (size_t i = 0; i < course->walkers; i++)
            strides[i].reached = walk->feet(walk->self, i);
    }
    return true;
}

static bool report(Bench *bench, const Mover *movers, const Timing *timings, Error *error)
{
    cJSON *json = cJSON_AddObjectToObject(bench->report, "crowd");
    for (size_t size = 0; size < SIZES; size++) {
        char key[24];
        snprintf(key, sizeof key, "%zu", WALKERS[size]);
        printf("\nA crowd of %s", key);
        cJSON *figures = cJSON_AddObjectToObject(json, key);
        race_report(&movers[size * KINDS], KINDS, &timings[size * KINDS], figures);
        if (!ours_were_accepted(&movers[size * KINDS + CLAIM], figures, error))
            return false;
    }
    const Timing *small = timings, *large = timings + KINDS;
    printf("\nOur moves a second over the peer's, in the larger crowd\n");
    bench_figure(bench->ratios, "detour_crowd", race_ratio(&large[CLAIM], &large[DETOUR]));
    bench_figure(bench->ratios, "detour_crowd_walk", race_ratio(&large[WALK], &large[DETOUR]));
    printf("\nA body's cost in the larger crowd over that in the smaller\n");
    cJSON *growth = cJSON_AddObjectToObject(json, "growth");
    for (size_t kind = 0; kind < KINDS; kind++)
        bench_figure(growth, movers[kind].key, race_ratio(&small[kind], &large[kind]));
    return true;
}

static bool measure(Bench *bench, const Mover *movers, Course *courses, double radius, Error *error)
{
    const Course *course_of[SIZES * KINDS];
    for (size_t i = 0; i < (size_t)SIZES * KINDS; i++) {
        course_of[i] = &courses[i / KINDS];
        if (!movers[i].self)
            return FAIL_MEMORY(error);
    }
    for (size_t size = 0; size < SIZES; size++)
        if (!plan(&courses[size], &movers[size * KINDS + WALK], radius))
            return FAIL(error, ERROR_BLOCKED, "the crowd can't be placed");
    Timing timings[SIZES * KINDS];
    return race_run(course_of, movers, COUNT_OF(timings), timings, error) &&
           report(bench, movers, timings, error);
}

bool bench_crowd(Bench *bench, Error *error)
{
    const double h = PLANE_HALF;
    const Vec3 corners[] = {{-h, 0, -h}, {-h, 0, h}, {h, 0, h}, {-h, 0, -h}, {h, 0, h}, {h, 0, -h}};
    Level *plane = level_bake_triangles(corners, 2, DEFAULT_GRAVITY, DEFAULT_SLOPE_LIMIT, error);
    if (!plane)
        return false;
    BodySettings body = settings_default();
    body.claims_hit_bodies = true;
    Venue venue = {.bounds = box_between(corners[0], corners[2]),
                   .radius = body.radius,
                   .height = body.height,
                   .step = body.step};
    Mover movers[SIZES * KINDS];
    for (size_t size = 0; size < SIZES; size++) {
        movers[size * KINDS + CLAIM] = claim_mover(plane, &body, WALKERS[size]);
        movers[size * KINDS + WALK] = walk_mover(plane, &body, WALKERS[size]);
        movers[size * KINDS + DETOUR] = detour_crowd_mover(&venue, WALKERS[size]);
    }
    Course *courses = calloc(SIZES, sizeof *courses);
    bool counts =
        courses ? measure(bench, movers, courses, body.radius, error) : FAIL_MEMORY(error);
    free(courses);
    for (size_t i = 0; i < COUNT_OF(movers); i++)
        movers[i].destroy(movers[i].self);
    level_release(plane);
    return counts;
}
