#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <uv.h>

#include "cli/complaint.h"
#include "cli/config.h"
#include "cli/level_flags.h"
#include "commands/keeper.h"
#include "commands/recorder.h"
#include "commands/token.h"
#include "net/loading.h"
#include "net/log.h"

static const char HELP[] =
    "Usage: footing serve [FILE...] [FLAG...]\n\n"
    "Serves each level, manifest or baked file as a world, named by the file's name up to its\n"
    "first dot. Flags override the configuration file.\n\n"
    "  --config FILE        a JSON configuration file\n"
    "  --listen ADDRESS     HOST:PORT or unix:PATH for MessagePack-RPC; may be repeated\n"
    "                       (" DEFAULT_LISTEN "; port 0 picks a free one)\n"
    "  --admin ADDRESS      the same for HTTP (" DEFAULT_ADMIN ")\n"
    "  --clock KIND         realtime, or manual: time passes only through world.step\n"
    "  --tick-hz N          ticks a second (20)\n"
    "  --log-level LEVEL    debug, info (the default), warning or error\n"
    "  --log-format FORMAT  text (the default) or json\n"
    "  --worlds-dir DIR     the folder from which the admin port may load worlds\n"
    "  --record DIR         record each world's calls there, for `footing replay`\n"
    "  --data-dir DIR       the daemon's own folder, created if absent\n" LEVEL_FLAGS_HELP;

static const struct option FLAGS[] = {
    {"config", required_argument, NULL, 'f'},
    {"listen", required_argument, NULL, 'l'},
    {"admin", required_argument, NULL, 'a'},
    {"clock", required_argument, NULL, 'c'},
    {"tick-hz", required_argument, NULL, 't'},
    {"data-dir", required_argument, NULL, 'd'},
    {"worlds-dir", required_argument, NULL, 'w'},
    {"record", required_argument, NULL, 'r'},
    {"log-level", required_argument, NULL, 'v'},
    {"log-format", required_argument, NULL, 'j'},
    {"help", no_argument, NULL, 'h'},
    LEVEL_FLAGS,
    {0},
};

static bool read_tick_hz(const char *text, double *tick_hz, Error *error)
{
    char *end;
    *tick_hz = strtod(text, &end);
    return (!*end && *tick_hz >= MIN_TICK_HZ && *tick_hz <= MAX_TICK_HZ) ||
           FAIL(error, ERROR_INVALID, "expected a number from %g to %g, not \"%s\"", MIN_TICK_HZ,
                MAX_TICK_HZ, text);
}

static bool take_flag(Config *config, int flag, const char *value, Error *error)
{
    switch (flag) {
    case 'l':
        return config_add_listener(config, value, error);
    case 'a':
        return address_parse(value, &config->endpoints.admin, error);
    case 'c':
        return config_set_clock(config, value, error);
    case 't':
        return read_tick_hz(value, &config->tick_hz, error);
    case 'd':
        return config_set_folder(&config->data_dir, value, error);
    case 'v':
        return log_parse_level(value, &config->log, error);
    case 'j':
        return log_parse_format(value, &config->log, error);
    case 'w':
        return config_set_folder(&config->worlds_dir, value, error);
    case 'r':
        return config_set_folder(&config->record_dir, value, error);
    default:
        return true;
    }
}

/* The second pass over the arguments, once the file is read. */
static bool take_arguments(Config *config, int argc, char **argv, Error *error)
{
    LevelOptions options = {0};
    bool has_level_flags = false, has_listeners = false;
    optind = 0;
    for (int flag, index; (flag = getopt_long(argc, argv, "h", FLAGS, &index)) != -1;) {
        if (flag == 'l' && !has_listeners) {
            has_listeners = true;
            config->endpoints.rpc_count = 0;
        }
        if (flag >= LEVEL_FLAG_SCALE) {
            has_level_flags = true;
            if (!level_flag_take(&options, flag, optarg, error))
                return false;
        } else if (!take_flag(config, flag, optarg, error)) {
            error_prefix(error, "--%s", FLAGS[index].name);
            return false;
        }
    }
    for (size_t i = 0; has_level_flags && i < config->worlds.count; i++) {
        LevelOptions *own = &config->worlds.items[i].options;
        own->scale = options.scale ? options.scale : own->scale;
        own->up = (char)(options.up ? options.up : own->up);
        own->axes = options.has_axes ? options.axes : own->axes;
        own->has_axes |= options.has_axes;
    }
    for (int i = optind; i < argc; i++)
        if (!config_add_world(config, argv[i], NULL, &options, error))
            return false;
    return true;
}

static bool set_access(Service *service, const Endpoints *endpoints, Error *error)
{
    const char *game = "FOOTING_TOKEN", *admin = "FOOTING_ADMIN_TOKEN";
    if (!token_from_environment(game, &service->game_token, error) ||
        !token_from_environment(admin, &service->admin_token, error))
        return false;
    for (size_t i = 0; !service->game_token && i < endpoints->rpc_count; i++)
        if (!address_check_loopback(&endpoints->rpc[i], game, error))
            return false;
    if (service->game_token && !service->admin_token)
        log_line(LOG_WARNING,
                 "%s is not set, so any program on this machine can call through the admin port",
                 admin);
    return service->admin_token || address_check_loopback(&endpoints->admin, admin, error);
}

/* With any parents that it lacks. */
static bool make_folder(char *path, Error *error)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    struct stat folder;
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        return FAIL(error, ERROR_SYSTEM, "can't create the folder %s: %s", path, strerror(errno));
    return (stat(path, &folder) == 0 && S_ISDIR(folder.st_mode)) ||
           FAIL(error, ERROR_INVALID, "%s is not a folder", path);
}

