#include "admin/load_world.h"

#include <malloc.h>

#include "admin/bake_job.h"
#include "admin/level_source.h"
#include "admin/responders.h"
#include "bake/plausibility.h"
#include "cluster/cluster.h"
#include "net/log.h"
#include "service/persistence.h"
#include "service/reload.h"

#define MAX_LOGGED_FAULTS 20

/* A PUT, from its request to its answer. It owns all but the request. */
typedef struct {
    Request *request;
    char *name, *key, *source, *given; /* as in a WorldOnLevel */
    Level *level;
    Writer misfits;
} Load;

void loading_log_faults(const Instance *instance)
{
    const Level *level = world_level(instance->world);
    size_t count = 0;
    char doubt[DOUBT_SIZE];
    if (level_is_implausible(level, doubt))
        log_line(LOG_WARNING, "world \"%s\": %s", instance->name, doubt);
    for (size_t i = 0; i < level->props.count; i++) {
        const char *fault = world_prop_fault(instance->world, i);
        if (fault && count++ < MAX_LOGGED_FAULTS)
            log_line(LOG_WARNING, "world \"%s\": \"%s\" is left out: %s", instance->name,
                     level->props.items[i].name, fault);
    }
    if (count > MAX_LOGGED_FAULTS)
        log_line(LOG_WARNING, "world \"%s\": %zu more are left out, which `footing inspect` lists",
                 instance->name, count - MAX_LOGGED_FAULTS);
}

void loading_log_misfit(void *context, const char *world, Id id, bool kept, const char *message)
{
    (void)context;
    if (id == 0)
        log_line(LOG_WARNING, "saved world \"%s\": not restored, and waits: %s", world, message);
    else
        log_line(LOG_WARNING, "saved id %lld of world \"%s\": %s%s", (long long)id, world,
                 kept ? "" : "not restored, and waits: ", message);
}

static void list_misfit(void *context, const char *world, Id id, bool kept, const char *message)
{
    Map map = write_map(context, AXES_IDENTITY);
    map_text(&map, "world", world);
    map_integer(&map, "id", id);
    map_flag(&map, "kept", kept);
    map_text(&map, "message", message);
    loading_log_misfit(NULL, world, id, kept, message);
}

static void load_free(Load *load)
{
    free(load->name);
    free(load->key);
    free(load->source);
    free(load->given);
    level_release(load->level);
    writer_free(&load->misfits);
    free(load);
}

static void finish(Load *load)
{
    Request *request = load->request;
    if (request->error.code)
        log_line(LOG_WARNING, "world \"%s\": not loaded: %s", load->name, request->error.message);
    load_free(load);
    request->finish(request);
}

static void describe(const Load *load, bool reloaded, const RestoreReport *report)
{
    Map result = write_map(&load->request->result, AXES_IDENTITY);
    map_text(&result, "name", load->name);
    map_flag(&result, "reloaded", reloaded);
    map_integer(&result, "triangles", (int64_t)space_face_count(&load->level->ground));
    map_integer(&result, "kept", (int64_t)report->kept);
    map_integer(&result, "misfit_count", (int64_t)report->misfits);
    write_array(map_key(&result, "misfits"),
                report->misfits < MISFITS_TOLD ? report->misfits : MISFITS_TOLD);
    write_bytes(result.writer, load->misfits.bytes.items, load->misfits.bytes.count);
    result.writer->failed |= load->misfits.failed;
}

/* A job. */
static void install(void *context)
{
    Load *load = context;
    Request *request = load->request;
    Service *service = request->service;
    WorldOnLevel wanted = {.name = load->name,
                           .key = load->key,
                           .level = load->level,
                           .source = load->source,
                           .given = load->given};
    RestoreReport report = {.listener = list_misfit, .context = &load->misfits};
    ticker_read(request->connections->clock);
    bool reloaded = service_look_up(service, text_of(load->name), &(Error){0}) != NULL;
    if (service->cluster ? cluster_load(cluster_of(service), &wanted, &report, &request->error)
                         : reload_world(service, &wanted, &report, &request->error)) {
        request->error.code = ERROR_NONE;
        request->unsaved = service->unsaved;
        describe(load, reloaded, &report);
        log_line(LOG_INFO, "world \"%s\": loaded from %s", load->name,
                 load->source ? load->source : "its file");
        const Instance *instance = service_look_up(service, text_of(load->name), &(Error){0});
        if (instance)
            loading_log_faults(instance);
    }
    finish(load);
}

static void on_baked(void *context, Level *level, const Error *error)
{
    Load *load = context;
    load->level = level ? level_hold(level) : NULL;
    if (level && job_start(&load->request->service->jobs, install, load))
        return;
    if (level)
        error_set(&load->request->error, ERROR_SYSTEM, "out of memory");
    else
        load->request->error = *error;
    finish(load);
}

/* The record that says where a world's level comes from. */
static const WorldRecord *root_of(const Service *service, const WorldRecord *record)
{
    for (size_t i = 0; record->origin && i < service_record_count(service); i++)
        if (world_record_comes_from(record, service_record(service, i)->key))
            return service_record(service, i);
    return record;
}

static bool is_from(const Service *service, const WorldRecord *record, const char *file)
{
    LevelSource source;
    return *file && level_source_of(service, root_of(service, record), &source, &(Error){0}) &&
           strcmp(source.file, file) == 0;
}

/* Of the worlds with that name, the one that was loaded from that file. Otherwise the one that is
 * served, unless it only stands in for one whose level was missing and no other file is asked for.
 */
