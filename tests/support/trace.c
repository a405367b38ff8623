#include "tests/support/trace.h"

#include <criterion/criterion.h>
#include <stdio.h>

#include "base/random.h"

#define TICK_MS 50.0
#define STALL_EVERY_MS 4000.0

Trace trace_read(const char *path)
{
    Trace trace = {0};
    FILE *file = fopen(path, "r");
    cr_assert(file, "can't read %s", path);
    for (char line[256]; fgets(line, sizeof line, file);) {
        Footprint print;
        if (sscanf(line, "%ld,%ld,%lf,%lf,%lf", &print.body, &print.tick, &print.feet.x,
                   &print.feet.y, &print.feet.z) == 5 &&
            !ARRAY_PUSH(&trace, print))
            cr_assert_fail("out of memory");
    }
    fclose(file);
    return trace;
}

static double arrival_ms(double sent_ms, Network network, double stall_phase, Random *random)
{
    double ms = sent_ms + random_between(random, 0, network.jitter_ms);
    return ms + greater(network.stall_ms - fmod(ms + stall_phase, STALL_EVERY_MS), 0);
}

static void run_clock_to(World *world, double ms)
{
    while ((double)(world_ticks(world) + 1) * TICK_MS <= ms) {
        world_set_clock(world, (double)(world_ticks(world) + 1) * TICK_MS);
        world_tick(world);
    }
    world_set_clock(world, ms);
}

static void send_body(const Footprint *prints, size_t count, Level *level, Network network,
                      Random *random, TraceTally *tally)
{
    World *world = world_create(level);
    BodySettings settings = settings_default();
    Error error;
    cr_assert(body_spawn(world, 1, prints->feet, 0, &settings, &error), "%s", error.message);
    double stall_phase = random_between(random, 0, STALL_EVERY_MS);
    int64_t epoch = 0;
    for (size_t last = 0, i = network.every; i < count; i += network.every) {
        if (random_between(random, 0, 1) < network.loss)
            continue;
        run_clock_to(world, arrival_ms((double)(prints[i].tick - prints->tick) * TICK_MS, network,
                                       stall_phase, random));
        Row row = {1,
                   (int64_t)i,
                   epoch,
                   (double)(prints[i].tick - prints[last].tick) * TICK_MS,
                   prints[i].feet,
                   0};
        RowResult result;
        world_move(world, &row, 1, &result);
        last = i;
        tally->claims++;
        tally->corrected += result.verdict != VERDICT_ACCEPTED;
        if (result.verdict != VERDICT_ACCEPTED)
            epoch = result.epoch + body_teleport(world, 1, prints[i].feet, 0, &error);
    }
    world_free(world);
}

TraceTally trace_send(const Trace *trace, Level *level, Network network)
{
    TraceTally tally = {0};
    Random random = {1};
    for (size_t first = 0, end = 0; first < trace->count; first = end) {
        while (end < trace->count && trace->items[end].body == trace->items[first].body)
            end++;
        for (size_t start = first; start < first + network.every && start < end; start++)
            send_body(trace->items + start, end - start, level, network, &random, &tally);
    }
    return tally;
}
