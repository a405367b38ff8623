#include "scene/manifest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "scene/heightmap.h"
#include "scene/manifest_sites.h"
#include "scene/named_file.h"
#include "space/level.h"

#define MANIFEST_VERSION 1
#define MAX_EXCLUSIONS 1000

static const char *const WORLD_KEYS[] = {"version",     "up",    "axes",      "gravity",
                                         "slope_limit", "level", "landscape", "models",
                                         "buildings",   "zones", NULL};
static const char *const PATCH_KEYS[] = {
    "file",   "scale",   "up",         "position", "yaw",       "rotation", "cell",
    "height", "columns", "byte_order", "mirror",   "colliders", "exclude",  NULL};
static const char *const FILE_KEYS[] = {"file",     "scale",     "up",      "position", "yaw",
                                        "rotation", "colliders", "exclude", "launch",   "flow",
                                        "medium",   "one_way",   "carries", NULL};

const char *const COLLIDER_RULE_NAMES[COLLIDER_RULE_COUNT] = {"auto",   "all", "godot",
                                                              "unreal", "omi", "khr"};

static const Manifest DEFAULTS = {
    .axes = {{0, 1, 2}, {1, 1, 1}}, .gravity = DEFAULT_GRAVITY, .slope_limit = DEFAULT_SLOPE_LIMIT};

static bool get_up(const cJSON *object, char *up, Error *error)
{
    const char *text = NULL;
    if (!json_get_string(object, "up", &text, error))
        return false;
    if (text && strcasecmp(text, "y") != 0 && strcasecmp(text, "z") != 0)
        return FAIL(error, ERROR_INVALID, "\"up\" must be \"y\" or \"z\"");
    if (text)
        *up = (char)tolower(text[0]);
    return true;
}

static bool get_rule(const cJSON *object, ColliderRule *rule, Error *error)
{
    const char *text = COLLIDER_RULE_NAMES[COLLIDERS_AUTO];
    if (!json_get_string(object, "colliders", &text, error))
        return false;
    for (*rule = 0; *rule < COLLIDER_RULE_COUNT; ++*rule)
        if (strcasecmp(text, COLLIDER_RULE_NAMES[*rule]) == 0)
            return true;
    return FAIL(error, ERROR_INVALID, "\"colliders\" must be auto, all, godot, unreal, omi or khr");
}

static bool get_heightmap(const cJSON *object, HeightmapKeys *keys, Error *error)
{
    const char *order = "";
    if (!json_get_number(object, "cell", MIN_SCALE, MAX_COORDINATE, &keys->cell, error) ||
        !json_get_number(object, "height", MIN_SCALE, MAX_COORDINATE, &keys->height, error) ||
        !json_get_integer(object, "columns", 2, MAX_FIELD_SIDE, &keys->columns, error) ||
        !json_get_bool(object, "mirror", &keys->mirror, error) ||
        !json_get_string(object, "byte_order", &order, error))
        return false;
    keys->byte_order = (char)tolower((unsigned char)order[0]);
    return !json_has(object, "byte_order") || strcasecmp(order, "little") == 0 ||
           strcasecmp(order, "big") == 0 ||
           FAIL(error, ERROR_INVALID, "\"byte_order\" must be \"little\" or \"big\"");
}

static bool get_exclusions(const cJSON *object, ManifestFile *file, Error *error)
{
    const cJSON *list = NULL;
    if (!json_get_array(object, "exclude", &list, error))
        return false;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        if (!cJSON_IsString(item))
            return FAIL(error, ERROR_INVALID, "\"exclude\" must be an array of node names");
        if (file->exclude.count == MAX_EXCLUSIONS)
            return FAIL(error, ERROR_LIMIT, "\"exclude\" has more than %d names", MAX_EXCLUSIONS);
        char *pattern = strdup(item->valuestring);
        if (!pattern || !ARRAY_PUSH(&file->exclude, pattern)) {
            free(pattern);
            return FAIL_MEMORY(error);
        }
    }
    return true;
}

static bool get_velocity(const cJSON *object, const char *key, Vec3 *velocity, Error *error)
{
    double parts[3] = {0};
    bool ok = json_get_numbers(object, key, 3, MAX_OBJECT_SPEED, parts, error);
    *velocity = vec3(parts[0], parts[1], parts[2]);
    return ok;
}

static bool get_behaviour(const cJSON *object, ManifestFile *file, Error *error)
{
    Behaviour *behaviour = &file->behaviour;
    const char *medium = MEDIUM_NAMES[MEDIUM_NONE];
    bool carries = true;
    if (!get_velocity(object, "launch", &behaviour->launch, error) ||
        !get_velocity(object, "flow", &behaviour->flow, error) ||
        !json_get_string(object, "medium", &medium, error) ||
        !json_get_bool(object, "one_way", &behaviour->one_way, error) ||
        !json_get_bool(object, "carries", &carries, error))
        return false;
    behaviour->slips = !carries;
    for (TagKey key = TAG_LAUNCH; key <= TAG_CARRIES; key++)
        file->overruled |= (unsigned)json_has(object, tags_key_name(key)) << key;
    for (; behaviour->medium < MEDIUM_COUNT; behaviour->medium++)
        if (strcasecmp(medium, MEDIUM_NAMES[behaviour->medium]) == 0)
            return true;
    return FAIL(error, ERROR_INVALID, "\"medium\" must be water, ladder or none");
}

