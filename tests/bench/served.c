#include "tests/bench/served.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "space/file/level_file.h"
#include "tests/bench/line.h"

#define SPAWNS_AT_ONCE 500
#define TIMEOUT_MS 30000
#define CONFIG                                                                                     \
    "{\"worlds\": [\"" SERVED_WORLD ".baked\"], \"limits\": {\"subscriptions\": 1000000}}"

pid_t process_fork(void)
{
    fflush(stdout);
    pid_t pid = fork();
    if (pid == 0)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    return pid;
}

void process_end(pid_t pid)
{
    if (pid > 0 && kill(pid, SIGTERM) == 0)
        waitpid(pid, NULL, 0);
}

double process_ns(pid_t pid)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return NAN;
    return (double)used.tv_sec * 1e9 + (double)used.tv_nsec;
}

/* Adds up the number after the last blank of each line that holds `text`, less its `unit`. */
static double sum_lines(FILE *file, const char *text, const char *unit)
{
    if (!file)
        return NAN;
    double sum = 0;
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        char *end = strstr(line, unit);
        if (!end || line[0] == '#' || !strstr(line, text))
            continue;
        while (end > line && end[-1] != ' ' && end[-1] != '\t')
            end--;
        sum += strtod(end, NULL);
    }
    fclose(file);
    return sum;
}

double process_bytes(pid_t pid, const char *field)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", (int)pid);
    return 1024 * sum_lines(fopen(path, "r"), field, " kB");
}

char *served_metrics(const Served *served)
{
    int socket = loopback_connect(served->admin_port);
    FILE *reply = socket < 0 ? NULL : fdopen(socket, "r");
    if (!reply)
        return NULL;
    dprintf(socket, "GET /metrics HTTP/1.0\r\nHost: 127.0.0.1:%d\r\n\r\n", served->admin_port);
    char *page = NULL;
    if (getdelim(&page, &(size_t){0}, '\0', reply) < 0) {
        free(page);
        page = NULL;
    }
    fclose(reply);
    return page;
}

double metrics_sum(char *page, const char *text)
{
    return page ? sum_lines(fmemopen(page, strlen(page), "r"), text, "\n") : NAN;
}

double served_metric(const Served *served, const char *text)
{
    char *page = served_metrics(served);
    double sum = metrics_sum(page, text);
    free(page);
    return sum;
}

double served_accepted(const Served *served)
{
    char *page = served_metrics(served);
    double share = metrics_sum(page, "verdict=\"accepted\"") / metrics_sum(page, "rows_total");
    free(page);
    return share;
}

bool client_succeeded(const FootingClient *client, FootingStatus status, Error *error)
{
    return status == FOOTING_OK || FAIL(error, ERROR_SYSTEM, "%s", footing_client_error(client));
}

FootingClient *served_connect(const Served *served, Error *error)
{
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", served->rpc_port);
    FootingClient *client = footing_client_create();
    if (client || FAIL_MEMORY(error)) {
        footing_client_set_timeout(client, TIMEOUT_MS);
        if (client_succeeded(client, footing_client_connect(client, address), error))
            return client;
    }
    footing_client_close(client);
    return NULL;
}

static bool save(const Served *served, const char *name, Text bytes, Error *error)
{
    char path[64];
    snprintf(path, sizeof path, "%s/%s", served->folder, name);
    FILE *file = fopen(path, "w");
    bool written = file && fwrite(bytes.bytes, 1, bytes.size, file) == bytes.size;
    if (file && fclose(file))
        written = false;
    return written || FAIL(error, ERROR_SYSTEM, "can't write %s", path);
}

static bool save_files(const Served *served, const Level *level, Error *error)
{
    size_t size;
    char *bytes = level_encode(level, &size, error);
    bool ok = bytes && save(served, SERVED_WORLD ".baked", (Text){bytes, size}, error) &&
              save(served, "config.json", text_of(CONFIG), error);
    free(bytes);
    return ok;
}

static int port_after(const char *line, const char *words)
{
    const char *at = strstr(line, words);
    return at ? (int)strtol(at + strlen(words), NULL, 10) : 0;
}

static bool launch(Served *served, const char *clock, bool saves, Error *error)
{
    char config[64], state[64];
    snprintf(config, sizeof config, "--config=%s/config.json", served->folder);
    snprintf(state, sizeof state, "--data-dir=%s/state", served->folder);
    const char *binary = getenv("FOOTING_BINARY");
    int ends[2];
    if (!binary || pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, ERROR_INVALID, "FOOTING_BINARY must name the daemon");
    served->pid = process_fork();
    if (served->pid == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execl(binary, binary, "serve", config, "--clock", clock, "--listen", "127.0.0.1:0",
              "--admin", "127.0.0.1:0", "--log-level", "warning", saves ? state : NULL,
              (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    char line[256] = "";
    FILE *output = fdopen(ends[0], "r");
    if (output && fgets(line, sizeof line, output)) {
        served->rpc_port = port_after(line, "rpc=127.0.0.1:");
        served->admin_port = port_after(line, "admin=127.0.0.1:");
    }
    if (output)
        fclose(output);
    return served->rpc_port || FAIL(error, ERROR_SYSTEM, "%s didn't start", binary);
}

static bool start(Served *served, const Level *level, const char *clock, bool saves, Error *error)
{
    *served = (Served){.axes = level->wire_axes, .folder = "/tmp/footing-bench-XXXXXX"};
    if (!mkdtemp(served->folder)) {
        *served->folder = '\0';
        return FAIL(error, ERROR_SYSTEM, "can't make a folder in /tmp");
    }
    if (save_files(served, level, error) && launch(served, clock, saves, error))
        served->client = served_connect(served, error);
    return served->client != NULL;
}

bool served_start(Served *served, const Level *level, const char *clock, Error *error)
{
    return start(served, level, clock, false, error);
}

bool served_start_saving(Served *served, const Level *level, Error *error)
{
    return start(served, level, "realtime", true, error);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void served_stop(Served *served)
{
    footing_client_close(served->client);
    process_end(served->pid);
    if (*served->folder)
        nftw(served->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void count_failure(void *failures, FootingStatus status, const msgpack_object *result)
{
    (void)result;
    *(size_t *)failures += status != FOOTING_OK;
}

bool served_spawn(const Served *served, const char *world, Id first, const Vec3 *feet, size_t count,
                  uint16_t mask, Error *error)
{
    FootingClient *client = served->client;
    size_t failures = 0;
    for (size_t i = 0; i < count && !failures; i++) {
        Vec3 at = axes_out(served->axes, feet[i]);
        const FootingKey *keys =
            FOOTING_KEYS(footing_client_integer("id", first + (Id)i),
                         footing_client_vector("position", (double[]){at.x, at.y, at.z}),
                         footing_client_integer("mask", mask));
        bool must_wait = (i + 1) % SPAWNS_AT_ONCE == 0 || i + 1 == count;
        if (footing_client_send(client, "body.spawn", world, keys, count_failure, &failures) ||
            (must_wait && footing_client_drain(client)))
            failures++;
    }
    if (!failures)
        return true;
    error_set(error, ERROR_BLOCKED, "body.spawn: %s", footing_client_error(client));
    /* No reply may come to `failures` once it is gone. */
    footing_client_disconnect(client);
    return false;
}
