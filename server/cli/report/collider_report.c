#include "cli/report/collider_report.h"

#include <stdio.h>
#include <string.h>

#include "cli/report/parts.h"

static bool is_solid(const Survey *survey, const NodeRuling *node)
{
    const char *text = survey->text.items;
    return text[node->shape] && strcmp(text + node->type, PHYSICS_TYPE_NAMES[PROP_SENSOR]) != 0;
}

static void print_node(const char *text, const NodeRuling *node)
{
    printf("      %-12s \"%s\"", text + node->rule, text + node->name);
    if (text[node->shape])
        printf(": %s, %s", text + node->shape, text + node->type);
    if (text[node->note])
        printf(" (%s)", text + node->note);
    putchar('\n');
}

/* A node with a note is shown however many come before it. */
static void print_nodes(const Survey *survey, const FileRuling *file, bool solid, size_t most)
{
    size_t count = 0, shown = 0;
    for (uint32_t i = 0; i < file->node_count; i++)
        count += is_solid(survey, &survey->node_rulings.items[file->first_node + i]) == solid;
    printf("    %s: %zu\n", solid ? "solid" : "not solid", count);
    for (size_t i = 0, notes = 0; i < file->node_count; i++) {
        const NodeRuling *node = &survey->node_rulings.items[file->first_node + i];
        if (is_solid(survey, node) == solid &&
            (shown < most || (survey->text.items[node->note] && notes++ < most))) {
            print_node(survey->text.items, node);
            shown++;
        }
    }
    report_rest(6, count, shown);
}

void collider_report_text(const Survey *survey, size_t most)
{
    const char *text = survey->text.items;
    if (survey->file_rulings.count > 0)
        puts("Colliders");
    for (size_t i = 0; i < survey->file_rulings.count; i++) {
        const FileRuling *file = &survey->file_rulings.items[i];
        printf("  %s%s%s: rule %s, chosen by the %s\n", text + file->file,
               text[file->model] ? " as model " : "", text + file->model, text + file->rule,
               text + file->chosen_by);
        print_nodes(survey, file, true, most);
        print_nodes(survey, file, false, most);
    }
}

static bool add_node(cJSON *list, const Survey *survey, const NodeRuling *node)
{
    const char *text = survey->text.items;
    cJSON *item = report_add_item(list);
    return cJSON_AddStringToObject(item, "name", text + node->name) &&
           report_add_word(item, "rule", text + node->rule) &&
           cJSON_AddBoolToObject(item, "solid", is_solid(survey, node)) &&
           report_add_word(item, "shape", text + node->shape) &&
           report_add_word(item, "type", text + node->type) &&
           report_add_word(item, "note", text + node->note);
}

static bool add_file(cJSON *list, const Survey *survey, const FileRuling *file)
{
    const char *text = survey->text.items;
    cJSON *item = report_add_item(list);
    bool ok = report_add_word(item, "file", text + file->file) &&
              report_add_word(item, "model", text + file->model) &&
              report_add_word(item, "rule", text + file->rule) &&
              report_add_word(item, "chosen_by", text + file->chosen_by);
    cJSON *nodes = ok ? cJSON_AddArrayToObject(item, "nodes") : NULL;
    ok = nodes != NULL;
    for (uint32_t i = 0; ok && i < file->node_count; i++)
        ok = add_node(nodes, survey, &survey->node_rulings.items[file->first_node + i]);
    return ok;
}

bool collider_report_json(cJSON *root, const Survey *survey)
{
    cJSON *list = cJSON_AddArrayToObject(root, "colliders");
    bool ok = list != NULL;
    for (size_t i = 0; ok && i < survey->file_rulings.count; i++)
        ok = add_file(list, survey, &survey->file_rulings.items[i]);
    return ok;
}
