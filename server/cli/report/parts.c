#include "cli/report/parts.h"

#include <inttypes.h>
#include <stdio.h>

void report_rest(int indent, size_t count, size_t shown)
{
    if (count > shown)
        printf("%*sand %zu more (--all lists them)\n", indent, "", count - shown);
}

cJSON *report_add_item(cJSON *list)
{
    cJSON *item = list ? cJSON_CreateObject() : NULL;
    return cJSON_AddItemToArray(list, item) ? item : NULL;
}

bool report_add_text(cJSON *object, const char *key, const char *text)
{
    return text ? cJSON_AddStringToObject(object, key, text) : cJSON_AddNullToObject(object, key);
}

bool report_add_word(cJSON *object, const char *key, const char *word)
{
    return report_add_text(object, key, *word ? word : NULL);
}

bool report_add_id(cJSON *object, int64_t id)
{
    /* cJSON would round a number of 16 digits. */
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, id);
    return cJSON_AddRawToObject(object, "id", digits);
}

static bool add_vector(cJSON *object, const char *key, Vec3 v)
{
    return object && cJSON_AddItemToObjectCS(object, key,
                                             cJSON_CreateDoubleArray((double[]){v.x, v.y, v.z}, 3));
}

bool report_add_point(cJSON *object, const char *key, const Level *level, Vec3 point)
{
    return add_vector(object, key, axes_out(level->world_axes, point));
}

bool report_add_bounds(cJSON *object, const Level *level, Box bounds)
{
    if (box_is_empty(bounds))
        return cJSON_AddNullToObject(object, "bounds") != NULL;
    Box box = axes_box_out(level->world_axes, bounds);
    cJSON *both = cJSON_AddObjectToObject(object, "bounds");
    return add_vector(both, "min", box.min) && add_vector(both, "max", box.max);
}
