/* The most players that the daemon holds on one core and the real-time clock, in matches on the
 * level, while it streams them. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "service/limits.h"
#include "tests/bench/audience.h"
#include "tests/bench/bench.h"
#include "tests/bench/ours.h"
#include "tests/bench/play.h"
#include "tests/bench/race.h"

#define PLAYS 50 /* that differ; further matches repeat them */
#define STEP 1000
#define FIRST_PLAYERS 10000
#define MOST_PLAYERS 300000
#define AIM 0.92       /* the share of a core at which an estimate aims */
#define PRECISION 0.05 /* the search ends once it has the most to within this share */
#define TRIES 2        /* one stall of the machine makes a late tick at any load */

#define WARM_UP 20 /* rows */
/* A daemon that is this far behind has failed, and is sent no more. */
#define HOPELESS_MS 1000
/* Answers are looked for this often, so that the daemon never pays for waking their reader. */
#define PAUSE_US 300
#define RADIUS 20.0

typedef struct {
    const char *name;
    size_t matches; /* of one game server, which has a line for claims and one for streams */
    bool radii;     /* each player has a subscription, instead of each match */
} Scene;

static const Scene SCENES[] = {{"hosts", 10, false}, {"matches", 1, false}, {"radii", 10, true}};

typedef struct {
    size_t players;
    bool held;
    double late_ticks, cpu, own_cpu, stream_mb, accepted;
    double p50_ms, p99_ms, worst_ms;
} Trial;

typedef struct {
    double ms, cpu_ns, own_cpu_ns, stream_bytes, late_ticks, stream_skips, backlog;
} Reading;

typedef struct {
    Line line;
    size_t calls, answered;
} GameServer;

/* In a beat, one game server sends a row for each of its players. */
typedef struct {
    Level *level;
    const Play *plays;
    Scene scene;
    Served served;
    Audience audience;
    GameServer *servers;
    size_t server_count, beats_sent, beats_answered;
    double began_ms;
    double *latencies; /* of each beat, in ms */
} Load;

typedef struct {
    char text[32];
} Name;

static Name name_of(size_t match)
{
    Name name;
    snprintf(name.text, sizeof name.text, "match%zu", match);
    return name;
}

static bool start_match(Load *load, size_t match, Error *error)
{
    FootingClient *client = load->served.client;
    Name name = name_of(match);
    Line *line = &load->audience.lines[match / load->scene.matches];
    if (!load->scene.radii)
        line_subscribe(line, name.text, 0, 0);
    for (Id id = 1; load->scene.radii && id <= PLAYERS; id++)
        line_subscribe(line, name.text, id, RADIUS);
    return client_succeeded(client, footing_client_world_create(client, name.text, SERVED_WORLD),
                            error) &&
           served_spawn(&load->served, name.text, 1, load->plays[match % PLAYS].feet[0], PLAYERS,
                        settings_default().mask, error);
}

/* Beats are spread evenly, and are due whether or not the last was answered. */
static double due_ms(const Load *load, size_t beat)
{
    return load->began_ms + (double)beat * PLAY_ROW_MS / (double)load->server_count;
}

static void queue_beat(Load *load, size_t beat)
{
    size_t number = beat % load->server_count, seq = beat / load->server_count + 1;
    GameServer *server = &load->servers[number];
    for (size_t i = 0; i < load->scene.matches; i++, server->calls++) {
        size_t match = number * load->scene.matches + i;
        const Vec3 *feet = load->plays[match % PLAYS].feet[seq];
        Row rows[PLAYERS];
        for (size_t j = 0; j < PLAYERS; j++)
            rows[j] = (Row){(Id)j + 1, (int64_t)seq, 0, PLAY_ROW_MS, feet[j], 0};
        line_move(&server->line, name_of(match).text, load->served.axes, rows, PLAYERS);
    }
}

static bool exchange(Load *load, size_t number, Error *error)
{
    GameServer *server = &load->servers[number];
    if (server->answered < server->calls && !line_pump(&server->line, 0, error))
        return false;
    while (line_take(&server->line).size) {
        if (++server->answered % load->scene.matches)
            continue;
        size_t beat = (server->answered / load->scene.matches - 1) * load->server_count + number;
        load->latencies[beat] = wall_ms() - due_ms(load, beat);
    }
    return true;
}