static bool load_world(Service *service, const WorldSource *source, Error *error)
{
    uint64_t started = uv_hrtime();
    Level *level = level_load_showing_progress(source->path, &source->options, error);
    if (!level)
        return false;
    bool ok = service_add(service, text_of(source->name), level, error);
    if (ok)
        log_line(LOG_INFO, "world \"%s\": %zu triangles from %s in %.0f ms", source->name,
                 space_face_count(&level->ground), source->path,
                 (double)(uv_hrtime() - started) / 1e6);
    else
        error_prefix(error, "%s", source->path);
    level_release(level);
    return ok;
}

/* The line names the first TCP address if there is one, since scripts read HOST:PORT from it. */
static void announce(const Endpoints *endpoints)
{
    char rpc[ADDRESS_TEXT_SIZE], admin[ADDRESS_TEXT_SIZE];
    const Address *named = &endpoints->rpc[0];
    for (size_t i = 0; i < endpoints->rpc_count; i++) {
        if (address_is_unix(named) && !address_is_unix(&endpoints->rpc[i]))
            named = &endpoints->rpc[i];
        address_format(&endpoints->rpc[i], rpc);
        log_line(LOG_INFO, "MessagePack-RPC on %s", rpc);
    }
    address_format(named, rpc);
    address_format(&endpoints->admin, admin);
    printf("listening rpc=%s admin=%s\n", rpc, admin);
    fflush(stdout);
}

static bool pick_boot(int64_t *boot, Error *error)
{
    uint64_t bits;
    int status = uv_random(NULL, NULL, &bits, sizeof bits, 0, NULL);
    if (status)
        return FAIL(error, ERROR_SYSTEM, "can't get a random number: %s", uv_strerror(status));
    *boot = (int64_t)(bits % MAX_ID) + 1;
    return true;
}

static void log_recording(const char *world, const char *path, const char *fault)
{
    if (fault)
        log_line(LOG_WARNING, "world \"%s\": stopped recording to %s: %s", world, path, fault);
    else
        log_line(LOG_INFO, "world \"%s\": recording to %s", world, path);
}

/* Only once the levels are in, since reading them forks and recording starts a thread. */
static bool start_recording(Service *service, const char *folder, Error *error)
{
    service->recordings =
        recording_folder_open(folder, service->limits.recording_bytes, log_recording, error);
    for (size_t i = 0; i < service->instances.count; i++)
        if (!recorder_start(service, service->instances.items[i]))
            return FAIL_MEMORY(error);
    return service->recordings != NULL;
}

static void report_misfit(const char *world, Id id, const char *message)
{
    if (id == 0)
        log_line(LOG_WARNING, "saved world \"%s\": %s", world, message);
    else
        log_line(LOG_WARNING, "saved id %lld of world \"%s\": %s", (long long)id, world, message);
}

static bool restore_state(Service *service, const char *folder, Error *error)
{
    service->state = state_file_open(folder, error);
    return service->state && keeper_restore(service, loading_reopen, report_misfit, error);
}

/* The poses of the last moments are saved only after a run that began well. */
static bool close_state(Service *service, bool ok, Error *error)
{
    for (size_t i = 0; ok && i < service->instances.count; i++)
        keeper_sweep(service, service->instances.items[i], 1);
    return (!service->state || state_file_close(service->state, ok ? error : &(Error){0})) && ok;
}

static bool serve(const Config *config, Error *error)
{
    log_set_style(config->log);
    if (!config->worlds.count)
        log_line(LOG_WARNING, "no level was given, so there is no world to serve");
    Service service = {.limits = config->limits,
                       .worlds_dir = config->worlds_dir,
                       .manual_clock = config->manual_clock,
                       .tick_hz = config->tick_hz};
    bool ok = set_access(&service, &config->endpoints, error) && pick_boot(&service.boot, error) &&
              (!config->data_dir || make_folder(config->data_dir, error)) &&
              (!config->record_dir || make_folder(config->record_dir, error));
    for (size_t i = 0; ok && i < config->worlds.count; i++)
        ok = load_world(&service, &config->worlds.items[i], error);
    ok = ok && (!config->record_dir || start_recording(&service, config->record_dir, error)) &&
         (!config->data_dir || restore_state(&service, config->data_dir, error)) &&
         server_run(&service, &config->endpoints, announce, error);
    ok = close_state(&service, ok, error);
    service_free(&service);
    recording_folder_close(service.recordings);
    return ok;
}

static int report_failure(const Config *config, const Error *error)
{
    if (!config->log.as_json)
        return complain_of_failure(error);
    log_set_style(config->log);
    log_line(LOG_ERROR, "%s", error->message);
    return STATUS_FAILED;
}

int serve_main(int argc, char **argv)
{
    const char *config_path = NULL;
    for (int flag; (flag = getopt_long(argc, argv, "h", FLAGS, NULL)) != -1;) {
        if (flag == 'h') {
            fputs(HELP, stdout);
            return STATUS_DONE;
        }
        if (flag == '?')
            return complain_of_usage("serve", NULL);
        if (flag == 'f')
            config_path = optarg;
    }
    Config config;
    Error error;
    bool configured = config_start(&config, &error) &&
                      (!config_path || config_read(&config, config_path, &error));
    int status;
    if (configured && !take_arguments(&config, argc, argv, &error))
        status = complain_of_usage("serve", error.message);
    else
        status =
            configured && serve(&config, &error) ? STATUS_DONE : report_failure(&config, &error);
    config_free(&config);
    return status;
}
