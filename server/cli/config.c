#include "cli/config.h"

#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "cli/level_flags.h"
#include "scene/json_file.h"
#include "scene/named_file.h"

#define CONFIG_VERSION 1
#define DEFAULT_TICK_HZ 20

bool config_start(Config *config, Error *error)
{
    *config = (Config){.tick_hz = DEFAULT_TICK_HZ,
                       .limits = limits_default(),
                       .log = {.least = LOG_INFO},
                       .cluster.lease_seconds = USUAL_LEASE_SECONDS};
    return config_add_listener(config, DEFAULT_LISTEN, error) &&
           address_parse(DEFAULT_ADMIN, &config->endpoints.admin, error);
}

void config_free(Config *config)
{
    for (size_t i = 0; i < config->worlds.count; i++) {
        free(config->worlds.items[i].path);
        free(config->worlds.items[i].name);
    }
    free(config->worlds.items);
    free(config->data_dir);
    free(config->worlds_dir);
    free(config->record_dir);
    const ClusterOptions *it = &config->cluster;
    char *texts[] = {it->members, it->node,      it->advertise, it->prefix,
                     it->ca_file, it->cert_file, it->key_file,  it->user};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
}

bool config_add_listener(Config *config, const char *text, Error *error)
{
    Endpoints *endpoints = &config->endpoints;
    if (endpoints->rpc_count == MAX_LISTENERS)
        return FAIL(error, ERROR_LIMIT, "there may be %d addresses at most", MAX_LISTENERS);
    return address_parse(text, &endpoints->rpc[endpoints->rpc_count++], error);
}

bool config_set_clock(Config *config, const char *text, Error *error)
{
    config->manual_clock = strcasecmp(text, "manual") == 0;
    return config->manual_clock || strcasecmp(text, "realtime") == 0 ||
           FAIL(error, ERROR_INVALID, "expected realtime or manual, not \"%s\"", text);
}

bool config_set_text(char **text, const char *value, Error *error)
{
    free(*text);
    *text = strdup(value);
    return *text || FAIL_MEMORY(error);
}

bool config_set_folder(char **folder, const char *path, Error *error)
{
    return *path ? config_set_text(folder, path, error)
                 : FAIL(error, ERROR_INVALID, "the path is empty");
}

bool config_add_world(Config *config, const char *path, const char *name,
                      const LevelOptions *options, Error *error)
{
    const char *file = basename(path);
    if (!ARRAY_PUSH(&config->worlds, (GivenLevel){.options = *options}))
        return FAIL_MEMORY(error);
    GivenLevel *source = &config->worlds.items[config->worlds.count - 1];
    source->path = strdup(path);
    source->name = name ? strdup(name) : strndup(file, strcspn(file, "."));
    if (!source->path || !source->name)
        return FAIL_MEMORY(error);
    for (const GivenLevel *other = config->worlds.items; other < source; other++)
        if (strcmp(other->name, source->name) == 0)
            return FAIL(error, ERROR_EXISTS,
                        "%s and %s would both be the world \"%s\"; rename a file, or give it a "
                        "\"name\" in the configuration",
                        other->path, path, source->name);
    return true;
}

/* Names the key in an error that doesn't. */
static bool in_key(const char *key, bool ok, Error *error)
{
    if (!ok)
        error_prefix(error, "\"%s\"", key);
    return ok;
}

/* A socket's path is relative to the file too. */
static bool resolve_address(const char *home, Address *address, Error *error)
{
    if (!address_is_unix(address))
        return true;
    char *path = file_beside(home, address->local.sun_path);
    bool ok = path ? address_of_path(path, address, error) : FAIL_MEMORY(error);
    free(path);
    return ok;
}

static bool read_folder(char **folder, const char *home, const cJSON *root, const char *key,
                        Error *error)
{
    const char *text = NULL;
    if (!json_get_string(root, key, &text, error))
        return false;
    if (!text)
        return true;
    char *path = named_file_place(home, text, error);
    bool ok = path && config_set_folder(folder, path, error);
    free(path);
    return in_key(key, ok, error);
}

static bool read_listener(Config *config, const char *home, const cJSON *item, Error *error)
{
    if (!cJSON_IsString(item))
        return FAIL(error, ERROR_INVALID, "expected an address, or an array of one or more");
    return config_add_listener(config, item->valuestring, error) &&
           resolve_address(home, &config->endpoints.rpc[config->endpoints.rpc_count - 1], error);
}

static bool read_listeners(Config *config, const char *home, const cJSON *listen, Error *error)
{
    config->endpoints.rpc_count = 0;
    if (!cJSON_IsArray(listen) || !listen->child)
        return read_listener(config, home, listen, error);
    for (const cJSON *item = listen->child; item; item = item->next)
        if (!read_listener(config, home, item, error))
            return false;
    return true;
}

static bool read_level_options(const cJSON *world, LevelOptions *options, Error *error)
{
    const char *up = NULL, *axes = NULL;
    if (!json_get_number(world, "scale", MIN_SCALE, MAX_SCALE, &options->scale, error) ||
        !json_get_string(world, "up", &up, error) || !json_get_string(world, "axes", &axes, error))
        return false;
    return (!up || in_key("up", level_flag_take(options, LEVEL_FLAG_UP, up, error), error)) &&
           (!axes || in_key("axes", level_flag_take(options, LEVEL_FLAG_AXES, axes, error), error));
}

