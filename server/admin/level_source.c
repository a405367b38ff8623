#include "admin/level_source.h"

#include <ctype.h>
#include <errno.h>

#include "admin/json.h"
#include "commands/handlers.h"
#include "scene/named_file.h"

/* json_unpack ends each text with a NUL. */
static bool read_options(const Call *call, LevelOptions *options)
{
    Text up = call_text(call, "up");
    options->scale = call_number(call, "scale", options->scale);
    if (call_has(call, "scale") && (options->scale < MIN_SCALE || options->scale > MAX_SCALE))
        return FAIL(call->error, ERROR_INVALID, "key \"scale\" must be from %g to %g", MIN_SCALE,
                    MAX_SCALE);
    if (call_has(call, "up"))
        options->up = (char)tolower((unsigned char)*up.bytes);
    if (call_has(call, "up") && (up.size != 1 || !strchr("yz", options->up)))
        return FAIL(call->error, ERROR_INVALID, "key \"up\" must be y or z");
    options->has_axes |= call_has(call, "axes");
    return !call_has(call, "axes") || axes_parse(call_text(call, "axes").bytes, &options->axes) ||
           FAIL(call->error, ERROR_INVALID, "key \"axes\" must give each axis once, as -x,y,z");
}

static bool read_keys(msgpack_object_map keys, LevelSource *source, Error *error)
{
    Call call = {.error = error};
    const Value map = {MSGPACK_OBJECT_MAP, .via.map = keys};
    LevelOptions *options = &source->options;
    for (const Key *key = SOURCE_KEYS; key->name; key++)
        arguments_declare(&call.arguments, *key);
    if (!arguments_read(&call.arguments, keys, error))
        return false;
    options->scale = value_at(&map, text_of("scale")) ? 0 : options->scale;
    options->up = (char)(value_at(&map, text_of("up")) ? 0 : options->up);
    options->has_axes &= !value_at(&map, text_of("axes"));
    if (call_has(&call, "file"))
        snprintf(source->file, sizeof source->file, "%s", call_text(&call, "file").bytes);
    return (*source->file || !call_has(&call, "file") ||
            FAIL(error, ERROR_INVALID, "key \"file\" is empty")) &&
           read_options(&call, options);
}

bool level_source_read(const char *json, LevelSource *source, Error *error)
{
    msgpack_zone zone;
    msgpack_object_map keys;
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE))
        return FAIL_MEMORY(error);
    bool ok =
        json_unpack(json, strlen(json), &zone, &keys, error) && read_keys(keys, source, error);
    msgpack_zone_destroy(&zone);
    return ok;
}

bool level_source_of(const Service *service, const WorldRecord *record, LevelSource *source,
                     Error *error)
{
    const GivenLevel *given = service_given(service, record->given, &(Error){0});
    *source =
        (LevelSource){.options = given && !record->source ? given->options : (LevelOptions){0}};
    return !record->source || level_source_read(record->source, source, error);
}

char *level_source_write(const LevelSource *source)
{
    const LevelOptions *options = &source->options;
    Writer packed = {0};
    Map map = write_map(&packed, AXES_IDENTITY);
    char axes[AXES_TEXT_SIZE];
    if (*source->file)
        map_text(&map, "file", source->file);
    if (options->scale > 0)
        map_number(&map, "scale", options->scale);
    if (options->up)
        map_text(&map, "up", (char[]){options->up, '\0'});
    if (options->has_axes) {
        axes_format(options->axes, axes);
        map_text(&map, "axes", axes);
    }
    char *json = packed.failed ? NULL : json_from_packed(packed.bytes.items, packed.bytes.count);
    writer_free(&packed);
    if (json)
        json[strcspn(json, "\n")] = '\0';
    return json;
}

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

bool level_source_path(const Service *service, const LevelSource *source, const char *given,
                       char path[PATH_MAX], Error *error)
{
    if (*source->file)
        return find_file(service->worlds_dir, source->file, path, error);
    if (!given)
        return FAIL(error, ERROR_INVALID, "key \"file\" is missing");
    const GivenLevel *level = service_given(service, given, error);
    if (!level)
        return false;
    snprintf(path, PATH_MAX, "%s", level->path);
    return true;
}
