/* What one glTF node declares through OMI_physics_body, OMI_physics_shape and the earlier
 * OMI_collider. It points into the document, and owns nothing. */
#ifndef FOOTING_SCENE_OMI_H
#define FOOTING_SCENE_OMI_H

#include <cjson/cJSON.h>

#include "scene/scene.h"

/* A JSON array's items, by number. */
typedef ARRAY(cJSON *) JsonItems;

typedef struct {
    JsonItems shapes, old_shapes;
    size_t mesh_count;
} OmiDocument;

/* What a node passes on to those below it. */
typedef struct {
    PropType type; /* of the nearest body */
    double mass;
    uint32_t body;
    bool in_trigger; /* a compound one, at the node `trigger` */
    uint32_t trigger;
} OmiOwner;

#define OMI_NO_OWNER ((OmiOwner){.type = PROP_STATIC, .mass = 1})

/* A collider, a trigger, and a shape in the earlier form. */
#define OMI_MAX_SHAPES 3

typedef struct {
    /* The `source` of a fitted one is the number of a glTF mesh. */
    SceneCollider items[OMI_MAX_SHAPES];
    size_t count;
} OmiShapes;

/* Reads the `extensions` of the scene's node `node`. `owner` comes as its parent left it. */
bool omi_read_node(const OmiDocument *document, const cJSON *extensions, uint32_t node,
                   OmiOwner *owner, OmiShapes *shapes, Error *error);

#endif
