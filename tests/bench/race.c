#include "tests/bench/race.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/bench.h"

static bool run_round(const Course *course, const Mover *mover, size_t round, Timing *timing)
{
    /* A mover too slow for all the walkers takes another share of them in each round. */
    size_t first = round % (course->walkers / mover->walkers) * mover->walkers;
    if (!mover->start(mover->self, course, first))
        return false;
    Vec3 feet[MOST_WALKERS];
    for (size_t i = 0; i < mover->walkers; i++)
        feet[i] = mover->feet(mover->self, i);

    double ns = 0;
    for (size_t row = 0; row < course->rows; row++) {
        /* The copy brings the input into the cache for all movers alike. */
        Stride strides[MOST_WALKERS];
        memcpy(strides, &course->strides[row][first], mover->walkers * sizeof *strides);
        if (mover->prepare)
            mover->prepare(mover->self, strides);
        double began = thread_ns();
        mover->step(mover->self, strides);
        ns += thread_ns() - began;

        for (size_t i = 0; i < mover->walkers; i++) {
            Vec3 reached = mover->feet(mover->self, i);
            timing->touches += stride_touched(&strides[i], feet[i], reached);
            timing->metres += vec2_length(vec2_of(vec3_sub(reached, feet[i])));
            feet[i] = reached;
        }
    }
    double moves = (double)mover->walkers * (double)course->rows;
    timing->moves += moves;
    timing->ns[round] = ns / moves;
    return true;
}

bool race_run(const Course *const *courses, const Mover *movers, size_t count, Timing *timings,
              Error *error)
{
    memset(timings, 0, count * sizeof *timings);
    for (size_t round = 0; round < RACE_ROUNDS; round++)
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = (round + turn) % count;
            if (!run_round(courses[i], &movers[i], round, &timings[i]))
                return FAIL(error, ERROR_BLOCKED, "%s can't place its walkers", movers[i].title);
        }
    return true;
}

int race_compare(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double race_median(const double rounds[RACE_ROUNDS])
{
    double sorted[RACE_ROUNDS];
    memcpy(sorted, rounds, sizeof sorted);
    qsort(sorted, RACE_ROUNDS, sizeof *sorted, race_compare);
    return sorted[RACE_ROUNDS / 2];
}

double race_ratio(const Timing *ours, const Timing *peer)
{
    double ratios[RACE_ROUNDS];
    for (size_t round = 0; round < RACE_ROUNDS; round++)
        ratios[round] = peer->ns[round] / ours->ns[round];
    return race_median(ratios);
}

void race_report(const Mover *movers, size_t count, const Timing *timings, cJSON *json)
{
    printf("\n%-30s %10s %12s %9s %9s\n", "", "ns a move", "moves/s", "touching", "m a move");
    for (size_t i = 0; i < count; i++) {
        const Timing *timing = &timings[i];
        double ns = race_median(timing->ns);
        double touching = timing->touches / timing->moves, metres = timing->metres / timing->moves;
        printf("%-30s %10.0f %12.0f %8.0f%% %9.3f\n", movers[i].title, ns, 1e9 / ns, touching * 100,
               metres);

        cJSON *figures = cJSON_AddObjectToObject(json, movers[i].key);
        cJSON_AddNumberToObject(figures, "ns_per_move", ns);
        cJSON_AddNumberToObject(figures, "moves_per_second", 1e9 / ns);
        cJSON_AddNumberToObject(figures, "moves", timing->moves);
        cJSON_AddNumberToObject(figures, "touching", touching);
        cJSON_AddNumberToObject(figures, "metres_per_move", metres);
        cJSON_AddItemToObject(figures, "rounds_ns",
                              cJSON_CreateDoubleArray(timing->ns, RACE_ROUNDS));
    }
}
