/* One pretend player. An honest one paces its route, to and fro; a cheat goes where it likes until
 * it is corrected, and then tries something else. It borrows its route. */
#ifndef FOOTING_CLI_LOAD_BOT_H
#define FOOTING_CLI_LOAD_BOT_H

#include "cli/load/routes.h"

typedef struct {
    int64_t id, seq, epoch;
    bool cheats, spawned;
    bool corrected; /* ever */
    const Route *route;
    size_t pace; /* along the route and back again */
    Vec3 feet;
    Vec3 velocity; /* a cheat's */
} Bot;

Bot bot_make(Load *load, const Routes *routes, size_t index);
FootingRow bot_claim(Bot *bot, const Load *load);
/* True if the bot is back on its route, and so must be teleported to its feet now. */
bool bot_learn(Bot *bot, Load *load, const FootingResult *result);

#endif
