/* A game client that predicts with libfooting. It moves its player at once, and keeps each input
 * until the daemon's result for it arrives. If they differ, it rewinds and plays the rest again.
 * A real client reaches the daemon through its game server.
 *
 *     footing bake configs/demo.json -o demo.footing
 *     footing serve demo.footing &
 *     cc predict.c -o predict $(pkg-config --cflags --libs footing footing-client)
 *     ./predict demo.footing demo 127.0.0.1:7400
 */
#include <footing.h>
#include <footing_client.h>
#include <stdio.h>

#define PLAYER 1
#define TICK_MS 50
#define INPUTS 28
/* The daemon's results come this many ticks late. */
#define LAG 4

typedef struct {
    FootingWorld *world;
    FootingRow inputs[INPUTS];
    FootingResult predicted[INPUTS];
    int played, matched;
} Prediction;

/* East, then north, with a jump on the way. */
static FootingRow input_at(int tick)
{
    FootingRow row = {.id = PLAYER, .seq = tick + 1, .dt_ms = TICK_MS};
    row.vector[tick < INPUTS / 2 ? 0 : 2] = 4.7;
    row.vector[1] = tick == 5 ? 5 : 0;
    return row;
}

static void predict(Prediction *game)
{
    int tick = game->played++;
    game->inputs[tick] = input_at(tick);
    footing_world_tick(game->world, game->played * TICK_MS);
    footing_walk(game->world, &game->inputs[tick], 1, &game->predicted[tick]);
}

static bool agree(const FootingResult *a, const FootingResult *b)
{
    for (int i = 0; i < 3; i++)
        if (a->position[i] != b->position[i] || a->velocity[i] != b->velocity[i])
            return false;
    return a->epoch == b->epoch && a->parent == b->parent;
}

static void reconcile(Prediction *game, const FootingResult *truth)
{
    int next = (int)truth->seq;
    if (agree(&game->predicted[next - 1], truth)) {
        game->matched++;
    } else if (footing_body_rewind(game->world, truth, NULL) == FOOTING_OK) {
        for (int i = next; i < game->played; i++)
            game->inputs[i].epoch = truth->epoch;
        footing_walk(game->world, &game->inputs[next], (size_t)(game->played - next),
                     &game->predicted[next]);
    }
}

static FootingStatus play(Prediction *game, FootingClient *client, const char *world)
{
    for (int tick = 0; tick < INPUTS + LAG; tick++) {
        if (tick < INPUTS)
            predict(game);
        if (tick < LAG)
            continue;
        FootingResult truth;
        FootingStatus status =
            footing_client_walk(client, world, &game->inputs[tick - LAG], 1, &truth);
        if (status)
            return status;
        reconcile(game, &truth);
    }
    return footing_client_body_remove(client, world, PLAYER);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("Usage: predict BAKED_FILE WORLD ADDRESS\n", stderr);
        return 2;
    }
    const double start[3] = {0, 0, 0};
    FootingError error;
    FootingLevel *level = footing_level_open(argv[1], &error);
    Prediction game = {.world = level ? footing_world_create(level, &error) : NULL};
    FootingClient *client = footing_client_create();
    footing_level_close(level);

    if (!game.world || footing_body_spawn(game.world, PLAYER, start, 0, NULL, &error))
        fprintf(stderr, "%s\n", error.message);
    else if (footing_client_connect(client, argv[3]) ||
             footing_client_body_spawn(client, argv[2], PLAYER, start, NULL, NULL) ||
             play(&game, client, argv[2]))
        fprintf(stderr, "%s\n", footing_client_error(client));
    else
        printf("%d of %d predictions matched the daemon exactly\n", game.matched, INPUTS);

    footing_client_close(client);
    footing_world_free(game.world);
    return game.matched == INPUTS ? 0 : 1;
}
