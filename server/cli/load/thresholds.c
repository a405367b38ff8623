#include "cli/load/thresholds.h"

#include <stdio.h>

#include "base/array.h"

static double honest_corrections(const Tally *tally)
{
    uint64_t rows = tally->ferry.corrections + tally->tour.corrections + tally->carts.corrections;
    for (int verdict = VERDICT_ACCEPTED + 1; verdict < VERDICT_COUNT; verdict++)
        rows += tally->honest[verdict];
    return (double)rows;
}

bool thresholds_check(const Tally *tally, const Load *load, Error *error)
{
    const struct {
        const char *flag, *figure;
        double bound, measured;
        bool is_most;
    } thresholds[] = {
        {"max-p99-ms", "p99 latency in ms", load->max_p99_ms, tally_percentile(tally, 0.99), true},
        {"min-moves", "moves per second", load->min_moves, tally_moves_per_second(tally), false},
        {"max-corrected", "honest rows not accepted", load->max_corrected,
         honest_corrections(tally), true},
        {"min-caught", "share of cheats caught", load->min_caught,
         (double)tally->cheats_caught / greater((double)tally->cheats, 1), false},
    };
    int given = 0, missed = 0;
    for (size_t i = 0; i < COUNT_OF(thresholds); i++) {
        double bound = thresholds[i].bound, measured = thresholds[i].measured;
        if (isnan(bound))
            continue;
        given++;
        if (thresholds[i].is_most ? measured <= bound : measured >= bound)
            continue;
        missed++;
        fprintf(stderr, "Missed: %s: %g, and --%s is %g\n", thresholds[i].figure, measured,
                thresholds[i].flag, bound);
    }
    if (given && *load->interrupted)
        return FAIL(error, ERROR_LIMIT, "the run was interrupted, so it can't meet its thresholds");
    return !missed || FAIL(error, ERROR_LIMIT, "the run missed %d of %d thresholds", missed, given);
}
