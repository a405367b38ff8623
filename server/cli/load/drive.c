/* The schedule of a load. Every batch has a time at which it is due, whatever became of the last,
 * and its latency runs from then: a daemon that stalls can't hide the calls that it held up. */
#include <poll.h>
#include <stdio.h>
#include <unistd.h>
#include <uv.h>

#include "cli/load/crowd.h"

/* A connection this far behind waits for answers, which bounds memory at both ends. */
#define MAX_BEATS_IN_FLIGHT 8
#define LONGEST_NAP_MS 100.0

typedef struct {
    Crowd *crowd;
    FootingRow *rows;
    struct pollfd *watches;
    uint64_t beats;
    double ticks;         /* given to a manual clock so far */
    double scratch_ticks; /* and to the scratch instances */
} Drive;

static double elapsed_ms(const Crowd *crowd)
{
    return (double)uv_hrtime() / 1e6 - crowd->began_ms;
}

/* Connections are spread over the beat, as separate game servers would be. */
static double due_ms(const Squad *squad, uint64_t beat)
{
    const Crowd *crowd = squad->crowd;
    double phase = (double)(squad - crowd->squads) / (double)crowd->squad_count;
    return ((double)beat + phase) * 1000 / crowd->load->rate;
}

static void on_reply(void *context, FootingStatus status, const msgpack_object *result)
{
    (void)result;
    squad_check(context, status, "running the bots");
}

static void teleport(Squad *squad, const Bot *bot)
{
    double feet[3] = {bot->feet.x, bot->feet.y, bot->feet.z};
    const FootingKey *keys = FOOTING_KEYS(footing_client_integer("id", bot->id),
                                          footing_client_vector("position", feet));
    squad_check(squad,
                footing_client_send(squad->client, "body.teleport", squad->crowd->load->world, keys,
                                    on_reply, squad),
                "body.teleport");
}

static void on_results(void *context, FootingStatus status, int64_t tick,
                       const FootingResult *results, size_t count)
{
    (void)tick;
    Squad *squad = context;
    Crowd *crowd = squad->crowd;
    if (!squad_check(squad, status, "move") || !crowd->driving)
        return;
    tally_latency(crowd->tally, elapsed_ms(crowd) - due_ms(squad, squad->beats_answered));
    for (const FootingResult *result = results; result < results + count; result++) {
        Bot *bot = &squad->bots[squad->cursor++];
        if ((unsigned)result->verdict < VERDICT_COUNT)
            (bot->cheats ? crowd->tally->cheating : crowd->tally->honest)[result->verdict]++;
        bool at_large = bot->cheats && !bot->corrected;
        if (bot_learn(bot, crowd->load, result))
            teleport(squad, bot);
        crowd->tally->cheats_caught += at_large && bot->corrected;
    }
    if (squad->cursor == squad->count) {
        squad->cursor = 0;
        squad->beats_answered++;
    }
}

/* Whichever connection first reaches a beat moves a manual clock on to it. */
static void step_clock(Drive *drive, Squad *squad)
{
    const Load *load = drive->crowd->load;
    double ticks = floor((double)(squad->beats_sent + 1) * load->manual_tick_hz / load->rate);
    if (ticks <= drive->ticks)
        return;
    const FootingKey *keys =
        FOOTING_KEYS(footing_client_integer("ticks", (int64_t)(ticks - drive->ticks)));
    squad_check(
        squad, footing_client_send(squad->client, "world.step", load->world, keys, on_reply, squad),
        "world.step");
    drive->ticks = ticks;
}