static const WorldRecord *world_meant(const Service *service, Text name, const char *file)
{
    const Instance *served = service_look_up(service, name, &(Error){0});
    const WaitingWorld *first = waiting_with_name(&service->waiting, name);
    if (served && is_from(service, &served->record, file))
        return &served->record;
    for (size_t i = 0; i < service->waiting.count; i++) {
        const WorldRecord *record = &service->waiting.items[i].record;
        if (text_is(name, record->name) && is_from(service, record, file))
            return record;
    }
    if (first && (!served || (!*file && world_record_is_given(&served->record) &&
                              world_record_precedes(&first->record, &served->record))))
        return &first->record;
    return served ? &served->record : NULL;
}

static bool copy_text(char **copy, const char *text)
{
    *copy = text ? strdup(text) : NULL;
    return *copy || !text;
}

/* What the request leaves out stays as it was. */
static bool plan(Load *load, const char *json, LevelSource *source, Error *error)
{
    const Service *service = load->request->service;
    *source = (LevelSource){0};
    if (!level_source_read(json, source, error))
        return false;
    const WorldRecord *meant = world_meant(service, text_of(load->name), source->file);
    const WorldRecord *root = meant ? root_of(service, meant) : NULL;
    if (root &&
        !(level_source_of(service, root, source, error) && level_source_read(json, source, error)))
        return false;
    /* A given level that is only read again goes on following the command line. */
    bool is_as_given = root && !root->source && !strchr(json, '"');
    load->source = is_as_given ? NULL : level_source_write(source);
    return ((load->source || is_as_given) && copy_text(&load->key, meant ? meant->key : NULL) &&
            copy_text(&load->given, root && !*source->file ? root->given : NULL)) ||
           FAIL_MEMORY(error);
}

bool put_world(Request *request)
{
    Error *error = &request->error;
    Writer *body = &request->body;
    size_t size = body->bytes.count;
    const Cluster *cluster = cluster_of(request->service);
    if (!service_check_name(request->name, error) ||
        (cluster && !cluster_may_load(cluster, request->name, error)))
        return false;
    write_bytes(body, "", 1);
    if (!body->failed && (size > MAX_SOURCE_SIZE || strlen(body->bytes.items) < size))
        return FAIL(error, ERROR_INVALID, "the body must be JSON of at most %d bytes",
                    MAX_SOURCE_SIZE);
    Load *load = body->failed ? NULL : calloc(1, sizeof *load);
    if (!load)
        return FAIL_MEMORY(error);
    load->request = request;
    load->name = strndup(request->name.bytes, request->name.size);
    LevelSource source;
    char path[PATH_MAX];
    request->deferred = (load->name || FAIL_MEMORY(error)) &&
                        plan(load, size ? body->bytes.items : "{}", &source, error) &&
                        level_source_path(request->service, &source, load->given, path, error) &&
                        bakery_start(request->bakery, request->connections->turns.loop, path,
                                     &source.options, on_baked, load, error);
    if (!request->deferred)
        load_free(load);
    return request->deferred;
}

static bool unload(Service *service, Instance *instance, Error *error)
{
    stream_finish(&instance->channel);
    for (size_t i = 0; i < service->instances.count; i++) {
        const Instance *other = service->instances.items[i];
        if (world_record_comes_from(&other->record, instance->record.key))
            return FAIL(error, ERROR_BLOCKED,
                        "world \"%s\" was created from it, and must be removed first", other->name);
    }
    if (!persistence_remove_world(service, &instance->record, error))
        return false;
    service_remove(service, instance);
    return true;
}

static bool discard(Service *service, WaitingWorld *waiting, Error *error)
{
    if (!persistence_remove_world(service, &waiting->record, error))
        return false;
    WaitingWorld taken = waiting_take(&service->waiting, waiting);
    waiting_world_free(&taken);
    return true;
}

bool delete_world(Request *request)
{
    Service *service = request->service;
    Error *error = &request->error;
    Instance *instance = service_find(service, request->name, error);
    if (!instance && service->cluster)
        return answer_later(request, cluster_discard(cluster_of(service), request->name, error));
    WaitingWorld *waiting = waiting_with_name(&service->waiting, request->name);
    if (!(instance || waiting) || !persistence_is_ready(service, error) ||
        !(instance ? unload(service, instance, error) : discard(service, waiting, error)))
        return false;
    log_line(LOG_INFO, "world \"%s\": unloaded", request->name.bytes);
    /* Or the level's pages stay resident wherever something in use lies above them. */
    malloc_trim(0);
    request->unsaved = service->unsaved;
    write_map(&request->result, AXES_IDENTITY);
    return true;
}

static void hold_level(void *context, Level *level, const Error *error)
{
    (void)error;
    *(Level **)context = level ? level_hold(level) : NULL;
}

Level *loading_reopen(const Service *service, const WorldRecord *record, Error *error)
{
    char path[PATH_MAX];
    LevelSource source;
    uv_loop_t loop;
    if (!level_source_of(service, record, &source, error) ||
        !level_source_path(service, &source, record->given, path, error) ||
        !(uv_loop_init(&loop) == 0 || FAIL(error, ERROR_SYSTEM, "can't start an event loop")))
        return NULL;
    Bakery bakery = {0};
    Level *level = NULL;
    if (bakery_start(&bakery, &loop, path, &source.options, hold_level, (void *)&level, error)) {
        uv_run(&loop, UV_RUN_DEFAULT);
        *error = bakery.error.code ? bakery.error : bakery.opening_error;
    }
    uv_loop_close(&loop);
    return level;
}
