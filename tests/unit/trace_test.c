/* Honest movement that other engines made, sent over good and bad networks. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/fairness.h"

static void expect_rate(const HonestTraces *traces, const Engine *engine, bool with_preset,
                        const NamedNetwork *network, double most)
{
    size_t samples = 0, claims = 0, corrected = 0;
    for (const HonestTrace *trace = traces->items; trace < traces->items + traces->count; trace++) {
        if (trace->engine != engine || trace->is_case)
            continue;
        Playback playback =
            trace_play(trace, engine_settings(engine, with_preset), network->network);
        samples += trace->trace.samples.count;
        claims += playback.claims;
        corrected += playback.faults.count;
        free(playback.faults.items);
    }
    cr_expect_geq(claims, samples * 3 / 4, "%s at %s: few rows were sent", engine->name,
                  network->name);
    cr_expect_leq(1e6 * (double)corrected, most * (double)claims,
                  "%s at %s, %s its preset: %zu of %zu corrected", engine->name, network->name,
                  with_preset ? "with" : "without", corrected, claims);
}

Test(trace, jolt_is_not_corrected_on_the_sample_levels)
{
    if (access("../shared/traces", R_OK))
        cr_skip_test("../shared/traces is absent");
    HonestTraces traces = {0};
    Error error;
    cr_assert(traces_add_folder(&traces, "../shared/traces", &error), "%s", error.message);
    for (size_t i = 0; i < NETWORK_COUNT; i++)
        expect_rate(&traces, &ENGINES[0], false, &NETWORKS[i], ENGINES[0].most_plain);
    traces_free(&traces);
}
