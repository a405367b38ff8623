#include "cli/load/crowd.h"

/* Spawns or removals in flight on a connection, so that each wait for them is short. */
#define CALLS_AT_ONCE 1000

typedef FootingStatus BotCall(Squad *squad, Bot *bot);

bool squad_check(Squad *squad, FootingStatus status, const char *doing)
{
    Error *failure = &squad->crowd->failure;
    return !failure->code && load_check(squad->client, status, doing, failure);
}

static FootingStatus call_for_each(Squad *squad, BotCall *call)
{
    FootingStatus status = FOOTING_OK;
    for (size_t i = 0; i < squad->count && !status; i++) {
        status = call(squad, &squad->bots[i]);
        if (!status && (i + 1 == squad->count || (i + 1) % CALLS_AT_ONCE == 0))
            status = footing_client_drain(squad->client);
    }
    return status;
}

static void on_spawn(void *context, FootingStatus status, const msgpack_object *body)
{
    (void)body;
    Squad *squad = context;
    squad->bots[squad->cursor++].spawned = !status;
    squad_check(squad, status, "spawning a bot");
}

static FootingStatus spawn(Squad *squad, Bot *bot)
{
    const Load *load = squad->crowd->load;
    if (squad->crowd->failure.code || *load->interrupted)
        return FOOTING_OK;
    return load_send_spawn(squad->client, load->world, bot->id, bot->feet, (FootingKey){0},
                           on_spawn, squad);
}

/* Only what this run spawned is removed, never a body that already had the id. */
static FootingStatus remove_body(Squad *squad, Bot *bot)
{
    if (!bot->spawned)
        return FOOTING_OK;
    return footing_client_send(squad->client, "body.remove", squad->crowd->load->world,
                               FOOTING_KEYS(footing_client_integer("id", bot->id)), NULL, NULL);
}

bool crowd_open(Crowd *crowd, const Routes *routes)
{
    Load *load = crowd->load;
    size_t bodies = (size_t)load->bodies, connections = (size_t)load->connections;
    crowd->bots = calloc(bodies, sizeof *crowd->bots);
    crowd->squads = calloc(connections, sizeof *crowd->squads);
    if (!crowd->bots || !crowd->squads)
        return FAIL_MEMORY(&crowd->failure);
    for (size_t i = 0; i < bodies; i++)
        crowd->bots[i] = bot_make(load, routes, i);

    for (size_t i = 0; i < connections && !*load->interrupted; i++) {
        size_t first = bodies * i / connections, end = bodies * (i + 1) / connections;
        Squad *squad = &crowd->squads[i];
        *squad = (Squad){crowd, load_connect(load, &crowd->failure), crowd->bots + first,
                         .count = end - first};
        if (!squad->client)
            return false;
        crowd->squad_count++;
        if (!squad_check(squad, call_for_each(squad, spawn), "spawning bots"))
            return false;
        squad->cursor = 0;
    }
    if (!crowd->squad_count)
        return true;
    FootingClient *first = crowd->squads->client;
    return (!load->ferry ||
            ferry_open(&crowd->ferry, load, first, crowd->tally, &crowd->failure)) &&
           (!load->cart || carts_open(&crowd->carts, load, first, crowd->tally, &crowd->failure)) &&
           (!load->base_count ||
            builders_open(&crowd->builders, load, first, crowd->tally, &crowd->failure)) &&
           (!load->waypoint_count ||
            tour_open(&crowd->tour, load, first, crowd->tally, &crowd->failure));
}

bool crowd_close(Crowd *crowd)
{
    ferry_close(crowd->ferry);
    carts_close(crowd->carts);
    tour_close(crowd->tour);
    builders_close(crowd->builders);
    /* A daemon that has stopped answering is waited for once, not once for each connection. */
    bool answers = true;
    for (Squad *squad = crowd->squads; squad < crowd->squads + crowd->squad_count; squad++) {
        if (answers) {
            FootingStatus status = call_for_each(squad, remove_body);
            squad_check(squad, status, "removing bots");
            answers = status != FOOTING_TIMED_OUT;
        }
        footing_client_close(squad->client);
    }
    free(crowd->squads);
    free(crowd->bots);
    return !crowd->failure.code;
}
