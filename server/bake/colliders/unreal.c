/* Unreal's collision meshes, and the meshes that they stand for. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bake/colliders/choice.h"
#include "bake/colliders/namesakes.h"
#include "bake/props/behaviour.h"

/* How far a collider may lie from the mesh that it names, in metres. */
#define REACH 0.1

typedef struct {
    Namesakes meshes;
    Box *bounds; /* by node: round what it and its groups draw */
} Index;

/* Every level of detail goes by the same name. */
static Namesake entry_of(const char *name, size_t length, Box bounds, uint32_t node)
{
    return (Namesake){name, name_without_number(name, length, "_LOD"), bounds, node, 0};
}

static bool index_nodes(const Choice *choice, Index *index)
{
    const Scene *scene = choice->scene;
    index->bounds = calloc(scene->nodes.count, sizeof *index->bounds);
    if (!index->bounds || !ARRAY_RESERVE(&index->meshes, scene->nodes.count))
        return FAIL_MEMORY(choice->error);
    for (uint32_t node = 0; node < scene->nodes.count; node++)
        index->bounds[node] = choice->nodes[node].bounds;
    for (uint32_t node = (uint32_t)scene->nodes.count; node-- > 0;) {
        const char *name = scene_node_name(scene, node);
        uint32_t parent = scene->nodes.items[node].parent;
        if (unreal_mark(name, &(bool){0}) || box_is_empty(index->bounds[node]) ||
            scene->nodes.items[node].is_unseen)
            continue;
        if (scene->nodes.items[node].is_group)
            index->bounds[parent] = box_union(index->bounds[parent], index->bounds[node]);
        index->meshes.items[index->meshes.count++] =
            entry_of(name, strlen(name), index->bounds[node], node);
    }
    namesakes_sort(&index->meshes);
    return true;
}

/* Covers the meshes of that name that the collider touches, so that a copy elsewhere stays solid.
 * It goes out with them if they are all left out. False if there are none. */
static bool cover(Choice *choice, const Index *index, uint32_t node, const char *name,
                  size_t length)
{
    NodeChoice *collider = &choice->nodes[node];
    Namesake key = entry_of(name, length, box_grown(collider->bounds, REACH / choice->scale), node);
    const char *gone_by = NULL;
    bool covers = false;
    for (const Namesake *named = NULL; (named = namesakes_next(&index->meshes, &key, named));) {
        NodeChoice *mesh = &choice->nodes[named->node];
        if (mesh->is_left_out)
            gone_by = mesh->rule;
        else
            covers = mesh->is_covered = true;
        uint32_t tags = choice->scene->nodes.items[named->node].tags;
        if (behaviour_is_tagged(choice->scene, tags))
            collider->lent_tags = tags;
    }
    if (gone_by && !covers) {
        collider->is_left_out = true;
        collider->rule = gone_by;
    }
    return covers || gone_by;
}

/* "Wall_01.002" may stand for itself, "Wall.002", "Wall_01" or "Wall". */
static bool cover_any(Choice *choice, const Index *index, uint32_t node, const char *name)
{
    size_t whole = strlen(name), uncopied = name_without_number(name, whole, "."),
           bare = name_without_number(name, uncopied, "_");
    char copy[1024];
    snprintf(copy, sizeof copy, "%.*s%s", (int)bare, name, name + uncopied);
    return cover(choice, index, node, name, whole) ||
           cover(choice, index, node, copy, strlen(copy)) ||
           cover(choice, index, node, name, uncopied) || cover(choice, index, node, name, bare);
}

static bool choose(Choice *choice, Index *index, uint32_t node)
{
    NodeChoice *own = &choice->nodes[node];
    const char *name = scene_node_name(choice->scene, node);
    bool is_sure;
    const NameMark *mark = unreal_mark(name, &is_sure);
    if (!mark || !choice_draws(choice, node))
        return true;
    choice->is_used[COLLIDERS_UNREAL] |= is_sure;
    if (own->is_left_out || own->is_ghost || own->is_coarse || own->has_collider)
        return true;
    if (!index->bounds && !index_nodes(choice, index))
        return false;
    if (!cover_any(choice, index, node, name + strlen(mark->text))) {
        if (!is_sure && choice->file->colliders == COLLIDERS_AUTO)
            return true;
        own->note = "it touches no mesh of that name, so it replaces none";
    }
    choice->is_used[COLLIDERS_UNREAL] = true;
    return own->is_left_out || choice_add(choice, node, mark);
}

bool unreal_choose(Choice *choice)
{
    Index index = {0};
    bool ok = true;
    for (uint32_t node = 0; ok && node < choice->scene->nodes.count; node++)
        ok = choose(choice, &index, node);
    free(index.meshes.items);
    free(index.bounds);
    return ok;
}
