#include "cli/report/level_report.h"

#include <cjson/cJSON.h>
#include <stdio.h>

#include "bake/plausibility.h"
#include "cli/report/collider_report.h"
#include "cli/report/defect_report.h"
#include "cli/report/landscape_report.h"
#include "cli/report/parts.h"
#include "cli/report/prop_report.h"

#define SHOWN_DEFECTS 10
#define SHOWN_ITEMS 20

typedef struct {
    size_t floors, undersides, segments[SEGMENT_PORTAL + 1];
    double floor_area; /* square metres, without undersides */
    GridSize grid;
    const char *up;
    char axes[AXES_TEXT_SIZE];
} Totals;

static Totals add_up(const Level *level)
{
    const Plan *plan = &level->ground.plan;
    Totals totals = {.up = level_is_z_up(level) ? "z" : "y"};
    for (size_t i = 0; i < plan->surfaces.count; i++) {
        const Surface *surface = &plan->surfaces.items[i];
        totals.floors += surface->face_count;
        totals.undersides += surface->underside;
        totals.floor_area += surface->underside ? 0 : surface->area;
    }
    for (size_t i = 0; i < plan->segments.count; i++)
        totals.segments[plan->segments.items[i].kind]++;
    totals.grid = grid_size(level->ground.grid);
    Axes inward = level->world_axes;
    for (uint8_t i = 0; i < 3; i++) {
        inward.from[level->world_axes.from[i]] = i;
        inward.sign[level->world_axes.from[i]] = level->world_axes.sign[i];
    }
    axes_format(axes_after(level->wire_axes, inward), totals.axes);
    return totals;
}

static void print_physics(const Survey *survey, size_t most)
{
    if (survey->physics.count > 0)
        puts("Physics");
    for (size_t i = 0; i < survey->physics.count && i < most; i++) {
        const PhysicsEntry *entry = &survey->physics.items[i];
        const char *shape = survey->text.items + entry->shape;
        printf("  %-11s \"%s\": %s, mass %g, group 0x%04x, mask 0x%04x\n",
               PHYSICS_TYPE_NAMES[entry->type], survey->text.items + entry->name,
               *shape ? shape : "no shape given", entry->mass, entry->group, entry->mask);
    }
    report_rest(2, survey->physics.count, most);
}

void level_report_text(const World *world, bool all)
{
    const Level *level = world_level(world);
    const Space *space = &level->ground;
    Totals totals = add_up(level);
    size_t most = all ? SIZE_MAX : SHOWN_ITEMS;
    printf("Source\n  triangles   %u\n", level->survey.triangles);
    Box box = axes_box_out(level->world_axes, level->survey.bounds);
    if (level->survey.triangles > 0)
        printf("  bounds      (%.3f, %.3f, %.3f) to (%.3f, %.3f, %.3f)\n"
               "  size        %.1f x %.1f x %.1f m\n",
               box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z,
               box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z);
    print_physics(&level->survey, most);
    collider_report_text(&level->survey, most);
    printf("World\n  up          %s\n  axes        %s\n  gravity     %g m/s²\n  slope limit %g°\n",
           totals.up, totals.axes, level->gravity, level->slope_limit);
    printf("Built\n  triangles   %zu: %zu floors, %zu obstacles\n", space_face_count(space),
           totals.floors, space_face_count(space) - totals.floors);
    printf("  surfaces    %zu: %zu tops of %.1f m², %zu undersides\n", space->plan.surfaces.count,
           space->plan.surfaces.count - totals.undersides, totals.floor_area, totals.undersides);
    printf("  chains      %zu: %zu walls, %zu ledges, %zu portals\n", space->plan.chains.count,
           totals.segments[SEGMENT_WALL], totals.segments[SEGMENT_LEDGE],
           totals.segments[SEGMENT_PORTAL]);
    Box play = axes_box_out(level->world_axes, level->play_bounds);
    if (!box_is_empty(level->play_bounds))
        printf("  backdrop    all outside (%.3f, %.3f, %.3f) to (%.3f, %.3f, %.3f)\n", play.min.x,
               play.min.y, play.min.z, play.max.x, play.max.y, play.max.z);
    printf("  grid        %zu cells, %zu KiB\n", totals.grid.cells, totals.grid.bytes >> 10);
    landscape_report_text(level, most);
    prop_report_text(world, most);
    defect_report_text(level, all ? SIZE_MAX : SHOWN_DEFECTS);
    char doubt[DOUBT_SIZE];
    if (level_is_implausible(level, doubt))
        printf("Warning: %s\n", doubt);
}

