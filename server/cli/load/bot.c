#include "cli/load/bot.h"

/* Every so many corrections a cheat starts again, in case it has fallen off the level. */
#define CORRECTIONS_IN_A_SPREE 30

/* As multiples of the speed allowed. */
static const struct {
    double level, up;
} TRICKS[] = {
    {1, 0},      /* straight on, through walls and over drops */
    {4, 0},      /* sprinting */
    {0.5, 0.6},  /* flying */
    {0.5, -0.6}, /* into the floor */
};

static void pick_trick(Bot *bot, Load *load)
{
    size_t trick = random_below(&load->random, COUNT_OF(TRICKS));
    Vec3 way = vec3_add(vec3_scale(load_any_heading(load), TRICKS[trick].level),
                        vec3_scale(load->up, TRICKS[trick].up));
    bot->velocity = vec3_scale(way, BOT_SPEED);
}

static Vec3 place_on_route(const Bot *bot)
{
    size_t last = bot->route->count - 1, along = bot->pace % (2 * last);
    return bot->route->points[along <= last ? along : 2 * last - along];
}

Bot bot_make(Load *load, const Routes *routes, size_t index)
{
    Bot bot = {
        .id = (int64_t)load->first_id + (int64_t)index,
        /* Cheats are spread evenly, so that each connection has its share. */
        .cheats = round((double)(index + 1) * load->cheats) > round((double)index * load->cheats),
        .route = &routes->items[index % routes->count],
        /* Bots that share a route start at different places on it. */
        .pace = index < routes->count ? 0 : random_bits(&load->random) >> 40,
    };
    bot.feet = place_on_route(&bot);
    pick_trick(&bot, load);
    return bot;
}

FootingRow bot_claim(Bot *bot, const Load *load)
{
    bot->pace++;
    bot->feet = bot->cheats ? vec3_add(bot->feet, vec3_scale(bot->velocity, 1 / load->rate))
                            : place_on_route(bot);
    return (FootingRow){
        bot->id, ++bot->seq, bot->epoch, 1000 / load->rate, {bot->feet.x, bot->feet.y, bot->feet.z},
        0};
}

bool bot_learn(Bot *bot, Load *load, const FootingResult *result)
{
    bool moved_by_others = result->verdict == FOOTING_VERDICT_STALE && result->epoch > bot->epoch;
    bool corrected =
        result->verdict > FOOTING_VERDICT_ACCEPTED && result->verdict < FOOTING_VERDICT_STALE;
    if (!corrected && !moved_by_others)
        return false;
    bot->corrected |= corrected;
    bot->epoch = result->epoch;
    bot->feet = load_vector(result->position);
    pick_trick(bot, load);
    if (bot->cheats && random_below(&load->random, CORRECTIONS_IN_A_SPREE))
        return false;
    /* Calls take effect in order, so the next row can already use the teleport's epoch. */
    bot->pace = 0;
    bot->feet = place_on_route(bot);
    bot->epoch++;
    return true;
}