/* Goes on from where it was, until each player has had that many rows answered. */
static bool drive(Load *load, size_t rows, Error *error)
{
    size_t beats = rows * load->server_count;
    while (load->beats_answered < beats &&
           wall_ms() < due_ms(load, load->beats_answered) + HOPELESS_MS) {
        while (load->beats_sent < beats && due_ms(load, load->beats_sent) <= wall_ms())
            queue_beat(load, load->beats_sent++);
        for (size_t i = 0; i < load->server_count; i++)
            if (!exchange(load, (load->beats_answered + i) % load->server_count, error))
                return false;
        while (load->beats_answered < beats && isfinite(load->latencies[load->beats_answered]))
            load->beats_answered++;
        usleep(PAUSE_US);
    }
    return true;
}

/* The times leave out the reading of the metrics, which with many worlds is long. */
static void read_times(const Load *load, Reading *reading)
{
    reading->ms = wall_ms();
    reading->cpu_ns = process_ns(load->served.pid);
    reading->own_cpu_ns = process_ns(getpid());
    reading->stream_bytes = (double)load->audience.bytes;
}

static void read_metrics(const Load *load, Reading *reading)
{
    char *page = served_metrics(&load->served);
    reading->late_ticks =
        metrics_sum(page, "late_ticks_total") + metrics_sum(page, "skipped_ticks_total");
    reading->stream_skips = metrics_sum(page, "stream_skips_total");
    reading->backlog = metrics_sum(page, "output_backlog_bytes");
    free(page);
}

static void judge(Load *load, Reading before, Reading after, Trial *trial)
{
    double seconds = (after.ms - before.ms) / 1000;
    trial->late_ticks = after.late_ticks - before.late_ticks;
    trial->cpu = (after.cpu_ns - before.cpu_ns) / 1e9 / seconds;
    trial->own_cpu = (after.own_cpu_ns - before.own_cpu_ns) / 1e9 / seconds;
    trial->stream_mb = (after.stream_bytes - before.stream_bytes) / 1e6 / seconds;
    trial->accepted = served_accepted(&load->served);

    size_t count = (PLAY_ROWS - WARM_UP) * load->server_count;
    double *sorted = load->latencies + WARM_UP * load->server_count;
    qsort(sorted, count, sizeof *sorted, race_compare);
    trial->p50_ms = sorted[count / 2];
    trial->p99_ms = sorted[count * 99 / 100];
    trial->worst_ms = sorted[count - 1];

    /* Skipped ticks would lighten the load, and so would a backlog that only grows. */
    bool streams_keep_up = after.stream_skips == before.stream_skips && !load->audience.lost_one &&
                           after.backlog < (double)limits_default().stream_backlog_bytes;
    trial->held = trial->late_ticks == 0 && trial->p99_ms < PLAY_ROW_MS && streams_keep_up &&
                  trial->accepted >= LEAST_ACCEPTED;
}

/* Gives the daemon one core, and this thread and those that it starts the others. Linux would often
 * run both ends of a loopback connection on the same one. */
static void divide_cores(pid_t daemon, cpu_set_t cores)
{
    cpu_set_t one = {0};
    for (int core = 0; CPU_COUNT(&cores) > 1 && !CPU_COUNT(&one); core++)
        if (CPU_ISSET(core, &cores)) {
            CPU_SET(core, &one);
            CPU_CLR(core, &cores);
            sched_setaffinity(daemon, sizeof one, &one);
            sched_setaffinity(0, sizeof cores, &cores);
        }
}

static bool set_up(Load *load, size_t players, cpu_set_t cores, Error *error)
{
    Served *served = &load->served;
    bool ok = served_start(served, load->level, "realtime", error) &&
              audience_open(&load->audience, served, load->server_count, error);
    for (size_t i = 0; ok && i < load->server_count; i++)
        ok = line_open(&load->servers[i].line, served->rpc_port, error);
    for (size_t match = 0; ok && match < players / PLAYERS; match++)
        ok = start_match(load, match, error);
    if (ok)
        divide_cores(served->pid, cores);
    return ok && audience_listen(&load->audience, served,
                                 load->scene.radii ? players : players / PLAYERS, error);
}

static bool apply(Load *load, Trial *trial, Error *error)
{
    for (size_t beat = 0; beat < PLAY_ROWS * load->server_count; beat++)
        load->latencies[beat] = INFINITY;
    load->began_ms = wall_ms();
    if (!drive(load, WARM_UP, error))
        return false;
    Reading before, after;
    read_metrics(load, &before);
    read_times(load, &before);
    /* The wait for that reading is no call's latency. */
    load->began_ms += greater(wall_ms() - due_ms(load, load->beats_sent), 0);
    if (!drive(load, PLAY_ROWS, error))
        return false;
    read_times(load, &after);
    read_metrics(load, &after);
    judge(load, before, after, trial);
    printf("%-8s %7zu %5.0f %5.1f%% %5.0f%% %8.0f %7.2f %7.2f %8.2f %8.3f%%  %s\n",
           load->scene.name, trial->players, trial->late_ticks, trial->cpu * 100,
           trial->own_cpu * 100, trial->stream_mb, trial->p50_ms, trial->p99_ms, trial->worst_ms,
           trial->accepted * 100, trial->held ? "held" : "not held");
    fflush(stdout);
    return true;
}

