/* `footing load`: finds routes, runs bots along them, and reports. */
#include <stdio.h>

#include "cli/entropy.h"
#include "cli/load/crowd.h"
#include "cli/load/options.h"
#include "cli/load/thresholds.h"
#include "cli/usage.h"

/* Bots' ids start somewhere in as many again above this, far from a game's and each other's. */
#define LEAST_FIRST_ID 0x1p50

static volatile sig_atomic_t interrupted;

static bool pick_first_id(Load *load, Error *error)
{
    Random random;
    if (!entropy_take(&random.state, error))
        return false;
    if (load->first_id == 0)
        load->first_id = floor(random_between(&random, LEAST_FIRST_ID, 2 * LEAST_FIRST_ID));
    return true;
}

static bool run_bots(Load *load, const Routes *routes, Error *error)
{
    if (!load->json)
        fprintf(stderr, "Walking %.0f bots along %zu routes in \"%s\"\n", load->bodies,
                routes->count, load->world);
    Tally tally = {.routes = routes->count, .cheats = (size_t)round(load->bodies * load->cheats)};
    Crowd crowd = {.load = load, .tally = &tally};
    if (routes->count && crowd_open(&crowd, routes))
        crowd_drive(&crowd);
    bool ran = crowd_close(&crowd);
    /* What was measured before a failure is still worth seeing. */
    if ((ran || tally.calls) && !tally_print(&tally, load, error))
        return false;
    *error = crowd.failure;
    return ran && thresholds_check(&tally, load, error);
}

static bool run(Load *load, Error *error)
{
    FootingClient *client = load_connect(load, error);
    Routes routes = {0};
    bool ready = client && pick_first_id(load, error) && load_survey(load, client, error) &&
                 routes_find(&routes, load, client, error);
    footing_client_close(client);
    bool done = ready && run_bots(load, &routes, error);
    free(routes.items);
    return done;
}

static void interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

int load_main(int argc, char **argv)
{
    const char *token = getenv("FOOTING_TOKEN");
    Load load = {.address = DEFAULT_LISTEN,
                 .token = token && *token ? token : NULL,
                 .interrupted = &interrupted};
    Error error;
    bool help = false, done = options_read(&load, argc, argv, &help, &error);
    if (done && help) {
        options_print_help();
    } else if (done) {
        /* The first signal ends the run tidily, and a second ends it at once. */
        struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND};
        sigaction(SIGINT, &action, NULL);
        sigaction(SIGTERM, &action, NULL);
        load.random.state = (uint64_t)load.seed;
        done = run(&load, &error);
    }
    if (done)
        return STATUS_DONE;
    return error.code == ERROR_INVALID ? complain_of_usage("load", error.message)
                                       : complain_of_failure(&error);
}
