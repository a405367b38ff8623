#include "cli/report/landscape_report.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/report/parts.h"

static double yaw_of(const FixedBuilding *building)
{
    return remainder(atan2(building->rotation.y, building->rotation.w) * 360 / M_PI, 360);
}

static double area_of(const Zone *zone)
{
    const Vec2 *at = zone->outline.items;
    double twice = 0;
    for (size_t i = 2; i < zone->outline.count; i++)
        twice += vec2_cross(vec2_sub(at[i - 1], at[0]), vec2_sub(at[i], at[0]));
    return fabs(twice) / 2;
}

static size_t begin_list(const char *title, size_t count, size_t most)
{
    if (count > most)
        printf("%s, %zu of %zu (--all lists them)\n", title, most, count);
    else if (count > 0)
        puts(title);
    return count < most ? count : most;
}

void landscape_report_text(const Level *level, size_t most)
{
    for (size_t i = 0, n = begin_list("Heightmaps", level->ground.fields.count, most); i < n; i++) {
        const Field *field = &level->ground.fields.items[i];
        printf("  %u x %u samples, %g m apart, from %.3f to %.3f m high\n", field->columns,
               field->rows, field->cell, field->bounds.min.y, field->bounds.max.y);
    }
    for (size_t i = 0, n = begin_list("Buildings", level->buildings.count, most); i < n; i++) {
        const FixedBuilding *building = &level->buildings.items[i];
        Vec3 at = axes_out(level->world_axes, building->position);
        printf("  %-11" PRId64 " \"%s\" at (%.3f, %.3f, %.3f), yaw %g°\n", building->id,
               level->models.items[building->model].name, at.x, at.y, at.z, yaw_of(building));
    }
    for (size_t i = 0, n = begin_list("Zones", level->zones.count, most); i < n; i++) {
        const Zone *zone = &level->zones.items[i];
        printf("  \"%s\": %zu corners, %.1f m², on surface %u\n", zone->name, zone->outline.count,
               area_of(zone), zone->surface);
    }
}

static bool describe_field(cJSON *item, const Level *level, size_t index)
{
    const Field *field = &level->ground.fields.items[index];
    return cJSON_AddNumberToObject(item, "columns", field->columns) &&
           cJSON_AddNumberToObject(item, "rows", field->rows) &&
           cJSON_AddNumberToObject(item, "cell", field->cell) &&
           cJSON_AddNumberToObject(item, "height", field->unit * UINT16_MAX) &&
           report_add_bounds(item, level, field->bounds);
}

static bool describe_building(cJSON *item, const Level *level, size_t index)
{
    const FixedBuilding *building = &level->buildings.items[index];
    return report_add_id(item, building->id) &&
           cJSON_AddStringToObject(item, "model", level->models.items[building->model].name) &&
           report_add_point(item, "position", level, building->position) &&
           cJSON_AddNumberToObject(item, "yaw", yaw_of(building));
}

static bool describe_zone(cJSON *item, const Level *level, size_t index)
{
    const Zone *zone = &level->zones.items[index];
    bool ok = cJSON_AddStringToObject(item, "name", zone->name) &&
              cJSON_AddNumberToObject(item, "surface", zone->surface) &&
              cJSON_AddNumberToObject(item, "area", area_of(zone));
    cJSON *outline = cJSON_AddArrayToObject(item, "outline");
    for (size_t i = 0; ok && i < zone->outline.count; i++) {
        Vec2 at = level_plan_across(level, zone->outline.items[i]);
        double pair[] = {at.x, at.z};
        ok = cJSON_AddItemToArray(outline, cJSON_CreateDoubleArray(pair, 2));
    }
    return ok;
}

static bool add_list(cJSON *root, const char *key, const Level *level, size_t count,
                     bool (*describe)(cJSON *item, const Level *level, size_t index))
{
    cJSON *list = cJSON_AddArrayToObject(root, key);
    bool ok = list != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = describe(report_add_item(list), level, i);
    return ok;
}

bool landscape_report_json(cJSON *root, const Level *level)
{
    return add_list(root, "heightmaps", level, level->ground.fields.count, describe_field) &&
           add_list(root, "buildings", level, level->buildings.count, describe_building) &&
           add_list(root, "zones", level, level->zones.count, describe_zone);
}
