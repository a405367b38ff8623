/* What one file draws, whatever its format: named nodes with their triangles, lines and physics,
 * with transforms and instances applied. A scene owns its arrays, which hold no pointers; a zeroed
 * one is empty.
 *
 * Every point and size here is in the scene's space: the file's own axes and origin, in metres if
 * the file states its unit. Nothing is relative to a node. */
#ifndef FOOTING_SCENE_SCENE_H
#define FOOTING_SCENE_SCENE_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "geometry/axes.h"
#include "scene/tags.h"
#include "scene/transform.h"
#include "space/prop.h"

/* Where a string starts in the scene's `text`. */
typedef uint32_t SceneName;

typedef struct {
    SceneName name;
    uint32_t parent; /* an earlier node, or itself for the root */
    uint32_t tags;   /* its own over its parent's */
    /* Its physics are the scene's physics.items[n - 1], and 0 stands for none. Never inherited. */
    uint32_t physics;
    /* From the space of its vertices, in the file's unit, to the scene's. */
    Transform transform;
    SceneName mesh;       /* its mesh's own name, or 0 if that isn't known */
    uint32_t mesh_number; /* the same for nodes that share a mesh, or 0 if that isn't known */
    SceneName note;       /* 0, or how it may differ from what its author meant */
    bool is_group;        /* a piece of its parent, such as an OBJ group */
    bool is_unseen;       /* its triangles are a collider's, and the file doesn't draw them */
} SceneNode;

typedef struct {
    Vec3 corners[3]; /* anticlockwise from the front, also under a mirrored node */
    uint32_t node;
    SceneName material;
    uint32_t tags; /* its material's over its node's */
} SceneTriangle;

typedef struct {
    Vec3 ends[2];
    uint32_t node;
    uint32_t tags; /* its material's over its node's */
} SceneLine;

/* Round ones lie along their own Z, and a cone's tip is at +Z. */
typedef enum {
    SCENE_BOX,
    SCENE_SPHERE,
    SCENE_CYLINDER,
    SCENE_CONE,
    SCENE_CAPSULE,
    SCENE_HULL, /* the convex hull of its points */
    SCENE_MESH, /* its triangles as they are, with any copies */
} SceneShapeKind;

typedef struct {
    SceneShapeKind kind;
    /* Half extents along the placement's axes, with all scale applied. None is negative, but any
     * may be 0. A sphere's three are equal, while another round shape's x and y may differ. A
     * capsule's z takes in its caps. All are 0 for a hull or a mesh. */
    Vec3 half;
    /* How far a hull or a mesh is grown. It is 0 for the rest, whose margin is inside `half`. */
    double margin;
    /* From the shape's own axes and centre to the scene's space. It only turns and moves. */
    Transform placement;
    /* A hull's or a mesh's runs of the scene's `shape_points` and `shape_corners`. The points are
     * placed already, so `placement` is not for them. Three corners make a triangle, anticlockwise
     * from the front, and count from `first_point`. A hull has points but may have no corners. */
    uint32_t first_point, point_count, first_corner, corner_count;
} SceneShape;

/* A node's physics, with defaults filled in. In a scene that has any, only their shapes collide
 * and the scene's triangles don't; in a scene that has none, every triangle does. */
typedef struct {
    uint32_t node;
    PropType type; /* PROP_PLAIN for one that says that it has no collision, and it has no shapes */
    double mass;
    uint16_t group, mask;
    /* Whether the file gave a shape. If not, it has one all the same: a SCENE_MESH of what its node
     * draws, or a sphere if that draws no triangles. */
    bool has_shape;
    SceneName shape_name;              /* what the file calls that shape, or "" */
    uint32_t first_shape, shape_count; /* a run of the scene's `shapes`, with compounds flattened */
} ScenePhysics;

/* A shape that a file declares in another engine's way. Its sizes are in its node's own space. */
typedef struct {
    uint32_t node;
    uint32_t body; /* the node that it moves or senses with */
    PropType type;
    double mass;
    SceneShapeKind kind;
    bool is_fitted; /* to the triangles of `source`, as each hull and mesh is */
    bool is_split;  /* each connected piece of those is a hull of its own */
    bool is_khr;    /* declared by Khronos's extension, not by OMI's */
    uint32_t source;
    Vec3 size;           /* a box's */
    double height;       /* along Y, between the centres of a round shape's ends */
    double radii[2];     /* at the bottom and at the top */
    SceneName complaint; /* 0, or what is wrong with it, which matters only if it is used */
} SceneCollider;

/* How a file says that it stands. */
typedef struct {
    Axes own; /* from Footing's axes to the file's; never a mirror */
    char up;  /* 'y' or 'z': which is up in a world that this file is the first of */
} SceneAxes;

#define SCENE_Y_UP ((SceneAxes){AXES_IDENTITY, 'y'})
#define SCENE_Z_UP ((SceneAxes){AXES_Z_UP, 'z'})

struct Scene {
    ARRAY(char) text;
    ARRAY(SceneNode) nodes;
    ARRAY(SceneTriangle) triangles;
    ARRAY(SceneLine) lines;
    ARRAY(ScenePhysics) physics;
    ARRAY(SceneShape) shapes;
    ARRAY(Vec3) shape_points;
    ARRAY(uint32_t) shape_corners;
    ARRAY(SceneCollider) colliders;
    ARRAY(Tags) tags; /* number n is items[n - 1], and 0 stands for none */
    SceneAxes axes;
};

/* Does `EACH(member)` for each of a scene's arrays. */
/* clang-format off */
#define SCENE_ARRAYS(EACH)                                                 \
    EACH(text) EACH(nodes) EACH(triangles) EACH(lines) EACH(physics)       \
    EACH(shapes) EACH(shape_points) EACH(shape_corners) EACH(colliders)    \
    EACH(tags)
/* clang-format on */

/* Makes room for so many triangles, or fails at once if they are more than MAX_TRIANGLES. */
bool scene_expect_triangles(Scene *scene, double count, Error *error);
/* Both fail beyond MAX_TRIANGLES. */
bool scene_add_triangle(Scene *scene, const SceneTriangle *triangle, Error *error);
bool scene_add_line(Scene *scene, const SceneLine *line, Error *error);
bool scene_add_name(Scene *scene, const char *text, SceneName *name, Error *error);
/* Adds `node` under this name. Its tags are its name's, over its `properties`, over its parent's.
 */
bool scene_add_node(Scene *scene, SceneNode node, const char *name, Tags properties, Error *error);
/* A triangle of this node and material, with their tags and without its corners. */
bool scene_begin_face(Scene *scene, uint32_t node, SceneName material, SceneTriangle *face,
                      Error *error);
void scene_free(Scene *scene);

/* Names the node in the error, and is false. */
bool fail_in_node(const Scene *scene, uint32_t node, Error *error);

static inline const char *scene_node_name(const Scene *scene, uint32_t node)
{
    return scene->text.items + scene->nodes.items[node].name;
}

#endif