static bool add_source(cJSON *source, const Level *level)
{
    return cJSON_AddNumberToObject(source, "triangles", level->survey.triangles) &&
           report_add_bounds(source, level, level->survey.bounds);
}

static bool add_physics(cJSON *list, const Survey *survey)
{
    bool ok = list != NULL;
    for (size_t i = 0; ok && i < survey->physics.count; i++) {
        const PhysicsEntry *entry = &survey->physics.items[i];
        const char *shape = survey->text.items + entry->shape;
        cJSON *item = report_add_item(list);
        ok = cJSON_AddStringToObject(item, "name", survey->text.items + entry->name) &&
             cJSON_AddStringToObject(item, "type", PHYSICS_TYPE_NAMES[entry->type]) &&
             cJSON_AddNumberToObject(item, "mass", entry->mass) &&
             cJSON_AddNumberToObject(item, "group", entry->group) &&
             cJSON_AddNumberToObject(item, "mask", entry->mask) &&
             report_add_word(item, "shape", shape);
    }
    return ok;
}

static bool add_world(cJSON *world, const Level *level, const Totals *totals)
{
    return cJSON_AddStringToObject(world, "up", totals->up) &&
           cJSON_AddStringToObject(world, "axes", totals->axes) &&
           cJSON_AddNumberToObject(world, "gravity", level->gravity) &&
           cJSON_AddNumberToObject(world, "slope_limit", level->slope_limit);
}

static bool add_built(cJSON *built, const Space *space, const Totals *totals)
{
    const struct {
        const char *key;
        size_t count;
    } counts[] = {
        {"triangles", space_face_count(space)},
        {"floors", totals->floors},
        {"obstacles", space_face_count(space) - totals->floors},
        {"surfaces", space->plan.surfaces.count},
        {"undersides", totals->undersides},
        {"chains", space->plan.chains.count},
        {"walls", totals->segments[SEGMENT_WALL]},
        {"ledges", totals->segments[SEGMENT_LEDGE]},
        {"portals", totals->segments[SEGMENT_PORTAL]},
        {"grid_cells", totals->grid.cells},
        {"grid_bytes", totals->grid.bytes},
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (!cJSON_AddNumberToObject(built, counts[i].key, (double)counts[i].count))
            return false;
    return cJSON_AddNumberToObject(built, "floor_area", totals->floor_area);
}

bool level_report_json(const World *world, Error *error)
{
    const Level *level = world_level(world);
    Totals totals = add_up(level);
    char doubt[DOUBT_SIZE];
    cJSON *root = cJSON_CreateObject();
    bool ok = add_source(cJSON_AddObjectToObject(root, "source"), level) &&
              add_physics(cJSON_AddArrayToObject(root, "physics"), &level->survey) &&
              collider_report_json(root, &level->survey) && prop_report_json(root, world) &&
              landscape_report_json(root, level) &&
              add_world(cJSON_AddObjectToObject(root, "world"), level, &totals) &&
              add_built(cJSON_AddObjectToObject(root, "built"), &level->ground, &totals) &&
              defect_report_json(root, level) &&
              report_add_word(root, "warning", level_is_implausible(level, doubt) ? doubt : "");
    char *text = ok ? cJSON_PrintUnformatted(root) : NULL;
    cJSON_Delete(root);
    if (!text)
        return FAIL_MEMORY(error);
    puts(text);
    cJSON_free(text);
    return true;
}
