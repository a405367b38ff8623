#include "scene/manifest_sites.h"

#include <string.h>

#include "scene/printable.h"
#include "space/level.h"

#define MAX_YAW 1e6
#define MAX_NAME 255

static const char *const BUILDING_KEYS[] = {"id", "model", "position", "yaw", "rotation", NULL};
static const char *const ZONE_KEYS[] = {"name", "outline", NULL};

bool manifest_get_placement(const cJSON *object, ManifestPlacement *placement, Error *error)
{
    double p[3] = {0, 0, 0}, q[4] = {0, 0, 0, 1};
    if (json_has(object, "yaw") && json_has(object, "rotation"))
        return FAIL(error, ERROR_INVALID, "give \"yaw\" or \"rotation\", not both");
    if (!json_get_numbers(object, "position", 3, MAX_COORDINATE, p, error) ||
        !json_get_number(object, "yaw", -MAX_YAW, MAX_YAW, &placement->yaw, error) ||
        !json_get_numbers(object, "rotation", 4, MAX_COORDINATE, q, error))
        return false;
    if (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] < 1e-12)
        return FAIL(error, ERROR_INVALID, "\"rotation\" must be an xyzw quaternion, not zero");
    placement->position = vec3(p[0], p[1], p[2]);
    placement->rotation = quat_normalized((Quat){q[0], q[1], q[2], q[3]});
    return true;
}

bool manifest_check_name(const char *name, const char *whose, Error *error)
{
    char shown[MAX_NAME + 1];
    printable_copy(shown, sizeof shown, name);
    return (*name && strcmp(name, shown) == 0) ||
           FAIL(error, ERROR_INVALID, "%s name must be 1 to %d bytes of printable UTF-8", whose,
                MAX_NAME);
}

static bool read_building(const cJSON *item, Manifest *manifest, Error *error)
{
    ManifestBuilding building = {0};
    const char *name = NULL;
    long id = 0;
    if (!json_check_keys(item, BUILDING_KEYS, error) ||
        !json_get_integer(item, "id", 1, MAX_BUILDING_ID, &id, error) ||
        !json_get_string(item, "model", &name, error) ||
        !manifest_get_placement(item, &building.placement, error))
        return false;
    if (!id || !name)
        return FAIL(error, ERROR_INVALID, "\"%s\" is missing", id ? "model" : "id");
    for (size_t i = 0; i < manifest->buildings.count; i++)
        if (manifest->buildings.items[i].id == id)
            return FAIL(error, ERROR_INVALID, "the id %ld is already that of buildings[%zu]", id,
                        i);
    building.id = id;
    for (; building.model < manifest->models.count; building.model++)
        if (strcmp(manifest->models.items[building.model].name, name) == 0)
            return ARRAY_PUSH(&manifest->buildings, building) || FAIL_MEMORY(error);
    return FAIL(error, ERROR_INVALID, "\"models\" has no model \"%.200s\"", name);
}

static bool is_coordinate(const cJSON *item)
{
    return cJSON_IsNumber(item) && fabs(item->valuedouble) <= MAX_COORDINATE;
}

static bool read_outline(const cJSON *outline, ManifestZone *zone, Error *error)
{
    int count = cJSON_GetArraySize(outline);
    if (count < 3 || count > MAX_ZONE_CORNERS)
        return FAIL(error, ERROR_INVALID, "\"outline\" must have 3 to %d points", MAX_ZONE_CORNERS);
    for (const cJSON *point = outline->child; point; point = point->next) {
        if (!cJSON_IsArray(point) || cJSON_GetArraySize(point) != 2 ||
            !is_coordinate(point->child) || !is_coordinate(point->child->next))
            return FAIL(error, ERROR_INVALID, "outline[%zu] must be two numbers from %g to %g",
                        zone->outline.count, -MAX_COORDINATE, MAX_COORDINATE);
        if (!ARRAY_PUSH(&zone->outline,
                        (Vec2){point->child->valuedouble, point->child->next->valuedouble}))
            return FAIL_MEMORY(error);
    }
    return true;
}

static bool read_zone(const cJSON *item, Manifest *manifest, Error *error)
{
    const char *name = "";
    const cJSON *outline = NULL;
    if (!json_check_keys(item, ZONE_KEYS, error) || !json_get_string(item, "name", &name, error) ||
        !json_get_array(item, "outline", &outline, error) ||
        !manifest_check_name(name, "a zone's", error))
        return false;
    if (!ARRAY_PUSH(&manifest->zones, (ManifestZone){0}))
        return FAIL_MEMORY(error);
    ManifestZone *zone = &manifest->zones.items[manifest->zones.count - 1];
    zone->name = strdup(name);
    return zone->name ? read_outline(outline, zone, error) : FAIL_MEMORY(error);
}

bool manifest_read_sites(const cJSON *root, Manifest *manifest, Error *error)
{
    static const struct {
        const char *key;
        int most;
        bool (*read)(const cJSON *item, Manifest *manifest, Error *error);
    } LISTS[] = {{"buildings", MAX_FIXED_BUILDINGS, read_building},
                 {"zones", MAX_ZONES, read_zone}};
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        const cJSON *list = NULL;
        if (!json_get_array(root, LISTS[i].key, &list, error))
            return false;
        if (cJSON_GetArraySize(list) > LISTS[i].most)
            return FAIL(error, ERROR_LIMIT, "there are more than %d %s", LISTS[i].most,
                        LISTS[i].key);
        size_t index = 0;
        for (const cJSON *item = list ? list->child : NULL; item; item = item->next, index++)
            if (!LISTS[i].read(item, manifest, error)) {
                error_prefix(error, "%s[%zu]", LISTS[i].key, index);
                return false;
            }
    }
    return true;
}
