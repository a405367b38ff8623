#include "cli/load/report.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"

#define LEAST_MS 0.001
#define BUCKET_GROWTH 1.01

static const struct {
    const char *name;
    double share;
} PERCENTILES[] = {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"p999", 0.999}, {"max", 1}};

void tally_latency(Tally *tally, double ms)
{
    double bucket = ceil(log(greater(ms, LEAST_MS) / LEAST_MS) / log(BUCKET_GROWTH));
    tally->latencies[(size_t)lesser(bucket, LATENCY_BUCKETS - 1)]++;
    tally->worst_ms = greater(tally->worst_ms, ms);
    tally->calls++;
}

uint64_t tally_moves(const Tally *tally)
{
    uint64_t moves = 0;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        moves += tally->honest[verdict] + tally->cheating[verdict];
    return moves;
}

double tally_percentile(const Tally *tally, double share)
{
    uint64_t calls = 0;
    for (int bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
        calls += tally->latencies[bucket];
        if ((double)calls >= share * (double)tally->calls)
            return lesser(LEAST_MS * pow(BUCKET_GROWTH, bucket), tally->worst_ms);
    }
    return tally->worst_ms;
}

double tally_moves_per_second(const Tally *tally)
{
    return tally->seconds > 0 ? (double)tally_moves(tally) / tally->seconds : 0;
}

static void print_text(const Tally *tally, const Load *load)
{
    printf("%" PRIu64 " moves in %.2f s: %.0f moves per second, of %.0f offered\n",
           tally_moves(tally), tally->seconds, tally_moves_per_second(tally),
           load->bodies * load->rate);
    printf("Latency in ms, from when each batch was due:");
    for (size_t i = 0; i < COUNT_OF(PERCENTILES); i++)
        printf("  %s %.2f", PERCENTILES[i].name, tally_percentile(tally, PERCENTILES[i].share));
    printf("\n\n%-12s %12s %12s\n", "Verdict", "honest", "cheats");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        printf("%d %-10s %12" PRIu64 " %12" PRIu64 "\n", verdict, verdict_name(verdict),
               tally->honest[verdict], tally->cheating[verdict]);
    if (tally->cheats)
        printf("\nCheats caught: %zu of %zu\n", tally->cheats_caught, tally->cheats);
    const FerryTally *ferry = &tally->ferry;
    if (load->ferry)
        printf("\nFerry: crossings %" PRIu64 ", boardings %" PRIu64 ", landings %" PRIu64
               ", corrections %" PRIu64 " in %" PRIu64 " claims\n",
               ferry->crossings, ferry->boardings, ferry->landings, ferry->corrections,
               ferry->claims);
    const BaseTally *base = &tally->base;
    if (load->base_count)
        printf("\nBase: pieces placed %" PRIu64 ", blocked %" PRIu64 ", removed %" PRIu64 "\n",
               base->placed, base->blocked, base->removed);
    const TourTally *tour = &tally->tour;
    if (load->waypoint_count)
        printf("\nTour: waypoints %" PRIu64 ", launches %" PRIu64 ", corrections %" PRIu64
               " in %" PRIu64 " claims\n",
               tour->waypoints, tour->launches, tour->corrections, tour->claims);
    if (load->cart)
        printf("\nCarts: %.0f m each, corrections %" PRIu64 " in %" PRIu64 " claims\n",
               tally->carts.metres, tally->carts.corrections, tally->carts.claims);
}

static void add_ferry(cJSON *parent, const FerryTally *ferry)
{
    cJSON *json = cJSON_AddObjectToObject(parent, "ferry");
    cJSON_AddNumberToObject(json, "crossings", (double)ferry->crossings);
    cJSON_AddNumberToObject(json, "boardings", (double)ferry->boardings);
    cJSON_AddNumberToObject(json, "landings", (double)ferry->landings);
    cJSON_AddNumberToObject(json, "claims", (double)ferry->claims);
    cJSON_AddNumberToObject(json, "corrections", (double)ferry->corrections);
}

static void add_tour(cJSON *parent, const TourTally *tour)
{
    cJSON *json = cJSON_AddObjectToObject(parent, "tour");
    cJSON_AddNumberToObject(json, "waypoints", (double)tour->waypoints);
    cJSON_AddNumberToObject(json, "launches", (double)tour->launches);
    cJSON_AddNumberToObject(json, "claims", (double)tour->claims);
    cJSON_AddNumberToObject(json, "corrections", (double)tour->corrections);
}

static void add_carts(cJSON *parent, const CartTally *carts)
{
    cJSON *json = cJSON_AddObjectToObject(parent, "carts");
    cJSON_AddNumberToObject(json, "metres", carts->metres);
    cJSON_AddNumberToObject(json, "claims", (double)carts->claims);
    cJSON_AddNumberToObject(json, "corrections", (double)carts->corrections);
}

static void add_base(cJSON *parent, const BaseTally *base)
{
    cJSON *json = cJSON_AddObjectToObject(parent, "base");
    cJSON_AddNumberToObject(json, "placed", (double)base->placed);
    cJSON_AddNumberToObject(json, "blocked", (double)base->blocked);
    cJSON_AddNumberToObject(json, "removed", (double)base->removed);
}

static void add_verdicts(cJSON *parent, const char *key, const uint64_t *counts)
{
    cJSON *json = cJSON_AddObjectToObject(parent, key);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        cJSON_AddNumberToObject(json, verdict_name(verdict), (double)counts[verdict]);
}

static bool print_json(const Tally *tally, const Load *load, Error *error)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "world", load->world);
    cJSON_AddNumberToObject(json, "bodies", load->bodies);
    cJSON_AddNumberToObject(json, "connections", load->connections);
    cJSON_AddNumberToObject(json, "rate", load->rate);
    cJSON_AddNumberToObject(json, "routes", (double)tally->routes);
    cJSON_AddBoolToObject(json, "interrupted", *load->interrupted);
    cJSON_AddNumberToObject(json, "seconds", tally->seconds);
    cJSON_AddNumberToObject(json, "calls", (double)tally->calls);
    cJSON_AddNumberToObject(json, "moves", (double)tally_moves(tally));
    cJSON_AddNumberToObject(json, "moves_per_second", tally_moves_per_second(tally));
    cJSON *latency = cJSON_AddObjectToObject(json, "latency_ms");
    for (size_t i = 0; i < COUNT_OF(PERCENTILES); i++)
        cJSON_AddNumberToObject(latency, PERCENTILES[i].name,
                                tally_percentile(tally, PERCENTILES[i].share));
    cJSON *verdicts = cJSON_AddObjectToObject(json, "verdicts");
    add_verdicts(verdicts, "honest", tally->honest);
    add_verdicts(verdicts, "cheats", tally->cheating);
    cJSON_AddNumberToObject(json, "cheats", (double)tally->cheats);
    cJSON_AddNumberToObject(json, "cheats_caught", (double)tally->cheats_caught);
    if (load->ferry)
        add_ferry(json, &tally->ferry);
    if (load->waypoint_count)
        add_tour(json, &tally->tour);
    if (load->cart)
        add_carts(json, &tally->carts);
    if (load->base_count)
        add_base(json, &tally->base);

    char *text = cJSON_Print(json);
    cJSON_Delete(json);
    if (!text)
        return FAIL_MEMORY(error);
    puts(text);
    free(text);
    return true;
}

bool tally_print(const Tally *tally, const Load *load, Error *error)
{
    if (!load->json)
        print_text(tally, load);
    else if (!print_json(tally, load, error))
        return false;
    return !fflush(stdout) || FAIL(error, ERROR_SYSTEM, "can't write the report");
}
