/* What the names of nodes mean to game engines. Nothing here owns memory. */
#ifndef FOOTING_SCENE_ENGINE_NAMES_H
#define FOOTING_SCENE_ENGINE_NAMES_H

#include "scene/scene.h"

typedef enum {
    MARK_COLLIDES,
    MARK_COLLIDES_IN_PIECES, /* each connected piece of its mesh is a hull */
    MARK_ONLY_DRAWS,         /* it gets no collider, even from its mesh */
    MARK_REMOVES_MESH,       /* but not the nodes below it */
    MARK_REMOVES_DRAWN_NODE, /* with all below it, if it has a mesh */
    MARK_REMOVES_NODE,       /* with all below it */
} MarkEffect;

typedef struct {
    const char *text; /* such as "-col" or "UCX_" */
    MarkEffect effect;
    SceneShapeKind kind;
    PropType type;
} NameMark;

/* Each gives the name's mark, or NULL. `is_sure` is false for one that could be chance, such as
 * "stone_col" or "usp_pistol". */
const NameMark *godot_mark(const char *name, bool *is_sure);
const NameMark *godot_mesh_mark(const char *name, bool *is_sure);
const NameMark *unreal_mark(const char *name, bool *is_sure);

/* The parts of a name such as "Wall_LOD1.002". */
typedef struct {
    size_t stem; /* the length of "Wall" */
    bool is_numbered;
    unsigned long level; /* 0 if it has no number */
    const char *copy;    /* what follows, such as a copy's ".002" */
} LodName;

LodName lod_name(const char *name);

/* The length of the first `length` bytes of a name without a last `separator` and number, as in
 * "_01". It is `length` if they don't end so. */
size_t name_without_number(const char *name, size_t length, const char *separator);

#endif