/* Takes over the file's path, which is NULL if there was no memory for it. */
static bool add_file(ManifestFiles *files, ManifestFile file, Error *error)
{
    if (file.path && ARRAY_PUSH(files, file))
        return true;
    free(file.path);
    return FAIL_MEMORY(error);
}

static bool read_file(const char *path, const cJSON *object, const char *const *keys,
                      ManifestFiles *files, Error *error)
{
    ManifestFile file = {0};
    const char *name = "";
    if (!json_check_keys(object, keys, error) || !json_get_string(object, "file", &name, error) ||
        !json_get_number(object, "scale", MIN_SCALE, MAX_SCALE, &file.scale, error) ||
        !get_up(object, &file.up, error) || !get_rule(object, &file.colliders, error) ||
        !manifest_get_placement(object, &file.placement, error) ||
        !get_heightmap(object, &file.heightmap, error) || !get_behaviour(object, &file, error))
        return false;
    if (!*name)
        return FAIL(error, ERROR_INVALID, "\"file\" must name a mesh file");
    file.path = named_file_find(path, name, error);
    return file.path && add_file(files, file, error) &&
           get_exclusions(object, &files->items[files->count - 1], error);
}

static bool read_files(const char *path, const cJSON *root, const char *key,
                       const char *const *keys, ManifestFiles *files, Error *error)
{
    const cJSON *list = NULL;
    if (!json_get_array(root, key, &list, error))
        return false;
    size_t index = 0;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next, index++)
        if (!read_file(path, item, keys, files, error)) {
            error_prefix(error, "%s[%zu]", key, index);
            return false;
        }
    return true;
}

static bool read_model(const char *path, const cJSON *item, ManifestFiles *models, Error *error)
{
    if (models->count >= MAX_MODELS)
        return FAIL(error, ERROR_LIMIT, "there are more than %d models", MAX_MODELS);
    if (!read_file(path, item, FILE_KEYS, models, error))
        return false;
    char *name = models->items[models->count - 1].name = strdup(item->string);
    return name ? manifest_check_name(name, "a model's", error) : FAIL_MEMORY(error);
}

static bool read_models(const char *path, const cJSON *root, Manifest *manifest, Error *error)
{
    const cJSON *models = NULL;
    if (!json_get_object(root, "models", &models, error))
        return false;
    for (const cJSON *item = models ? models->child : NULL; item; item = item->next)
        if (!read_model(path, item, &manifest->models, error)) {
            error_prefix(error, "models.%.200s", item->string);
            return false;
        }
    return true;
}

static bool read_world(const char *path, const cJSON *root, Manifest *manifest, Error *error)
{
    long version = MANIFEST_VERSION;
    const char *axes = "x,y,z";
    if (!json_get_integer(root, "version", 1, INT32_MAX, &version, error))
        return false;
    if (version > MANIFEST_VERSION)
        return FAIL(error, ERROR_INVALID, "\"version\" is %ld, but this release reads version %d",
                    version, MANIFEST_VERSION);
    if (!json_check_keys(root, WORLD_KEYS, error) || !get_up(root, &manifest->up, error) ||
        !json_get_string(root, "axes", &axes, error) ||
        !json_get_number(root, "gravity", 0, MAX_GRAVITY, &manifest->gravity, error) ||
        !json_get_number(root, "slope_limit", MIN_SLOPE_LIMIT, MAX_SLOPE_LIMIT,
                         &manifest->slope_limit, error))
        return false;
    if (!axes_parse(axes, &manifest->axes))
        return FAIL(error, ERROR_INVALID, "\"axes\" must name each axis once, such as \"-x,y,z\"");
    return read_files(path, root, "level", FILE_KEYS, &manifest->level, error) &&
           read_files(path, root, "landscape", PATCH_KEYS, &manifest->landscape, error) &&
           read_models(path, root, manifest, error) && manifest_read_sites(root, manifest, error);
}

bool manifest_read(const char *path, Manifest *manifest, Error *error)
{
    *manifest = DEFAULTS;
    cJSON *root = json_file_read(path, error);
    if (!root)
        return false;
    bool ok = read_world(path, root, manifest, error);
    if (!ok)
        error_prefix(error, "%s", path);
    cJSON_Delete(root);
    return ok;
}

bool manifest_of_mesh(const char *path, Manifest *manifest, Error *error)
{
    *manifest = DEFAULTS;
    return add_file(heightmap_is_named(path) ? &manifest->landscape : &manifest->level,
                    (ManifestFile){.path = strdup(path), .placement.rotation = QUAT_IDENTITY},
                    error);
}

static void free_files(ManifestFiles *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].name);
        for (size_t k = 0; k < files->items[i].exclude.count; k++)
            free(files->items[i].exclude.items[k]);
        free((void *)files->items[i].exclude.items);
    }
    free(files->items);
}

void manifest_free(Manifest *manifest)
{
    free_files(&manifest->level);
    free_files(&manifest->landscape);
    free_files(&manifest->models);
    free(manifest->buildings.items);
    for (size_t i = 0; i < manifest->zones.count; i++) {
        free(manifest->zones.items[i].name);
        free(manifest->zones.items[i].outline.items);
    }
    free(manifest->zones.items);
    *manifest = DEFAULTS;
}
