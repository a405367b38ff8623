#include "admin/load_world.h"

#include <ctype.h>
#include <errno.h>
#include <malloc.h>

#include "admin/bake_job.h"
#include "admin/json.h"
#include "admin/responders.h"
#include "commands/call.h"
#include "commands/handlers.h"
#include "commands/reload.h"
#include "net/log.h"
#include "scene/named_file.h"

#define MAX_LOGGED_FAULTS 20

/* The text is checked before the disk, so that an answer says nothing of files elsewhere. */
static bool find_file(const char *folder, const char *file, char path[PATH_MAX], Error *error)
{
    char root[PATH_MAX], joined[2 * PATH_MAX];
    if (!folder)
        return FAIL(error, ERROR_INVALID,
                    "loading a world needs a folder: serve with --worlds-dir");
    snprintf(joined, sizeof joined, "/%s/", file);
    for (char *at = joined; (at = strchr(at, '\\'));)
        *at = '/';
    if ((*file && joined[1] == '/') || strstr(joined, "/../"))
        return FAIL(error, ERROR_INVALID, "key \"file\" must be a path within the worlds folder");
    snprintf(joined, sizeof joined, "%s/", folder);
    char *found = named_file_find(joined, file, error);
    if (!found)
        return false;
    bool exists = (realpath(folder, root) && realpath(found, path)) ||
                  FAIL(error, ERROR_NOT_FOUND, "can't open \"%.255s\" in the worlds folder: %s",
                       file, strerror(errno));
    free(found);
    if (!exists)
        return false;
    size_t size = root[1] ? strlen(root) : 0;
    return (strncmp(path, root, size) == 0 && path[size] == '/') ||
           FAIL(error, ERROR_INVALID, "key \"file\" must lead to a file within the worlds folder");
}

/* json_unpack ends each text with a NUL. */
static bool read_options(const Call *call, LevelOptions *options)
{
    Text up = call_text(call, "up");
    *options = (LevelOptions){.scale = call_number(call, "scale", 0),
                              .up = (char)tolower((unsigned char)*up.bytes),
                              .has_axes = call_has(call, "axes")};
    if (call_has(call, "scale") && (options->scale < MIN_SCALE || options->scale > MAX_SCALE))
        return FAIL(call->error, ERROR_INVALID, "key \"scale\" must be from %g to %g", MIN_SCALE,
                    MAX_SCALE);
    if (call_has(call, "up") && (up.size != 1 || !strchr("yz", options->up)))
        return FAIL(call->error, ERROR_INVALID, "key \"up\" must be y or z");
    return !options->has_axes || axes_parse(call_text(call, "axes").bytes, &options->axes) ||
           FAIL(call->error, ERROR_INVALID, "key \"axes\" must give each axis once, as -x,y,z");
}

/* A source is the JSON of the request that loaded the world. */
static bool read_source(const Service *service, const char *source, char path[PATH_MAX],
                        LevelOptions *options, Error *error)
{
    msgpack_zone zone;
    msgpack_object_map keys;
    Call call = {.error = error};
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE))
        return FAIL_MEMORY(error);
    for (const Key *key = SOURCE_KEYS; key->name; key++)
        arguments_declare(&call.arguments, *key);
    bool ok = json_unpack(source, strlen(source), &zone, &keys, error) &&
              arguments_read(&call.arguments, keys, error) && read_options(&call, options) &&
              find_file(service->worlds_dir, call_text(&call, "file").bytes, path, error);
    msgpack_zone_destroy(&zone);
    return ok;
}

void loading_log_faults(const Instance *instance)
{
    const Level *level = world_level(instance->world);
    size_t count = 0;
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

typedef struct {
    Request *request;
    Level *level; /* or NULL, with the request's error */
} Baked;

/* A job. The request's body holds the source and then the name, each with a NUL. */
static void install(void *context)
{
    Baked baked = *(const Baked *)context;
    Request *request = baked.request;
    Level *level = baked.level ? level_hold(baked.level) : NULL;
    const char *source = request->body.bytes.items, *name = strchr(source, '\0') + 1;
    Map result = write_map(&request->result, AXES_IDENTITY);
    ticker_read(request->connections->clock);
    if (level && reload_world(request->service, name, level, source, &result, &request->error)) {
        request->unsaved = request->service->unsaved;
        log_line(LOG_INFO, "world \"%s\": loaded from %s", name, source);
        loading_log_faults(service_find(request->service, text_of(name), &(Error){0}));
    } else {
        log_line(LOG_WARNING, "world \"%s\": not loaded: %s", name, request->error.message);
    }
    if (level)
        level_release(level);
    request->finish(request);
}

static void on_baked(void *context, Level *level, const Error *error)
{
    Request *request = context;
    if (!level)
        request->error = *error;
    if (job_start(&request->service->jobs, install, &(Baked){request, level}))
        return;
    error_set(&request->error, ERROR_SYSTEM, "out of memory");
    request->finish(request);
}

bool put_world(Request *request)
{
    Error *error = &request->error;
    Writer *body = &request->body;
    const Instance *old = service_find(request->service, request->name, &(Error){0});
    if (!service_check_name(request->name, error))
        return false;
    if (body->bytes.count == 0) {
        const char *source = old && old->source ? old->source : "{}";
        write_bytes(body, source, strlen(source));
    }
    size_t size = body->bytes.count;
    write_bytes(body, "", 1);
    write_bytes(body, request->name.bytes, request->name.size + 1);
    if (body->failed)
        return FAIL_MEMORY(error);
    if (size > MAX_SOURCE_SIZE || strlen(body->bytes.items) < size)
        return FAIL(error, ERROR_INVALID, "the body must be JSON of at most %d bytes",
                    MAX_SOURCE_SIZE);
    char path[PATH_MAX];
    LevelOptions options;
    request->deferred = read_source(request->service, body->bytes.items, path, &options, error) &&
                        bakery_start(request->bakery, request->connections->turns.loop, path,
                                     &options, on_baked, request, error);
    return request->deferred;
}

bool delete_world(Request *request)
{
    Service *service = request->service;
    Instance *instance = service_find(service, request->name, &request->error);
    if (!instance || !persistence_is_ready(service, &request->error))
        return false;
    for (size_t i = 0; i < service->instances.count; i++) {
        const Instance *other = service->instances.items[i];
        if (instance_comes_from(other, instance))
            return FAIL(&request->error, ERROR_BLOCKED,
                        "world \"%s\" was created from it, and must be removed first", other->name);
    }
    log_line(LOG_INFO, "world \"%s\": unloaded", instance->name);
    service->unsaved = 0;
    persistence_forget_world(service, instance);
    service_remove(service, instance);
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

Level *loading_reopen(const Service *service, const char *source, Error *error)
{
    char path[PATH_MAX];
    LevelOptions options;
    uv_loop_t loop;
    if (!read_source(service, source, path, &options, error) ||
        !(uv_loop_init(&loop) == 0 || FAIL(error, ERROR_SYSTEM, "can't start an event loop")))
        return NULL;
    Bakery bakery = {0};
    Level *level = NULL;
    if (bakery_start(&bakery, &loop, path, &options, hold_level, (void *)&level, error)) {
        uv_run(&loop, UV_RUN_DEFAULT);
        *error = bakery.error.code ? bakery.error : bakery.opening_error;
    }
    uv_loop_close(&loop);
    return level;
}
