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
    if (!course_plan(course, bench->level, (Manner){.detour = &movers[DETOUR]}, error) ||
        !race_run(courses, movers, MOVER_COUNT, timings, error))
        return false;

    cJSON *json = cJSON_AddObjectToObject(bench->report, "moves");
    race_report(movers, MOVER_COUNT, timings, json);
    if (!ours_were_accepted(&movers[CLAIM], json, error))
        return false;
    printf("\nOur moves a second over the peer's\n");
    for (size_t i = 0; i < COUNT_OF(RATIOS); i++)
        bench_figure(bench->ratios, RATIOS[i].key,
                     race_ratio(&timings[RATIOS[i].ours], &timings[RATIOS[i].peer]));
    return true;
}

/* Bots turn in every row, and leave a wall when they meet one. */
static bool measure_steering(Bench *bench, const Mover *movers, Course *course, Error *error)
{
    const Mover pair[] = {movers[WALK], movers[DETOUR]};
    Timing timings[COUNT_OF(pair)];
    if (!course_plan(course, bench->level, (Manner){.steers = true, .detour = &movers[DETOUR]},
                     error) ||
        !race_run((const Course *[]){course, course}, pair, COUNT_OF(pair), timings, error))
        return false;
    printf("\nBots that steer");
    race_report(pair, COUNT_OF(pair), timings, cJSON_AddObjectToObject(bench->report, "steering"));
    bench_figure(bench->ratios, "detour_walk", race_ratio(&timings[0], &timings[1]));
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
    bool counts = course ? measure(bench, movers, course, error) &&
                               measure_steering(bench, movers, course, error)
                         : FAIL_MEMORY(error);
    free(course);
    for (int i = 0; i < MOVER_COUNT; i++)
        movers[i].destroy(movers[i].self);
    return counts;
}
