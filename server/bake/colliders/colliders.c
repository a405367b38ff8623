#include "bake/colliders/colliders.h"

#include <stdlib.h>

#include "bake/colliders/choice.h"
#include "bake/props/behaviour.h"

static bool allows(const Choice *choice, ColliderRule rule)
{
    const ManifestFile *file = choice->file;
    return file->colliders == rule ||
           (file->colliders == COLLIDERS_AUTO && !colliders_are_physics(choice->scene, file));
}

/* In a model, Footing's own tags say more than another engine's rules. */
static bool is_tagged_part(const Choice *choice, uint32_t tags)
{
    return choice->use != AS_GROUND && tags_find(choice->scene, tags, TAG_PART);
}

bool choice_add(Choice *choice, uint32_t node, const NameMark *mark)
{
    choice->nodes[node].rule = mark->text;
    choice->nodes[node].has_collider = true;
    SceneCollider collider = {.node = node,
                              .body = node,
                              .type = mark->type,
                              .mass = 1,
                              .kind = mark->kind,
                              .is_fitted = true,
                              .is_split = mark->effect == MARK_COLLIDES_IN_PIECES,
                              .source = node};
    return ARRAY_PUSH(&choice->scene->colliders, collider) || FAIL_MEMORY(choice->error);
}

static void leave_out(Choice *choice)
{
    const Scene *scene = choice->scene;
    for (uint32_t node = 0; node < scene->nodes.count; node++) {
        NodeChoice *own = &choice->nodes[node];
        const NodeChoice *parent = &choice->nodes[scene->nodes.items[node].parent];
        if (own->is_left_out)
            continue;
        if (parent->is_left_out) {
            own->is_left_out = true;
            own->rule = parent->rule;
        } else if (allows(choice, COLLIDERS_GODOT)) {
            godot_leave_out(choice, node);
        }
    }
}

static bool is_marked(const Choice *choice, uint32_t node)
{
    const char *name = scene_node_name(choice->scene, node);
    const NameMark *mark = allows(choice, COLLIDERS_GODOT) ? godot_mark(name, &(bool){0}) : NULL;
    return (mark && mark->effect != MARK_ONLY_DRAWS) ||
           (allows(choice, COLLIDERS_UNREAL) && unreal_mark(name, &(bool){0}));
}

/* The groups of a marked node become that node, unless they have marks of their own. */
static void join_groups(Choice *choice)
{
    Scene *scene = choice->scene;
    uint32_t last = UINT32_MAX, joined = 0;
    for (size_t i = 0; i < scene->triangles.count; i++) {
        uint32_t *node = &scene->triangles.items[i].node;
        const SceneNode *group = &scene->nodes.items[*node];
        if (*node != last) {
            last = *node;
            bool joins = group->is_group && !choice->nodes[last].is_left_out &&
                         is_marked(choice, group->parent) && !is_marked(choice, last);
            joined = joins ? group->parent : last;
            scene->nodes.items[joined].mesh_number = group->mesh_number;
        }
        *node = joined;
    }
}

static void measure(Choice *choice)
{
    const Scene *scene = choice->scene;
    for (uint32_t node = 0; node < scene->nodes.count; node++)
        choice->nodes[node].bounds = choice->nodes[node].all_below = box_empty();
    for (size_t i = 0; i < scene->triangles.count; i++) {
        const SceneTriangle *triangle = &scene->triangles.items[i];
        NodeChoice *own = &choice->nodes[triangle->node];
        own->first = own->end ? own->first : i;
        own->end = i + 1;
        for (int k = 0; k < 3; k++)
            own->bounds = box_with(own->bounds, triangle->corners[k]);
    }
    for (uint32_t node = (uint32_t)scene->nodes.count; node-- > 0;) {
        NodeChoice *own = &choice->nodes[node];
        NodeChoice *parent = &choice->nodes[scene->nodes.items[node].parent];
        if (choice_draws(choice, node))
            own->all_below = box_union(own->all_below, own->bounds);
        parent->all_below = box_union(parent->all_below, own->all_below);
    }
}

/* Triggers and loose things say nothing of the level round them, so only a static collider makes
 * the file's account complete. */
static bool choose_declared(Choice *choice)
{
    Scene *scene = choice->scene;
    size_t count = scene->colliders.count;
    scene->colliders.count = 0;
    for (size_t i = 0; i < count; i++) {
        SceneCollider collider = scene->colliders.items[i];
        NodeChoice *own = &choice->nodes[collider.node];
        ColliderRule rule = collider.is_khr ? COLLIDERS_KHR : COLLIDERS_OMI;
        if (!allows(choice, rule))
            continue;
        choice->is_used[rule] = true;
        choice->is_complete |= collider.type == PROP_STATIC;
        if (own->is_left_out)
            continue;
        if (collider.complaint)
            return FAIL(choice->error, ERROR_INVALID, "%s",
                        scene->text.items + collider.complaint) ||
                   fail_in_node(scene, collider.node, choice->error);
        if (collider.is_fitted && choice->nodes[collider.source].end == 0)
            return FAIL(choice->error, ERROR_INVALID, "its shape's \"mesh\" has no triangles") ||
                   fail_in_node(scene, collider.node, choice->error);
        if (collider.type == PROP_SENSOR && choice->use != AS_GROUND)
            continue;
        own->rule = collider.type == PROP_SENSOR ? "trigger" : "collider";
        own->has_collider = choice->nodes[collider.body].is_covered = true;
        scene->colliders.items[scene->colliders.count++] = collider;
    }
    return true;
}