static void send_beat(Drive *drive, Squad *squad)
{
    const Load *load = drive->crowd->load;
    step_clock(drive, squad);
    for (size_t next = 0; next < squad->count;) {
        size_t count = 0;
        while (count < (size_t)load->batch && next < squad->count)
            drive->rows[count++] = bot_claim(&squad->bots[next++], load);
        squad_check(squad,
                    footing_client_send_move(squad->client, load->world, drive->rows, count,
                                             on_results, squad),
                    "move");
    }
    squad->beats_sent++;
    Crowd *crowd = drive->crowd;
    if (squad != crowd->squads)
        return;
    int64_t ticks = (int64_t)(drive->ticks - drive->scratch_ticks);
    drive->scratch_ticks = drive->ticks;
    if (crowd->ferry && !crowd->failure.code)
        ferry_beat(crowd->ferry, ticks, &crowd->failure);
    if (crowd->carts && !crowd->failure.code)
        carts_beat(crowd->carts, &crowd->failure);
    if (crowd->builders && !crowd->failure.code)
        builders_beat(crowd->builders, &crowd->failure);
    if (crowd->tour && !crowd->failure.code)
        tour_beat(crowd->tour, ticks, &crowd->failure);
}

static double next_send_ms(const Drive *drive, const Squad *squad)
{
    bool may_send = squad->beats_sent < drive->beats &&
                    squad->beats_sent - squad->beats_answered < MAX_BEATS_IN_FLIGHT;
    return may_send ? due_ms(squad, squad->beats_sent) : INFINITY;
}

/* Sends what is due, and waits for an answer or the next batch. False once all is answered. */
static bool take_turn(Drive *drive)
{
    Crowd *crowd = drive->crowd;
    double wake_ms = INFINITY, oldest_ms = INFINITY;
    for (size_t i = 0; i < crowd->squad_count; i++) {
        Squad *squad = &crowd->squads[i];
        if (next_send_ms(drive, squad) <= elapsed_ms(crowd))
            send_beat(drive, squad);
        wake_ms = lesser(wake_ms, next_send_ms(drive, squad));
        if (squad->beats_answered < drive->beats)
            oldest_ms = lesser(oldest_ms, due_ms(squad, squad->beats_answered));
        short events = footing_client_unsent(squad->client) ? POLLIN | POLLOUT : POLLIN;
        drive->watches[i] = (struct pollfd){footing_client_socket(squad->client), events, 0};
    }
    if (isinf(oldest_ms) || crowd->failure.code)
        return false;
    if (elapsed_ms(crowd) - oldest_ms > crowd->load->timeout * 1000)
        return FAIL(&crowd->failure, ERROR_LIMIT, "the daemon fell over %g s behind (--timeout)",
                    crowd->load->timeout);

    double nap_ms = clamp(wake_ms - elapsed_ms(crowd), 0, LONGEST_NAP_MS);
    ppoll(drive->watches, crowd->squad_count, &(struct timespec){.tv_nsec = (long)(nap_ms * 1e6)},
          NULL);
    for (size_t i = 0; i < crowd->squad_count; i++)
        if (drive->watches[i].revents)
            squad_check(&crowd->squads[i], footing_client_poll(crowd->squads[i].client, 0),
                        "running the bots");
    return true;
}

static void show_progress(const Crowd *crowd, double *shown_ms)
{
    double now_ms = elapsed_ms(crowd);
    if (now_ms - *shown_ms < 1000)
        return;
    *shown_ms = now_ms;
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "%.0f of %g s: %.0f moves\r", now_ms / 1000, crowd->load->seconds,
                (double)tally_moves(crowd->tally));
}

bool crowd_drive(Crowd *crowd)
{
    const Load *load = crowd->load;
    Drive drive = {crowd, calloc((size_t)load->batch, sizeof(FootingRow)),
                   calloc((size_t)load->connections, sizeof(struct pollfd)),
                   .beats = (uint64_t)greater(round(load->seconds * load->rate), 1)};
    if (drive.rows && drive.watches) {
        crowd->began_ms = (double)uv_hrtime() / 1e6;
        crowd->driving = true;
        for (double shown_ms = 0; !*load->interrupted && take_turn(&drive);)
            show_progress(crowd, &shown_ms);
        crowd->driving = false;
        /* The last beat has its whole period, or a short run would overstate the rate. */
        crowd->tally->seconds =
            greater(elapsed_ms(crowd) / 1000, (double)crowd->squads->beats_answered / load->rate);
    } else {
        (void)FAIL_MEMORY(&crowd->failure);
    }
    free(drive.rows);
    free(drive.watches);
    return !crowd->failure.code;
}
