/* Levels of detail, which artists name "Wall_LOD0", "Wall_LOD1" and so on. Only the finest is
 * solid. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bake/colliders/choice.h"
#include "bake/colliders/namesakes.h"
#include "base/order.h"

typedef struct {
    const char *name;
    LodName parts;
    uint32_t node, holder;
} Detail;

typedef ARRAY(Detail) Details;

/* The node that holds this one, past those that assimp makes for the pivots of an FBX node. */
static uint32_t holder_of(const Scene *scene, uint32_t node)
{
    do
        node = scene->nodes.items[node].parent;
    while (node && strstr(scene_node_name(scene, node), "$AssimpFbx$"));
    return node;
}

static int by_group(const Detail *a, const Detail *b)
{
    if (a->holder != b->holder || a->parts.stem != b->parts.stem)
        return a->holder != b->holder ? ORDER(a->holder, b->holder)
                                      : ORDER(a->parts.stem, b->parts.stem);
    int order = strncasecmp(a->name, b->name, a->parts.stem);
    return order ? order : strcmp(a->parts.copy, b->parts.copy);
}

static int by_group_and_level(const void *first, const void *second)
{
    const Detail *a = first, *b = second;
    int order = by_group(a, b);
    return order ? order : ORDER(a->parts.level, b->parts.level);
}

static unsigned long level_of(const Scene *scene, uint32_t node)
{
    return lod_name(scene_node_name(scene, node)).level;
}

static bool is_below(const Scene *scene, uint32_t node, uint32_t above)
{
    while (node > above)
        node = scene->nodes.items[node].parent;
    return node == above;
}

static bool touches_finer(const Choice *choice, const Namesakes *index, const Detail *detail)
{
    const NodeChoice *own = &choice->nodes[detail->node];
    Namesake key = {detail->name, detail->parts.stem, own->all_below, 0, 0};
    for (const Namesake *other = NULL; (other = namesakes_next(index, &key, other));)
        if (level_of(choice->scene, other->node) < detail->parts.level &&
            !is_below(choice->scene, other->node, detail->node))
            return true;
    return false;
}

/* A coarser level goes if a finer one has the same holder and copy's number, or touches it. */
static void mark_coarse(Choice *choice, Details *details, Namesakes *index)
{
    if (details->count > 0)
        qsort(details->items, details->count, sizeof(Detail), by_group_and_level);
    namesakes_sort(index);
    const Detail *finest = details->items;
    for (size_t i = 0; i < details->count; i++) {
        const Detail *detail = &details->items[i];
        if (by_group(finest, detail) != 0)
            finest = detail;
        choice->nodes[detail->node].is_coarse =
            detail->parts.level > finest->parts.level ||
            (detail->parts.level > 0 && touches_finer(choice, index, detail));
    }
}

/* It draws, or its groups do. Another node with no number may only hold the levels. */
static bool is_a_mesh(const Choice *choice, uint32_t node)
{
    const SceneNode *next = &choice->scene->nodes.items[node + 1];
    return choice_draws(choice, node) ||
           (node + 1 < choice->scene->nodes.count && next->is_group && next->parent == node &&
            !lod_name(scene_node_name(choice->scene, node + 1)).is_numbered);
}

static bool has_coarse_names(const Scene *scene)
{
    for (uint32_t node = 0; node < scene->nodes.count; node++)
        if (level_of(scene, node) > 0)
            return true;
    return false;
}

bool lods_choose(Choice *choice)
{
    const Scene *scene = choice->scene;
    if (!has_coarse_names(scene))
        return true;
    Details details = {0};
    Namesakes index = {0};
    bool ok = true;
    for (uint32_t node = 0; ok && node < scene->nodes.count; node++) {
        const NodeChoice *own = &choice->nodes[node];
        const char *name = scene_node_name(scene, node);
        Detail detail = {name, lod_name(name), node, holder_of(scene, node)};
        if (own->is_left_out || box_is_empty(own->all_below) ||
            !(detail.parts.is_numbered || is_a_mesh(choice, node)))
            continue;
        ok = ARRAY_PUSH(&details, detail) &&
             ARRAY_PUSH(&index, (Namesake){name, detail.parts.stem, own->all_below, node, 0});
    }
    if (ok)
        mark_coarse(choice, &details, &index);
    for (uint32_t node = 0; node < scene->nodes.count; node++)
        choice->nodes[node].is_coarse |= choice->nodes[scene->nodes.items[node].parent].is_coarse;
    free(details.items);
    free(index.items);
    return ok || FAIL_MEMORY(choice->error);
}
