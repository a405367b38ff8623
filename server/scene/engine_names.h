/* What the names of nodes mean to Godot and to Unreal. Nothing here owns memory. */
#ifndef FOOTING_SCENE_ENGINE_NAMES_H
#define FOOTING_SCENE_ENGINE_NAMES_H

#include "scene/scene.h"

typedef struct {
    const char *text; /* such as "-col" or "UCX_" */
    SceneShapeKind kind;
    PropType type;
} NameMark;

/* Each gives the name's mark, or NULL. `is_sure` is false for one that could be chance, such as
 * "stone_col" or "usp_pistol". */
const NameMark *godot_mark(const char *name, bool *is_sure);
const NameMark *unreal_mark(const char *name, bool *is_sure);
/* The same for a node, whose mesh may carry the suffix in its place. */
const NameMark *godot_node_mark(const Scene *scene, uint32_t node, bool *is_sure);

bool godot_leaves_out(const char *name);

/* The length of the first `length` bytes of a name without a last `separator` and number, as in
 * "_01". It is `length` if they don't end so. */
size_t name_without_number(const char *name, size_t length, const char *separator);

#endif
