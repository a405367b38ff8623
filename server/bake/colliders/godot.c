/* Godot's suffixes, as its scene importer applies them. */
#include <stdlib.h>

#include "bake/colliders/choice.h"

static const char *mesh_name(const Scene *scene, uint32_t node)
{
    SceneName name = scene->nodes.items[node].mesh;
    return name ? scene->text.items + name : "";
}

/* A mesh may carry "-col" or "-convcol" for a node that has no suffix. */
static const NameMark *own_mark(const Scene *scene, uint32_t node, bool *is_sure)
{
    const NameMark *mark = godot_mark(scene_node_name(scene, node), is_sure);
    return mark ? mark : godot_mesh_mark(mesh_name(scene, node), is_sure);
}

static bool declares(const Choice *choice)
{
    for (uint32_t node = 0; node < choice->scene->nodes.count; node++) {
        bool is_sure;
        const NameMark *mark = own_mark(choice->scene, node, &is_sure);
        if (mark && mark->effect == MARK_COLLIDES && choice_draws(choice, node) &&
            (is_sure || choice->file->colliders == COLLIDERS_GODOT))
            return true;
    }
    return false;
}

void godot_leave_out(Choice *choice, uint32_t node)
{
    const char *name = scene_node_name(choice->scene, node);
    const NameMark *mark = godot_mark(name, &(bool){0});
    NodeChoice *own = &choice->nodes[node];
    if (!mark || mark->effect == MARK_COLLIDES || mark->effect == MARK_ONLY_DRAWS ||
        (mark->effect != MARK_REMOVES_NODE && !choice_draws(choice, node)))
        return;
    own->rule = mark->text;
    own->is_left_out = mark->effect != MARK_REMOVES_MESH;
    own->is_ghost = true;
    choice->is_used[COLLIDERS_GODOT] = true;
}

/* The nodes in the order in which Godot comes to them: each after all that are below it. */
static uint32_t *children_first(const Scene *scene)
{
    size_t count = scene->nodes.count;
    uint32_t *order = calloc(3 * count + 1, sizeof *order);
    if (!order)
        return NULL;
    uint32_t *below = order + count, *next_place = below + count;
    for (size_t node = count; node-- > 1;)
        below[scene->nodes.items[node].parent] += below[node] + 1;
    for (uint32_t node = 1; node < count; node++) {
        uint32_t *place = &next_place[scene->nodes.items[node].parent];
        next_place[node] = *place;
        *place += below[node] + 1;
        order[*place - 1] = node;
    }
    return order;
}

/* Godot makes one shape for a mesh, at the first node that asks for one. Each later node with that
 * mesh gets the same shape, even if it has no suffix. */
static bool add_collider(Choice *choice, uint32_t node, const NameMark *mark,
                         const NameMark **shared)
{
    if (!mark && !*shared)
        return true;
    NameMark made = mark ? *mark : (NameMark){"shared", MARK_COLLIDES, SCENE_MESH, PROP_STATIC};
    if (*shared)
        made.kind = (*shared)->kind;
    else if (made.type == PROP_STATIC)
        *shared = mark;
    choice->is_used[COLLIDERS_GODOT] = true;
    return choice_add(choice, node, &made);
}

static bool choose(Choice *choice, uint32_t node, const NameMark **by_mesh)
{
    const SceneNode *drawn = &choice->scene->nodes.items[node];
    NodeChoice *own = &choice->nodes[node];
    bool is_sure = false;
    const NameMark *mark = own_mark(choice->scene, node, &is_sure), *unshared = NULL;
    if ((mark && mark->effect != MARK_COLLIDES) || own->is_left_out || own->has_collider ||
        drawn->is_unseen)
        return true;
    if (!choice_draws(choice, node)) {
        if (mark && is_sure && !drawn->is_group && !drawn->mesh_number)
            own->note = "it has no mesh, so its suffix makes no collider";
        return true;
    }
    /* Where only colliders are solid, a doubtful suffix can only add one. */
    if (choice->is_complete)
        return add_collider(choice, node, mark,
                            drawn->mesh_number ? &by_mesh[drawn->mesh_number] : &unshared);
    if (mark && mark->type == PROP_STATIC)
        own->note = "its name may be chance; \"colliders\": \"godot\" takes it for a suffix";
    return true;
}

bool godot_choose(Choice *choice)
{
    const Scene *scene = choice->scene;
    bool is_declared = declares(choice);
    choice->is_used[COLLIDERS_GODOT] |= is_declared;
    choice->is_complete |= is_declared;
    uint32_t last_mesh = 0;
    for (size_t i = 0; i < scene->nodes.count; i++)
        if (scene->nodes.items[i].mesh_number > last_mesh)
            last_mesh = scene->nodes.items[i].mesh_number;
    const NameMark **by_mesh = calloc((size_t)last_mesh + 1, sizeof(NameMark *));
    uint32_t *order = children_first(scene);
    bool ok = (by_mesh && order) || FAIL_MEMORY(choice->error);
    for (size_t i = 0; ok && i < scene->nodes.count; i++)
        ok = choose(choice, order[i], by_mesh);
    free((void *)by_mesh);
    free(order);
    return ok;
}
