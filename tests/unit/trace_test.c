/* Honest movement that other engines made, sent over good and bad networks. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/fairness.h"

#define SAMPLES "../shared/traces"

static HonestTraces traces;

static void free_traces(void)
{
    traces_free(&traces);
}

TestSuite(trace, .fini = free_traces);

static void open_folder(const char *folder)
{
    if (access(folder, R_OK))
        cr_skip_test("%s is absent", folder);
    Error error;
    cr_assert(traces_add_folder(&traces, folder, &error), "%s", error.message);
}

/* Corrections in a million claims. */
static double rate_of(const Engine *engine, BodySettings settings, Network network)
{
    size_t samples = 0, claims = 0, corrected = 0;
    for (const HonestTrace *trace = traces.items; trace < traces.items + traces.count; trace++) {
        if (trace->engine != engine || trace->is_case)
            continue;
        Playback playback = trace_play(trace, settings, network);
        samples += trace->trace.samples.count;
        claims += playback.claims;
        corrected += playback.faults.count;
        free(playback.faults.items);
    }
    cr_assert_gt(claims, samples / 2, "few of %s's rows were sent", engine->name);
    return 1e6 * (double)corrected / (double)claims;
}

/* A fault counts once however many rows are sent, so fewer rows give a higher rate. */
static void expect_fair(const Engine *engine, const NamedNetwork *named)
{
    Network network = named->network;
    double rate = rate_of(engine, engine_settings(engine, true), network);
    cr_expect_leq(rate * (1 - network.loss) / (double)(network.skipped + 1), engine->most,
                  "%s at %s: %.0f in a million", engine->name, named->name, rate);
}

Test(trace, each_engines_quirks_stand_under_its_preset)
{
    open_folder("tests/fixtures/traces");
    for (const Engine *engine = ENGINES; engine < ENGINES + ENGINE_COUNT; engine++)
        for (size_t i = 0; i < NETWORK_COUNT && engine != engine_named("physx"); i++)
            expect_fair(engine, &NETWORKS[i]);
}

Test(trace, but_not_under_a_stricter_engines)
{
    static const char *const names[] = {"rapier", "godot", "havok", "quake", "three"};
    open_folder("tests/fixtures/traces");
    BodySettings jolt = engine_settings(engine_named("jolt"), true);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect_gt(rate_of(engine_named(names[i]), jolt, (Network){0}), 1000, "%s", names[i]);
}

Test(trace, each_engine_keeps_to_its_rate_on_the_sample_levels)
{
    open_folder(SAMPLES);
    for (const Engine *engine = ENGINES; engine < ENGINES + ENGINE_COUNT; engine++) {
        for (size_t i = 0; i < NETWORK_COUNT; i++)
            expect_fair(engine, &NETWORKS[i]);
        double rate = rate_of(engine, engine_settings(engine, false), (Network){0});
        cr_expect_leq(rate, engine->most_plain, "%s with no preset: %.0f in a million",
                      engine->name, rate);
    }
}

Test(trace, each_case_stands_unless_it_goes_through_the_back_of_a_face)
{
    open_folder(SAMPLES "/cases");
    for (const HonestTrace *trace = traces.items; trace < traces.items + traces.count; trace++) {
        bool goes_through =
            strstr(trace->path, "through-back-of") || strstr(trace->path, "into-inside-out");
        Playback playback = trace_play(trace, engine_settings(trace->engine, true), (Network){0});
        cr_expect(playback.claims > 0 && (playback.faults.count > 0) == goes_through, "%s",
                  trace->path);
        free(playback.faults.items);
    }
}
