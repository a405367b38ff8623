#include "cli/serving.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <uv.h>

#include "admin/load_world.h"
#include "bake/plausibility.h"
#include "cli/entropy.h"
#include "cli/progress_bar.h"
#include "commands/restore.h"
#include "service/recorder.h"
#include "service/token.h"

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
    char doubt[DOUBT_SIZE];
    if (ok && level_is_implausible(level, doubt))
        log_line(LOG_WARNING, "world \"%s\": %s", source->name, doubt);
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
    if (!entropy_take(&bits, error))
        return false;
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

static bool open_state(Service *service, const char *folder, Error *error)
{
    service->state = state_file_open(folder, error);
    return service->state && restore_state(service, loading_reopen, report_misfit, error);
}

/* The poses of the last moments are saved only after a run that began well. */
static bool close_state(Service *service, bool ok, Error *error)
{
    for (size_t i = 0; ok && i < service->instances.count; i++)
        persistence_sweep(service, service->instances.items[i], 1);
    return (!service->state || state_file_close(service->state, ok ? error : &(Error){0})) && ok;
}

bool serve(const Config *config, Error *error)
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
         (!config->data_dir || open_state(&service, config->data_dir, error));
    for (size_t i = 0; ok && i < service.instances.count; i++)
        if (!service.instances.items[i]->origin)
            loading_log_faults(service.instances.items[i]);
    ok = ok && daemon_run(&service, &config->endpoints, announce, error);
    ok = close_state(&service, ok, error);
    service_free(&service);
    recording_folder_close(service.recordings);
    return ok;
}
