/* The survey's account of a choice of colliders. */
#include <stdio.h>
#include <string.h>

#include "bake/colliders/choice.h"
#include "scene/printable.h"

static const char *const KIND_NAMES[] = {
    [SCENE_BOX] = "box",         [SCENE_SPHERE] = "sphere", [SCENE_CYLINDER] = "cylinder",
    [SCENE_CAPSULE] = "capsule", [SCENE_HULL] = "hull",     [SCENE_MESH] = "mesh",
};

/* The choice's note on a node, or else its reader's, or NULL. */
static const char *note_on(const Choice *choice, uint32_t node)
{
    SceneName read = choice->scene->nodes.items[node].note;
    const char *note = choice->nodes[node].note;
    return note || !read ? note : choice->scene->text.items + read;
}

static bool record_node(const Choice *choice, uint32_t node, const char *rule, const char *shape,
                        PropType type, Survey *survey)
{
    const char *note = note_on(choice, node);
    NodeRuling ruling;
    return survey_keep_text(survey, scene_node_name(choice->scene, node), &ruling.name) &&
           survey_keep_text(survey, rule, &ruling.rule) &&
           survey_keep_text(survey, shape, &ruling.shape) &&
           survey_keep_text(survey, PHYSICS_TYPE_NAMES[type], &ruling.type) &&
           survey_keep_text(survey, note ? note : "", &ruling.note) &&
           ARRAY_PUSH(&survey->node_rulings, ruling);
}

static bool record_collider(const Choice *choice, const SceneCollider *collider, Survey *survey)
{
    bool is_hull =
        collider->kind == SCENE_MESH && choice->use == AS_GROUND && collider->type != PROP_STATIC;
    return record_node(choice, collider->node, choice->nodes[collider->node].rule,
                       KIND_NAMES[is_hull ? SCENE_HULL : collider->kind], collider->type, survey);
}

/* Where a scene's own physics decide, the list of those says what the other nodes are. */
static bool record_nodes(const Choice *choice, Survey *survey)
{
    const Scene *scene = choice->scene;
    bool by_physics = colliders_are_physics(scene, choice->file), ok = true;
    for (size_t i = 0; ok && i < scene->colliders.count; i++)
        ok = record_collider(choice, &scene->colliders.items[i], survey);
    for (uint32_t node = 0; ok && node < scene->nodes.count; node++) {
        const NodeChoice *own = &choice->nodes[node];
        bool is_listed = own->is_left_out ? !scene->nodes.items[node].is_unseen
                                          : !by_physics && (own->rule || note_on(choice, node));
        if (is_listed && !own->has_collider)
            ok = record_node(choice, node, own->rule ? own->rule : "unmarked",
                             own->is_kept ? "mesh" : "", own->is_kept ? PROP_STATIC : PROP_PLAIN,
                             survey);
    }
    return ok;
}

static bool has_news(const Choice *choice)
{
    for (uint32_t node = 0; node < choice->scene->nodes.count; node++)
        if (note_on(choice, node) || choice->nodes[node].is_left_out ||
            choice->nodes[node].is_ghost)
            return true;
    return choice->file->colliders != COLLIDERS_AUTO;
}

bool choice_record(const Choice *choice, Survey *survey)
{
    const ManifestFile *file = choice->file;
    char rule[32] = "", name[256];
    for (int i = 0; i < COLLIDER_RULE_COUNT; i++)
        if (choice->is_used[i])
            snprintf(rule + strlen(rule), sizeof rule - strlen(rule), "%s%s", *rule ? "+" : "",
                     COLLIDER_RULE_NAMES[i]);
    if (!*rule && !has_news(choice))
        return true;
    if (!*rule)
        snprintf(rule, sizeof rule, colliders_are_physics(choice->scene, file) ? "physics" : "all");
    printable_copy(name, sizeof name, basename(file->path));
    FileRuling ruling = {.first_node = (uint32_t)survey->node_rulings.count};
    bool ok = survey_keep_text(survey, name, &ruling.file) &&
              survey_keep_text(survey, file->name ? file->name : "", &ruling.model) &&
              survey_keep_text(survey, rule, &ruling.rule) &&
              survey_keep_text(survey, file->colliders == COLLIDERS_AUTO ? "file" : "manifest",
                               &ruling.chosen_by) &&
              record_nodes(choice, survey);
    ruling.node_count = (uint32_t)survey->node_rulings.count - ruling.first_node;
    return (ok && ARRAY_PUSH(&survey->file_rulings, ruling)) || FAIL_MEMORY(choice->error);
}
