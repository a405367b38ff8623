#include "cli/report/defect_report.h"

#include <stdio.h>

#include "cli/report/parts.h"

/* The level's own defects, or those of a model, in its coordinates. */
typedef struct {
    const Defect *items;
    size_t count;
    const char *model;
} DefectList;

/* List 0 is the level's, and the models' follow. */
static DefectList defect_list(const Level *level, size_t number)
{
    if (number == 0)
        return (DefectList){level->survey.defects.items, level->survey.defects.count, NULL};
    const Model *model = &level->models.items[number - 1];
    return (DefectList){model->defects.items, model->defects.count, model->name};
}

static size_t count_defects(const Level *level, DefectKind kind)
{
    size_t count = level->survey.defect_counts[kind];
    for (size_t i = 0; i < level->models.count; i++)
        for (size_t k = 0; k < level->models.items[i].defects.count; k++)
            count += level->models.items[i].defects.items[k].kind == kind;
    return count;
}

static size_t print_defects(const Level *level, DefectKind kind, size_t most)
{
    size_t shown = 0, count = count_defects(level, kind);
    if (count > 0)
        printf("  %-11s %zu: %s\n", DEFECT_WORDS[kind].name, count, DEFECT_WORDS[kind].meaning);
    for (size_t number = 0; number <= level->models.count; number++) {
        DefectList list = defect_list(level, number);
        for (size_t i = 0; i < list.count && shown < most; i++) {
            if (list.items[i].kind != kind)
                continue;
            Vec3 place = axes_out(level->world_axes, list.items[i].place);
            printf("    at (%.3f, %.3f, %.3f)%s%s\n", place.x, place.y, place.z,
                   list.model ? " in model " : "", list.model ? list.model : "");
            shown++;
        }
    }
    if (shown < count)
        printf("    and %zu more%s\n", count - shown, shown == most ? " (--all lists them)" : "");
    return count;
}

void defect_report_text(const Level *level, size_t most)
{
    puts("Defects");
    size_t defects = 0;
    for (int kind = 0; kind < DEFECT_KIND_COUNT; kind++)
        defects += print_defects(level, kind, most);
    if (defects == 0)
        puts("  none");
}

bool defect_report_json(cJSON *root, const Level *level)
{
    cJSON *counts = cJSON_AddObjectToObject(root, "defect_counts");
    cJSON *list = cJSON_AddArrayToObject(root, "defects");
    bool ok = list != NULL;
    for (int kind = 0; ok && kind < DEFECT_KIND_COUNT; kind++)
        ok = cJSON_AddNumberToObject(counts, DEFECT_WORDS[kind].name,
                                     (double)count_defects(level, kind));
    for (size_t number = 0; number <= level->models.count; number++) {
        DefectList found = defect_list(level, number);
        for (size_t i = 0; ok && i < found.count; i++) {
            const Defect *defect = &found.items[i];
            cJSON *item = report_add_item(list);
            ok = cJSON_AddStringToObject(item, "kind", DEFECT_WORDS[defect->kind].name) &&
                 report_add_point(item, "position", level, defect->place) &&
                 (!found.model || cJSON_AddStringToObject(item, "model", found.model));
        }
    }
    return ok;
}
