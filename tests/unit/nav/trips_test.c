#include <criterion/criterion.h>
#include <unistd.h>

#include "nav/tile_cache.h"
#include "tests/support/fairness.h"
#include "tests/support/trips.h"

static void assert_trips_are_made(const char *path, size_t least)
{
    HonestTraces traces = {0};
    Trips trips = {0};
    Error error;
    TileCache *tiles = tile_cache_create(NULL, TILE_CACHE_BYTES);
    cr_assert(traces_add(&traces, path, NULL, &error), "%s", error.message);
    cr_assert(trips_try(&traces.items[0].trace, traces.items[0].level, tiles, &trips));
    size_t made = 0;
    for (size_t i = 0; i < trips.count; i++)
        made += trips.items[i].result == TRIP_MADE;
    cr_expect(made >= least && made * 100 >= trips.count * 95, "%zu of %zu", made, trips.count);
    free(trips.items);
    tile_cache_release(tiles);
    traces_free(&traces);
}

Test(trips, a_follower_makes_those_of_players_in_the_playground)
{
    assert_trips_are_made("tests/fixtures/traces/havok-playground.csv", 1);
}

Test(trips, a_follower_makes_those_of_a_sample_trace)
{
    static const char path[] = "../shared/traces/nav_test.csv";
    if (access(path, R_OK) != 0)
        cr_skip_test("%s is not there", path);
    assert_trips_are_made(path, 150);
}
