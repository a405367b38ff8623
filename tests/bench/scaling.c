/* What a claim and a walk cost with ten times the bodies, and with ten times the triangles. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bake/bake.h"
#include "tests/bench/bench.h"
#include "tests/bench/ours.h"
#include "tests/bench/race.h"
#include "tests/support/faces.h"

#define TIMES 10
#define ROWS 20
#define TILES_IN_A_ROW 5
#define TILE_GAP 4 /* metres */

enum {
    PLAIN,
    BODIES,
    TILED,
    FINER,
    CASES
};
enum {
    CLAIM,
    WALK,
    KINDS
};

static const char *const KEYS[CASES] = {"plain", "bodies", "tiled", "finer"};

/* Each of these writes what one triangle becomes, and returns the place after its corners. */
typedef Vec3 *Multiplier(Vec3 *at, const Space *ground, size_t index);

static Vec3 *put_triangle(Vec3 *at, Vec3 a, Vec3 b, Vec3 c)
{
    at[0] = a;
    at[1] = b;
    at[2] = c;
    return at + 3;
}

static Vec3 tile_offset(const Space *ground, size_t tile)
{
    Vec3 size = vec3_sub(ground->bounds.max, ground->bounds.min);
    size_t column = tile % TILES_IN_A_ROW, row = tile / TILES_IN_A_ROW;
    return vec3((double)column * ceil(size.x + TILE_GAP), 0, (double)row * ceil(size.z + TILE_GAP));
}

static Vec3 *put_once(Vec3 *at, const Space *ground, size_t index)
{
    const Triangle *triangle = &ground->triangles.items[index];
    return put_triangle(at, triangle->a, triangle->b, triangle->c);
}

static Vec3 *put_tiled(Vec3 *at, const Space *ground, size_t index)
{
    for (size_t tile = 0; tile < TIMES; tile++)
        for (const Vec3 *end = put_once(at, ground, index); at < end; at++)
            *at = vec3_add(*at, tile_offset(ground, tile));
    return at;
}

static Vec3 thirds(const Triangle *triangle, int to_b, int to_c)
{
    Vec3 along = vec3_add(vec3_scale(vec3_sub(triangle->b, triangle->a), to_b / 3.0),
                          vec3_scale(vec3_sub(triangle->c, triangle->a), to_c / 3.0));
    return vec3_add(triangle->a, along);
}

/* Edges are cut in three, which makes nine. In every second triangle one of those is cut in three
 * again, so that there are ten on average and neighbours still share their corners. */
static Vec3 *put_finer(Vec3 *at, const Space *ground, size_t index)
{
    const Triangle *t = &ground->triangles.items[index];
    for (int i = 0; i < 3; i++)
        for (int j = 0; i + j < 3; j++) {
            at = put_triangle(at, thirds(t, i, j), thirds(t, i + 1, j), thirds(t, i, j + 1));
            if (i + j < 2)
                at = put_triangle(at, thirds(t, i + 1, j), thirds(t, i + 1, j + 1),
                                  thirds(t, i, j + 1));
        }
    if (index % 2 == 0)
        return at;
    Vec3 a = at[-3], b = at[-2], c = at[-1];
    Vec3 middle = vec3_scale(vec3_add(vec3_add(a, b), c), 1 / 3.0);
    return put_triangle(put_triangle(put_triangle(at - 3, a, b, middle), b, c, middle), c, a,
                        middle);
}

static Level *bake_variant(const Bench *bench, Multiplier *multiply, Error *error)
{
    const Level *level = bench->level;
    Vec3 *corners = calloc(level->ground.triangles.count * TIMES, 3 * sizeof *corners);
    if (!corners) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    Vec3 *end = corners;
    for (size_t i = 0; i < level->ground.triangles.count; i++)
        if (level->ground.triangles.items[i].flags & FACE_BLOCKS_MOVE)
            end = multiply(end, &level->ground, i);
    Level *variant = level_bake_triangles(corners, (size_t)(end - corners) / 3, level->gravity,
                                          level->slope_limit, error);
    free(corners);
    if (variant && variant->ground.grid &&
        cJSON_IsTrue(cJSON_GetObjectItem(bench->report, "portable")))
        grid_use_vectors(variant->ground.grid, false);
    return variant;
}

