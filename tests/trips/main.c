/* Prints how many of the trips in some folders of traces a follower makes, by level. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nav/tile_cache.h"
#include "tests/support/fairness.h"
#include "tests/support/trips.h"

#define LEAST_SHARE 0.95

static const char *const RESULTS[TRIP_RESULT_COUNT] = {"made", "no room", "no path", "late",
                                                       "elsewhere"};

static void list_failure(const HonestTrace *trace, const Trip *trip)
{
    Vec3 from = trip->first->feet, to = trip->last->feet, at = trip->ended;
    printf("  %s:%" PRIu32 "-%" PRIu32
           ": %s, from %.2f %.2f %.2f to %.2f %.2f %.2f, at %.2f %.2f %.2f\n",
           basename(trace->path), trip->first->line, trip->last->line, RESULTS[trip->result],
           from.x, from.y, from.z, to.x, to.y, to.z, at.x, at.y, at.z);
}

static bool is_on(const HonestTrace *trace, const HonestTrace *other)
{
    return !trace->is_case && strcmp(trace->level_path, other->level_path) == 0;
}

/* Of that trace's level, unless an earlier one was on it. False if too few are made. */
static bool report_level(const HonestTraces *traces, const HonestTrace *first, bool lists)
{
    for (const HonestTrace *trace = traces->items; trace < first; trace++)
        if (is_on(trace, first))
            return true;
    size_t counts[TRIP_RESULT_COUNT] = {0}, total = 0;
    TileCache *tiles = tile_cache_create(NULL, TILE_CACHE_BYTES);
    bool ok = tiles != NULL;
    for (const HonestTrace *trace = first; ok && trace < traces->items + traces->count; trace++) {
        Trips trips = {0};
        ok = !is_on(trace, first) || trips_try(&trace->trace, first->level, tiles, &trips);
        for (size_t i = 0; i < trips.count; i++, total++) {
            counts[trips.items[i].result]++;
            if (lists && trips.items[i].result != TRIP_MADE)
                list_failure(trace, &trips.items[i]);
        }
        free(trips.items);
    }
    double share = (double)counts[TRIP_MADE] / (double)(total - counts[TRIP_NO_ROOM]);
    printf("%-20s%9.2f%%", basename(first->level_path), 100 * share);
    for (int i = 0; i < TRIP_RESULT_COUNT; i++)
        printf("%10zu", counts[i]);
    puts("");
    tile_cache_release(tiles);
    return ok && share >= LEAST_SHARE;
}

int main(int argc, char **argv)
{
    bool lists = argc > 1 && strcmp(argv[1], "--list") == 0, ok = true;
    HonestTraces traces = {0};
    Error error;
    for (int i = 1 + lists; i < argc; i++)
        if (!traces_add_folder(&traces, argv[i], &error)) {
            fprintf(stderr, "trips: %s\n", error.message);
            return 1;
        }
    printf("%-30s", "Level");
    for (int i = 0; i < TRIP_RESULT_COUNT; i++)
        printf("%10s", RESULTS[i]);
    puts("");
    for (size_t i = 0; i < traces.count; i++)
        ok &= traces.items[i].is_case || report_level(&traces, &traces.items[i], lists);
    traces_free(&traces);
    return !ok;
}
