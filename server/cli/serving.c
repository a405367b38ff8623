#include "cli/serving.h"

#include <stdio.h>
#include <uv.h>

#include "admin/load_world.h"
#include "cli/entropy.h"
#include "cli/progress_bar.h"
#include "cli/state_folder.h"
#include "service/persistence.h"
#include "service/token.h"
#include "store/data_folder.h"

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

static Level *load_level(const GivenLevel *given, Error *error)
{
    uint64_t started = uv_hrtime();
    if (!service_check_name(text_of(given->name), error)) {
        error_prefix(error, "%s", given->path);
        return NULL;
    }
    Level *level = level_load_showing_progress(given->path, &given->options, error);
    if (level)
        log_line(LOG_INFO, "world \"%s\": %zu triangles from %s in %.0f ms", given->name,
                 space_face_count(&level->ground), given->path,
                 (double)(uv_hrtime() - started) / 1e6);
    return level;
}

/* The line names the first TCP address if there is one, since scripts read HOST:PORT from it. */
static void announce(const Endpoints *endpoints)
{
    char rpc[ADDRESS_TEXT_SIZE], admin[ADDRESS_TEXT_SIZE];
    for (size_t i = 0; i < endpoints->rpc_count; i++) {
        address_format(&endpoints->rpc[i], rpc);
        log_line(LOG_INFO, "MessagePack-RPC on %s", rpc);
    }
    address_format(endpoints_first(endpoints), rpc);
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

static bool start_recording(Service *service, const char *folder, Error *error)
{
    if (folder_make(folder, 0777, error))
        service->recordings =
            recording_folder_open(folder, service->limits.recording_bytes,
                                  service->limits.recording_folder_bytes, log_recording, error);
    return service->recordings != NULL;
}

static bool open_journal(Service *service, const Config *config, Error *error)
{
    char folder[PATH_MAX];
    if (!state_folder_make(config, folder, error))
        return false;
    if (!*folder) {
        log_line(LOG_INFO, "keeping state in memory only");
        return true;
    }
    JournalBackend *backend = data_folder_open(folder, config->salvages, error);
    if (!backend)
        return false;
    if (error->code)
        log_line(LOG_WARNING, "%s", error->message);
    log_line(LOG_INFO, "saving state in %s", folder);
    service->journal = journal_open(backend, error);
    return service->journal != NULL;
}

static bool prepare_node(Service *service, const Config *config, Level *const *levels, Error *error)
{
    /* A flood of cheats must not fill etcd, which all nodes share. */
    Limits *limits = &service->limits, usual = limits_default();
    if (limits->correction_bytes == usual.correction_bytes)
        limits->correction_bytes /= 8;
    if (limits->correction_backlog_bytes == usual.correction_backlog_bytes)
        limits->correction_backlog_bytes /= 16;
    if (config->data_dir || config->saves_nothing)
        log_line(LOG_WARNING, "a cluster saves its state in etcd, so %s is ignored",
                 config->data_dir ? "--data-dir" : "--no-save");
    return cluster_create(service, &config->cluster, levels, loading_reopen, loading_log_misfit,
                          error) != NULL;
}

/* The levels come first, since reading them forks, and the rest starts threads. */
static bool open_worlds(Service *service, const Config *config, Error *error)
{
    size_t count = service->given_count;
    Level **levels = (Level **)calloc(count + 1, sizeof(Level *));
    RestoreReport report = {.listener = loading_log_misfit};
    bool ok = (levels || FAIL_MEMORY(error)) &&
              (count <= service->limits.worlds ||
               FAIL(error, ERROR_LIMIT, "there may be %zu worlds (limits.worlds)",
                    service->limits.worlds));
    for (size_t i = 0; ok && i < count; i++) {
        levels[i] = load_level(&service->given[i], error);
        ok = levels[i] != NULL;
    }
    ok = ok && (!config->record_dir || start_recording(service, config->record_dir, error)) &&
         (config->cluster.members ? prepare_node(service, config, levels, error)
                                  : open_journal(service, config, error) &&
                                        start_up(service, levels, loading_reopen, &report, error));
    for (size_t i = 0; levels && i < count; i++)
        level_release(levels[i]);
    free((void *)levels);
    if (report.misfits > MISFITS_TOLD)
        log_line(LOG_WARNING, "%zu more saved ids don't fit as they were",
                 report.misfits - MISFITS_TOLD);
    for (size_t i = 0; ok && i < service->instances.count; i++)
        if (!service->instances.items[i]->record.origin)
            loading_log_faults(service->instances.items[i]);
    return ok;
}

/* The moves of the last moments are saved only after a run that began well. */
static bool close_journal(Service *service, bool ok, Error *error)
{
    jobs_finish(&service->jobs);
    if (!service->journal)
        return ok;
    for (size_t i = 0; ok && i < service->instances.count; i++)
        persistence_save_moved(service, service->instances.items[i]);
    return journal_close(service->journal, ok ? error : &(Error){0}) && ok;
}

bool serve(const Config *config, Error *error)
{
    log_set_style(config->log);
    if (!config->worlds.count)
        log_line(LOG_WARNING, "no level was given, so there is no world to serve");
    Service service = {.limits = config->limits,
                       .worlds_dir = config->worlds_dir,
                       .given = config->worlds.items,
                       .given_count = config->worlds.count,
                       .manual_clock = config->manual_clock,
                       .tick_hz = config->tick_hz};
    bool ok = set_access(&service, &config->endpoints, error) && pick_boot(&service.boot, error) &&
              open_worlds(&service, config, error) &&
              daemon_run(&service, &config->endpoints, announce, error);
    ok = close_journal(&service, ok, error);
    cluster_free(cluster_of(&service));
    service_free(&service);
    recording_folder_close(service.recordings);
    return ok;
}
