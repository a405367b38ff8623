/* The honest bots of bots.py, on the C client and in an event loop. */
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "footing_client.h"

static struct {
    int64_t id;
    int accepted, corrected, failed, followed, resets;
} game;

static FootingRow claim(int64_t seq)
{
    double time = (double)(seq % 20) * 0.05, height = fmax(0, 4 * time - 4.905 * time * time);
    return (FootingRow){
        game.id, seq, 0, 50, {(double)llabs(seq % 80 - 40) * 0.2, 0.5 + height, (double)game.id},
        0};
}

static void on_results(void *context, FootingStatus status, int64_t tick,
                       const FootingResult *results, size_t count)
{
    (void)context, (void)tick, (void)count;
    ++*(status ? &game.failed : results->verdict ? &game.corrected : &game.accepted);
}

static void on_positions(void *context, const FootingPositions *positions)
{
    (void)context;
    game.resets += positions->reset;
    for (size_t i = 0; i < positions->count; i++)
        game.followed += positions->rows[i].id == game.id && positions->rows[i].position[0] == -5;
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void check(const FootingClient *client, FootingStatus status)
{
    if (!status)
        return;
    fprintf(stderr, "%s\n", footing_client_error(client));
    exit(1);
}

static void pass_a_beat(FootingClient *client)
{
    for (double until_ms = now_ms() + 50; now_ms() < until_ms;) {
        struct pollfd socket = {footing_client_socket(client), POLLIN, 0};
        if (poll(&socket, 1, (int)fmax(until_ms - now_ms(), 0) + 1) > 0)
            check(client, footing_client_poll(client, 0));
    }
}

int main(int argc, char **argv)
{
    FootingClient *client = footing_client_create();
    game.id = strtol(argv[3], NULL, 10);
    footing_client_set_timeout(client, 60000);
    check(client, footing_client_connect(client, argv[1]));
    const FootingKey *keys = FOOTING_KEYS(footing_client_number("bank_ms", strtod(argv[2], NULL)));
    for (char **world = argv + 4; *world; world++) {
        check(client,
              footing_client_body_spawn(client, *world, game.id, claim(0).vector, keys, NULL));
        check(client,
              footing_client_subscribe(client, *world, NULL,
                                       (FootingListener){.on_positions = on_positions}, NULL));
    }
    puts("ready");
    fflush(stdout);
    for (int64_t seq = 1; seq % 20 != 1 || !poll(&(struct pollfd){0, POLLIN, 0}, 1, 0); seq++) {
        FootingRow row = claim(seq);
        for (char **world = argv + 4; *world; world++)
            check(client, footing_client_send_move(client, *world, &row, 1, on_results, NULL));
        pass_a_beat(client);
    }
    check(client, footing_client_drain(client));
    for (char **world = argv + 4; *world; world++)
        check(client,
              footing_client_body_teleport(client, *world, game.id,
                                           (double[]){-5, 0.5, (double)game.id}, NULL, NULL));
    while (game.followed < argc - 4)
        pass_a_beat(client);
    footing_client_close(client);
    printf(
        "{\"accepted\": %d, \"corrected\": %d, \"failed\": %d, \"followed\": %d, \"resets\": %d}\n",
        game.accepted, game.corrected, game.failed, game.followed, game.resets);
    return 0;
}
