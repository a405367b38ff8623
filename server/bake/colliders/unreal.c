/* Unreal's collision meshes, and the meshes that they stand for. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bake/colliders/choice.h"
#include "base/order.h"

/* How far a collider may lie from the mesh that it names, in metres. */
#define REACH 0.1

/* A node by its name, without the number of a level of detail. */
typedef struct {
    const char *text;
    size_t length;
    uint32_t node;
} Entry;

typedef struct {
    ARRAY(Entry) entries; /* in order of name */
    Box *bounds;          /* by node: round what it and its groups draw */
} Index;

static Entry entry_of(const char *name, size_t length, uint32_t node)
{
    return (Entry){name, name_without_number(name, length, "_LOD"), node};
}

static int by_name(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    if (a->length != b->length)
        return ORDER(a->length, b->length);
    return strncasecmp(a->text, b->text, a->length);
}

static bool index_nodes(const Choice *choice, Index *index)
{
    const Scene *scene = choice->scene;
    index->bounds = calloc(scene->nodes.count, sizeof *index->bounds);
    if (!index->bounds || !ARRAY_RESERVE(&index->entries, scene->nodes.count))
        return FAIL_MEMORY(choice->error);
    for (uint32_t node = 0; node < scene->nodes.count; node++)
        index->bounds[node] = choice->nodes[node].bounds;
    for (uint32_t node = (uint32_t)scene->nodes.count; node-- > 0;) {
        const char *name = scene_node_name(scene, node);
        uint32_t parent = scene->nodes.items[node].parent;
        if (unreal_mark(name, &(bool){0}) || box_is_empty(index->bounds[node]))
            continue;
        if (scene->nodes.items[node].is_group)
            index->bounds[parent] = box_union(index->bounds[parent], index->bounds[node]);
        index->entries.items[index->entries.count++] = entry_of(name, strlen(name), node);
    }
    qsort(index->entries.items, index->entries.count, sizeof(Entry), by_name);
    return true;
}

static size_t first_named(const Index *index, const Entry *key)
{
    size_t low = 0, high = index->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (by_name(&index->entries.items[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Covers the meshes of that name that the collider touches, so that a copy elsewhere stays solid.
 * It goes out with them if they are all left out. False if there are none. */
static bool cover(Choice *choice, const Index *index, uint32_t node, const char *name,
                  size_t length)
{
    NodeChoice *collider = &choice->nodes[node];
    Entry key = entry_of(name, length, node);
    Box reach = box_grown(collider->bounds, REACH / choice->scale);
    const char *gone_by = NULL;
    bool covers = false;
    for (size_t i = first_named(index, &key);
         i < index->entries.count && by_name(&index->entries.items[i], &key) == 0; i++) {
        uint32_t named = index->entries.items[i].node;
        NodeChoice *mesh = &choice->nodes[named];
        if (!box_overlaps(&reach, &index->bounds[named]))
            continue;
        if (mesh->is_left_out)
            gone_by = mesh->rule;
        else
            covers = mesh->is_covered = true;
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
    if (own->is_left_out || own->has_collider)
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
    free(index.entries.items);
    free(index.bounds);
    return ok;
}