/* `load` has only its level, plays and scene. */
static bool try_load(Load load, size_t players, Trial *trial, Error *error)
{
    *trial = (Trial){.players = players};
    cpu_set_t cores = {0};
    sched_getaffinity(0, sizeof cores, &cores);
    load.server_count = players / PLAYERS / load.scene.matches;
    load.servers = calloc(load.server_count, sizeof *load.servers);
    load.latencies = calloc(PLAY_ROWS * load.server_count, sizeof *load.latencies);
    bool ran = ((load.servers && load.latencies) || FAIL_MEMORY(error)) &&
               set_up(&load, players, cores, error) && apply(&load, trial, error);
    audience_close(&load.audience);
    for (size_t i = 0; load.servers && i < load.server_count; i++)
        line_close(&load.servers[i].line);
    served_stop(&load.served);
    free(load.servers);
    free(load.latencies);
    sched_setaffinity(0, sizeof cores, &cores);
    return ran;
}

/* Goes by the daemon's processor time while sizes hold, and then halves the gap. If none holds,
 * `most` is the least. */
static bool find_most(Load load, Trial *most, Error *error)
{
    double held = 0, failed = 0;
    for (size_t players = FIRST_PLAYERS; (double)players > held;) {
        Trial trial = {0};
        /* A stall doesn't make most calls late, so that needs no second try. */
        for (int i = 0; i < TRIES && !trial.held && trial.p50_ms < PLAY_ROW_MS; i++)
            if (!try_load(load, players, &trial, error))
                return false;
        if (trial.held || held == 0)
            *most = trial;
        *(trial.held ? &held : &failed) = (double)players;
        if (failed > 0 && failed - held <= PRECISION * failed)
            break;
        double next = failed > 0 ? (held + failed) / 2
                                 : greater(held * AIM / trial.cpu, held * (1 + PRECISION) + STEP);
        players = (size_t)(lesser(next, MOST_PLAYERS) / STEP) * STEP;
    }
    printf("The most held: %.0f players\n", held);
    return true;
}

static void report(cJSON *json, const Trial *trial)
{
    cJSON_AddNumberToObject(json, "players", (double)trial->players);
    cJSON_AddBoolToObject(json, "held", trial->held);
    cJSON_AddNumberToObject(json, "cpu", trial->cpu);
    cJSON_AddNumberToObject(json, "load_cpu", trial->own_cpu);
    cJSON_AddNumberToObject(json, "stream_mb_per_second", trial->stream_mb);
    cJSON_AddNumberToObject(json, "accepted", trial->accepted);
    cJSON_AddNumberToObject(json, "p50_ms", trial->p50_ms);
    cJSON_AddNumberToObject(json, "p99_ms", trial->p99_ms);
    cJSON_AddNumberToObject(json, "worst_ms", trial->worst_ms);
}

bool bench_capacity(Bench *bench, Error *error)
{
    const char *only = getenv("FOOTING_CASE"), *size = getenv("FOOTING_PLAYERS");
    long players = size ? strtol(size, NULL, 10) : STEP;
    if (players < STEP || players > MOST_PLAYERS || players % STEP)
        return FAIL(error, ERROR_INVALID, "FOOTING_PLAYERS must be a multiple of %d, up to %d",
                    STEP, MOST_PLAYERS);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    Play *plays = malloc(PLAYS * sizeof *plays);
    bool ok = plays ? plays_plan(plays, PLAYS, bench->level, error) : FAIL_MEMORY(error);
    printf("\nOn the real-time clock\n%16s %5s %6s %6s %8s %7s %7s %8s %9s\n", "players", "late",
           "daemon", "load", "MB/s out", "p50 ms", "p99 ms", "worst ms", "accepted");
    cJSON *json = cJSON_AddObjectToObject(bench->report, "capacity");
    for (size_t i = 0; ok && i < COUNT_OF(SCENES); i++) {
        if (only && strcmp(only, SCENES[i].name) != 0)
            continue;
        Load load = {.level = bench->level, .plays = plays, .scene = SCENES[i]};
        Trial trial = {0};
        ok = size ? try_load(load, (size_t)players, &trial, error) : find_most(load, &trial, error);
        report(cJSON_AddObjectToObject(json, SCENES[i].name), &trial);
    }
    free(plays);
    return ok;
}
