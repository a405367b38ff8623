/* Honest movement that an unrelated engine made, sent over good and bad networks. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bake/bake.h"
#include "tests/support/trace.h"

static const struct {
    const char *name;
    Network network;
    double one_in; /* at most one claim in this many may be corrected */
} NETWORKS[] = {
    {"20 rows a second", {.every = 1}, 10000},
    {"10 rows a second", {.every = 2}, 2000},
    {"5 rows a second", {.every = 4}, 2000},
    {"200 ms jitter, 0.8 s stalls", {.every = 1, .jitter_ms = 200, .stall_ms = 800}, 2000},
    {"a fifth of the rows lost", {.every = 1, .loss = 0.2}, 2000},
    {"10 a second, jitter, stalls", {.every = 2, .jitter_ms = 200, .stall_ms = 800}, 2000},
};

static void send_over_each_network(const char *level_path, const char *trace_path)
{
    if (access(trace_path, R_OK))
        cr_skip_test("%s is absent", trace_path);
    Error error;
    Level *level = level_load(level_path, &(LevelOptions){0}, &error);
    cr_assert(level, "%s", error.message);
    Trace trace = trace_read(trace_path);
    for (size_t i = 0; i < COUNT_OF(NETWORKS); i++) {
        TraceTally tally = trace_send(&trace, level, NETWORKS[i].network);
        if (getenv("FOOTING_TRACE_TABLE"))
            printf("%-32s %-30s %7zu claims, %zu corrected\n", trace_path, NETWORKS[i].name,
                   tally.claims, tally.corrected);
        cr_expect_gt(tally.claims, trace.count / 2);
        cr_expect_leq((double)tally.corrected * NETWORKS[i].one_in, (double)tally.claims,
                      "%s: %zu of %zu corrected", NETWORKS[i].name, tally.corrected, tally.claims);
    }
    fflush(stdout);
    free(trace.items);
    level_release(level);
}

Test(trace, honest_players_are_not_corrected_in_the_dungeon)
{
    send_over_each_network("../shared/levels/dungeon.obj", "../shared/traces/dungeon.csv");
}

Test(trace, nor_on_the_test_level)
{
    send_over_each_network("../shared/levels/nav_test.obj", "../shared/traces/nav_test.csv");
}

Test(trace, nor_on_the_deathmatch_map)
{
    send_over_each_network("../shared/levels/zdm2.glb", "../shared/traces/zdm2.csv");
}

Test(trace, nor_on_a_level_of_your_own)
{
    const char *level = getenv("FOOTING_TRACE_LEVEL"), *trace = getenv("FOOTING_TRACE");
    if (!level || !trace || !*trace)
        cr_skip_test("give `make traces` a LEVEL and a TRACE");
    send_over_each_network(level, trace);
}