/* A glTF body's collider stands for all that is below it. Unreal's stands for one mesh, which in
 * an OBJ file may be several groups. */
static void pass_cover_down(Choice *choice, bool to_all)
{
    for (uint32_t node = 0; node < choice->scene->nodes.count; node++) {
        const SceneNode *own = &choice->scene->nodes.items[node];
        if (choice->nodes[own->parent].is_covered && (to_all || own->is_group))
            choice->nodes[node].is_covered = true;
    }
}

/* Beside a model's colliders, each other mesh is a collider too. */
static bool choose_the_rest(Choice *choice)
{
    static const NameMark UNMARKED = {"unmarked", MARK_COLLIDES, SCENE_MESH, PROP_STATIC};
    bool as_colliders = choice->use == AS_ENVELOPE && choice->scene->colliders.count > 0;
    for (uint32_t node = 0; node < choice->scene->nodes.count; node++) {
        NodeChoice *own = &choice->nodes[node];
        if (!choice_draws(choice, node) || own->is_left_out || own->is_ghost || own->has_collider)
            continue;
        own->is_ghost = own->is_coarse;
        own->rule = own->is_coarse ? "lod" : own->is_covered ? "replaced" : UNMARKED.text;
        if (own->is_coarse)
            continue;
        own->is_kept = !own->is_covered && !choice->is_complete;
        if (is_tagged_part(choice, choice->scene->nodes.items[node].tags)) {
            own->rule = "part";
            own->is_kept = true;
        } else if (!own->is_covered && choice->use == AS_GROUND &&
                   behaviour_is_tagged(choice->scene, choice->scene->nodes.items[node].tags)) {
            own->rule = "tag";
            own->is_kept = true;
        } else if (own->is_kept && as_colliders && !choice_add(choice, node, &UNMARKED)) {
            return false;
        }
    }
    return true;
}

static bool choose(Choice *choice)
{
    if (!exclusions_apply(choice))
        return false;
    join_groups(choice);
    measure(choice);
    leave_out(choice);
    ColliderRule wanted = choice->file->colliders;
    if ((wanted != COLLIDERS_ALL && !lods_choose(choice)) || !choose_declared(choice))
        return false;
    pass_cover_down(choice, true);
    if ((allows(choice, COLLIDERS_GODOT) && !godot_choose(choice)) ||
        (allows(choice, COLLIDERS_UNREAL) && !unreal_choose(choice)))
        return false;
    pass_cover_down(choice, false);
    if (wanted > COLLIDERS_ALL && !choice->is_used[wanted])
        return FAIL(choice->error, ERROR_INVALID,
                    "\"colliders\" is \"%s\", but no node declares a collider in that way",
                    COLLIDER_RULE_NAMES[wanted]);
    return choose_the_rest(choice);
}

static void drop_physics(Choice *choice)
{
    Scene *scene = choice->scene;
    if (!colliders_are_physics(scene, choice->file))
        scene->physics.count = 0;
    for (size_t i = 0; i < scene->physics.count; i++)
        if (choice->nodes[scene->physics.items[i].node].is_left_out)
            scene->physics.items[i] = (ScenePhysics){.node = scene->physics.items[i].node};
}

/* Water has no collider in an engine, and still becomes an object. */
static bool is_tagged_object(const Choice *choice, const SceneTriangle *triangle)
{
    const NodeChoice *own = &choice->nodes[triangle->node];
    return choice->use == AS_GROUND && !own->has_collider && !own->is_covered &&
           behaviour_is_tagged(choice->scene, triangle->tags);
}

/* Triangles from `drawn` on are the colliders' own. */
static void drop_drawing(Choice *choice, size_t drawn)
{
    Scene *scene = choice->scene;
    size_t kept = 0;
    for (size_t i = 0; i < scene->triangles.count; i++) {
        const SceneTriangle *triangle = &scene->triangles.items[i];
        const NodeChoice *own = &choice->nodes[triangle->node];
        if (i >= drawn || own->is_kept ||
            (!own->is_left_out && !own->is_ghost && choice_draws(choice, triangle->node) &&
             (is_tagged_part(choice, triangle->tags) || is_tagged_object(choice, triangle))))
            scene->triangles.items[kept++] = *triangle;
    }
    scene->triangles.count = kept;
    kept = 0;
    for (size_t i = 0; i < scene->lines.count; i++)
        if (!choice->nodes[scene->lines.items[i].node].is_left_out)
            scene->lines.items[kept++] = scene->lines.items[i];
    scene->lines.count = kept;
}

bool colliders_apply(Scene *scene, const ManifestFile *file, double scale, ColliderUse use,
                     Survey *survey, Error *error)
{
    Choice choice = {.scene = scene, .file = file, .scale = scale, .use = use, .error = error};
    choice.nodes = calloc(scene->nodes.count + 1, sizeof *choice.nodes);
    if (!choice.nodes)
        return FAIL_MEMORY(error);
    size_t drawn = scene->triangles.count;
    bool ok = choose(&choice) && choice_record(&choice, survey);
    if (ok)
        drop_physics(&choice);
    ok = ok && choice_build(&choice);
    if (ok)
        drop_drawing(&choice, drawn);
    free(choice.nodes);
    return ok;
}