static bool read_world(Config *config, const char *home, const cJSON *world, Error *error)
{
    static const char *const keys[] = {"file", "name", "scale", "up", "axes", NULL};
    const char *file = cJSON_GetStringValue(world), *name = NULL;
    LevelOptions options = {0};
    if (!file &&
        !(json_check_keys(world, keys, error) && json_get_string(world, "file", &file, error) &&
          json_get_string(world, "name", &name, error) &&
          read_level_options(world, &options, error)))
        return false;
    if (!file)
        return FAIL(error, ERROR_INVALID, "\"file\" is missing");
    /* The world is named as the file is written here, whatever its letter case on the disk. */
    char *written = named_file_place(home, file, error);
    char *path = written ? named_file_find(home, file, error) : NULL;
    if (path && !name) {
        char *stem = basename(written);
        stem[strcspn(stem, ".")] = '\0';
        name = stem;
    }
    bool ok = path && config_add_world(config, path, name, &options, error);
    free(written);
    free(path);
    return ok;
}

static bool read_worlds(Config *config, const char *home, const cJSON *worlds, Error *error)
{
    size_t index = 0;
    for (const cJSON *world = worlds->child; world; world = world->next, index++)
        if (!read_world(config, home, world, error)) {
            error_prefix(error, "worlds[%zu]", index);
            return false;
        }
    return true;
}

static bool read_limits(Limits *limits, const cJSON *object, Error *error)
{
    const char *names[sizeof(Limits) / sizeof(size_t) + 1] = {0};
    for (size_t i = 0; LIMITS[i].name; i++)
        names[i] = LIMITS[i].name;
    if (!json_check_keys(object, names, error))
        return false;
    for (const Limit *limit = LIMITS; limit->name; limit++) {
        long value = (long)limit->usual;
        if (!json_get_integer(object, limit->name, (long)limit->least, (long)limit->most, &value,
                              error))
            return false;
        limit_put(limits, limit, (size_t)value);
    }
    return true;
}

static bool read_endpoints(Config *config, const char *home, const cJSON *root, Error *error)
{
    const cJSON *listen = cJSON_GetObjectItemCaseSensitive(root, "listen");
    const char *text = NULL;
    Address *admin = &config->endpoints.admin;
    return (!listen || in_key("listen", read_listeners(config, home, listen, error), error)) &&
           json_get_string(root, "admin", &text, error) &&
           (!text ||
            in_key("admin",
                   address_parse(text, admin, error) && resolve_address(home, admin, error),
                   error));
}

static bool read_log(LogStyle *style, const cJSON *root, Error *error)
{
    const char *level = NULL, *format = NULL;
    return json_get_string(root, "log_level", &level, error) &&
           json_get_string(root, "log_format", &format, error) &&
           (!level || in_key("log_level", log_parse_level(level, style, error), error)) &&
           (!format || in_key("log_format", log_parse_format(format, style, error), error));
}

static bool read_text(char **text, const cJSON *root, const char *key, Error *error)
{
    const char *value = NULL;
    return json_get_string(root, key, &value, error) &&
           (!value || config_set_text(text, value, error));
}

static bool read_cluster(ClusterOptions *it, const char *home, const cJSON *root, Error *error)
{
    return read_text(&it->members, root, "cluster", error) &&
           read_text(&it->node, root, "node", error) &&
           read_text(&it->advertise, root, "advertise", error) &&
           json_get_integer(root, "lease", LEAST_LEASE_SECONDS, MOST_LEASE_SECONDS,
                            &it->lease_seconds, error) &&
           read_text(&it->prefix, root, "etcd_prefix", error) &&
           read_text(&it->user, root, "etcd_user", error) &&
           read_folder(&it->ca_file, home, root, "etcd_cacert", error) &&
           read_folder(&it->cert_file, home, root, "etcd_cert", error) &&
           read_folder(&it->key_file, home, root, "etcd_key", error);
}

static bool read_root(Config *config, const char *home, const cJSON *root, Error *error)
{
    static const char *const keys[] = {
        "version",    "listen",      "admin",     "clock",     "tick_hz",   "data_dir",
        "worlds_dir", "record",      "worlds",    "limits",    "log_level", "log_format",
        "save",       "cluster",     "node",      "advertise", "lease",     "etcd_prefix",
        "etcd_user",  "etcd_cacert", "etcd_cert", "etcd_key",  NULL};
    const char *clock = NULL;
    const cJSON *worlds = NULL, *limits = NULL;
    config->saves_nothing = cJSON_IsFalse(cJSON_GetObjectItemCaseSensitive(root, "save"));
    return json_get_integer(root, "version", 1, CONFIG_VERSION, &(long){0}, error) &&
           json_check_keys(root, keys, error) && read_endpoints(config, home, root, error) &&
           json_get_string(root, "clock", &clock, error) &&
           (!clock || in_key("clock", config_set_clock(config, clock, error), error)) &&
           json_get_number(root, "tick_hz", MIN_TICK_HZ, MAX_TICK_HZ, &config->tick_hz, error) &&
           json_get_bool(root, "save", &(bool){0}, error) &&
           read_folder(&config->data_dir, home, root, "data_dir", error) &&
           read_folder(&config->worlds_dir, home, root, "worlds_dir", error) &&
           read_folder(&config->record_dir, home, root, "record", error) &&
           read_cluster(&config->cluster, home, root, error) &&
           read_log(&config->log, root, error) && json_get_array(root, "worlds", &worlds, error) &&
           (!worlds || read_worlds(config, home, worlds, error)) &&
           json_get_object(root, "limits", &limits, error) &&
           (!limits || in_key("limits", read_limits(&config->limits, limits, error), error));
}

bool config_read(Config *config, const char *path, Error *error)
{
    cJSON *root = json_file_read(path, error);
    if (!root)
        return false;
    bool ok = read_root(config, path, root, error);
    if (!ok)
        error_prefix(error, "%s", path);
    cJSON_Delete(root);
    return ok;
}
