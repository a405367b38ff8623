/* Single moves on the level: our claim and walk beside Detour's and Bullet's. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bench.h"
#include "tests/bench/ours.h"
#include "tests/bench/race.h"

enum {
    CLAIM,
    WALK,
    DETOUR,
    BULLET,
    MOVER_COUNT
};

static const struct {
    const char *key;
    int ours, peer;
} RATIOS[] = {{"detour", CLAIM, DETOUR}, {"bullet", CLAIM, BULLET}, {"bullet_walk", WALK, BULLET}};

static bool measure(Bench *bench, const Mover *movers, Course *course, Error *error)
{
    for (int i = 0; i < MOVER_COUNT; i++)
        if (!movers[i].self)
            return FAIL(error, ERROR_INVALID, "%s can't take this level", movers[i].title);
    Timing timings[MOVER_COUNT];
    const Course *courses[MOVER_COUNT] = {course, course, course, course};
    if (!course_plan(course, bench->level, &movers[DETOUR], error) ||
        !race_run(courses, movers, MOVER_COUNT, timings, error))
        return false;

    cJSON *json = cJSON_AddObjectToObject(bench->report, "moves");
    race_report(movers, MOVER_COUNT, timings, json);
    if (!ours_were_accepted(&movers[CLAIM], json, error))
        return false;
    printf("\nOur moves a second over the peer's\n");
    for (size_t i = 0; i < COUNT_OF(RATIOS); i++) {
        double ratio = race_ratio(&timings[RATIOS[i].ours], &timings[RATIOS[i].peer]);
        cJSON_AddNumberToObject(bench->ratios, RATIOS[i].key, ratio);
        printf("  %-12s %8.2f\n", RATIOS[i].key, ratio);
    }
    return true;
}

bool bench_moves(Bench *bench, Error *error)
{
    Level *level = bench->level;
    BodySettings body = walker_settings();
    Venue venue = venue_of(level);
    if (!venue.triangle_count)
        return FAIL(error, ERROR_INVALID, "the level has no triangles");
    Mover movers[MOVER_COUNT] = {
        [CLAIM] = claim_mover(level, &body, COURSE_WALKERS),
        [WALK] = walk_mover(level, &body, COURSE_WALKERS),
        [DETOUR] = detour_mover(&venue),
        [BULLET] = bullet_mover(&venue),
    };
    Course *course = malloc(sizeof *course);
    bool counts = course ? measure(bench, movers, course, error) : FAIL_MEMORY(error);
    free(course);
    for (int i = 0; i < MOVER_COUNT; i++)
        movers[i].destroy(movers[i].self);
    return counts;
}
