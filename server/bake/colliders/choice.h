/* The work of choosing a scene's colliders, which its steps share. colliders_apply owns it. */
#ifndef FOOTING_BAKE_COLLIDERS_CHOICE_H
#define FOOTING_BAKE_COLLIDERS_CHOICE_H

#include "bake/colliders/colliders.h"
#include "scene/engine_names.h"

typedef struct {
    size_t first, end; /* its triangles are among these */
    Box bounds;        /* of those */
    Box all_below;     /* round what it and the nodes below it draw */
    bool is_left_out;  /* with all below it */
    bool is_ghost;     /* its own mesh is not part of the level */
    bool is_coarse;    /* it is, or is below, a lower level of detail */
    bool is_covered;   /* a collider stands for what it draws */
    bool has_collider; /* of its own */
    bool is_kept;      /* its triangles stay in the scene */
    uint32_t
        lent_tags;    /* for a collider, those that make an object of the mesh that it stands for */
    const char *rule; /* what decided on it, or NULL if nothing did */
    const char *note; /* or NULL */
} NodeChoice;

typedef struct {
    Scene *scene;
    const ManifestFile *file;
    double scale;
    ColliderUse use;
    NodeChoice *nodes;
    bool is_used[COLLIDER_RULE_COUNT];
    bool is_complete; /* what has no collider is not solid */
    Error *error;
} Choice;

static inline bool choice_draws(const Choice *choice, uint32_t node)
{
    return choice->nodes[node].end > 0 && !choice->scene->nodes.items[node].is_unseen;
}

/* Gives a node a collider that is fitted to its own triangles. */
bool choice_add(Choice *choice, uint32_t node, const NameMark *mark);

/* The steps, in order. The first leaves out what the manifest excludes. */
bool exclusions_apply(Choice *choice);
void godot_leave_out(Choice *choice, uint32_t node);
bool godot_choose(Choice *choice);
bool unreal_choose(Choice *choice);
bool lods_choose(Choice *choice);
bool choice_record(const Choice *choice, Survey *survey);
/* Adds each collider's triangles or physics to the scene. */
bool choice_build(Choice *choice);

#endif