/* The same walks: over again for more walkers, and shared among the tiles of `tiled`, if given. */
static void copy_walks(Course *copy, const Course *course, size_t walkers, const Space *tiled)
{
    copy->walkers = walkers;
    copy->rows = ROWS;
    for (size_t i = 0; i < walkers; i++) {
        Vec3 offset = tiled ? tile_offset(tiled, i % TIMES) : vec3(0, 0, 0);
        copy->starts[i] = vec3_add(course->starts[i % course->walkers], offset);
        for (size_t row = 0; row < ROWS; row++) {
            Stride stride = course->strides[row][i % course->walkers];
            copy->strides[row][i] = (Stride){stride.velocity, vec3_add(stride.reached, offset)};
        }
    }
}

static bool report(Bench *bench, Level *const *levels, const Mover *movers, const Timing *timings,
                   Error *error)
{
    cJSON *all = cJSON_AddObjectToObject(bench->report, "scaling");
    for (size_t i = 0; i < CASES; i++) {
        cJSON *json = cJSON_AddObjectToObject(all, KEYS[i]);
        size_t triangles = levels[i]->ground.triangles.count, first = i * KINDS;
        cJSON_AddNumberToObject(json, "triangles", (double)triangles);
        printf("\nScaling, %s: %zu bodies on %zu triangles", KEYS[i], movers[first].walkers,
               triangles);
        race_report(&movers[first], KINDS, &timings[first], json);
        if (!ours_were_accepted(&movers[first + CLAIM], json, error))
            return false;
        if (i == PLAIN)
            continue;
        bench_figure(json, "claim_growth", race_ratio(&timings[CLAIM], &timings[first + CLAIM]));
        bench_figure(json, "walk_growth", race_ratio(&timings[WALK], &timings[first + WALK]));
    }
    return true;
}

static bool measure(Bench *bench, Level *const *levels, const Course *course, Error *error)
{
    Course *courses = calloc(CASES, sizeof *courses);
    if (!courses)
        return FAIL_MEMORY(error);
    BodySettings body = walker_settings();
    Mover movers[CASES * KINDS];
    const Course *course_of[CASES * KINDS];
    bool made = true;
    for (size_t i = 0; i < CASES; i++) {
        size_t walkers = course->walkers * (i == BODIES ? TIMES : 1), first = i * KINDS;
        copy_walks(&courses[i], course, walkers, i == TILED ? &bench->level->ground : NULL);
        movers[first + CLAIM] = claim_mover(levels[i], &body, walkers);
        movers[first + WALK] = walk_mover(levels[i], &body, walkers);
        course_of[first + CLAIM] = course_of[first + WALK] = &courses[i];
        made = made && movers[first + CLAIM].self && movers[first + WALK].self;
    }
    Timing timings[CASES * KINDS];
    bool counts = (made || FAIL_MEMORY(error)) &&
                  race_run(course_of, movers, COUNT_OF(movers), timings, error) &&
                  report(bench, levels, movers, timings, error);
    for (size_t i = 0; i < COUNT_OF(movers); i++)
        movers[i].destroy(movers[i].self);
    free(courses);
    return counts;
}

bool bench_scaling(Bench *bench, Error *error)
{
    static Multiplier *const multipliers[CASES] = {put_once, put_once, put_tiled, put_finer};
    Level *levels[CASES];
    size_t baked = 0;
    for (; baked < CASES; baked++) {
        levels[baked] = bake_variant(bench, multipliers[baked], error);
        if (!levels[baked])
            break;
    }
    /* Planned on the plain variant, since the others too have only the level's triangles. */
    Course *course = baked == CASES ? course_on(levels[PLAIN], error) : NULL;
    bool counts = course && measure(bench, levels, course, error);
    free(course);
    while (baked)
        level_release(levels[--baked]);
    return counts;
}
