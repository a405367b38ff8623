#include "scene/gltf/physics.h"

#include <strings.h>

#include "scene/gltf/pose.h"

#define MAX_SIZE (2 * MAX_SHAPE_HALF)
#define MAX_MASS 1e30
/* The width of a plane that has no end, in metres. */
#define ENDLESS 20000

typedef struct {
    const char *name;
    int value;
} Word;

static const Word KINDS[] = {
    {"box", SCENE_BOX},           {"plane", SCENE_BOX},
    {"sphere", SCENE_SPHERE},     {"capsule", SCENE_CAPSULE},
    {"cylinder", SCENE_CYLINDER}, {"convex", SCENE_HULL},
    {"hull", SCENE_HULL},         {"trimesh", SCENE_MESH},
    {"mesh", SCENE_MESH},         {NULL, 0},
};

/* Nothing here plays animations, so a kinematic body stays where the file puts it. */
static const Word MOTIONS[] = {
    {"static", PROP_STATIC},      {"kinematic", PROP_STATIC},
    {"dynamic", PROP_RIGID_BODY}, {"rigid", PROP_RIGID_BODY},
    {"vehicle", PROP_RIGID_BODY}, {"character", PROP_CHARACTER},
    {"trigger", PROP_SENSOR},     {NULL, 0},
};

typedef struct {
    Gltf *gltf;
    uint32_t node;
    uint32_t trigger; /* the compound one that this node is part of, or 0 */
    BodyAbove *above;
    DeclaredShapes *shapes;
    Error *error;
} Reader;

static const Word *read_type(const cJSON *object, const Word *words, Error *error)
{
    const char *name = NULL;
    if (!json_get_string(object, "type", &name, error))
        return NULL;
    for (; name && words->name; words++)
        if (strcasecmp(name, words->name) == 0)
            return words;
    if (name)
        error_set(error, ERROR_INVALID, "unknown \"type\" \"%.100s\"", name);
    else
        error_set(error, ERROR_INVALID, "\"type\" is missing");
    return NULL;
}

static bool read_box(const cJSON *sizes, SceneCollider *shape, Error *error)
{
    /* OMI's first revision gave half sizes. */
    bool is_halved = !json_has(sizes, "size") && json_has(sizes, "extents");
    const char *key = is_halved ? "extents" : "size";
    double n[3] = {1, 1, 1};
    if (!json_get_numbers(sizes, key, 3, MAX_SIZE, n, error))
        return false;
    shape->size = vec3_scale(vec3(n[0], n[1], n[2]), is_halved ? 2 : 1);
    return (n[0] >= 0 && n[1] >= 0 && n[2] >= 0) ||
           FAIL(error, ERROR_INVALID, "\"%s\" must not be negative", key);
}

static bool read_plane(const Reader *r, const cJSON *sizes, SceneCollider *shape)
{
    shape->size = vec3(ENDLESS, 0, ENDLESS);
    if (!json_has(sizes, "sizeX") || !json_has(sizes, "sizeZ"))
        r->shapes->note = "its plane has no end, and is made 20 km wide";
    return json_get_number(sizes, "sizeX", 0, MAX_SIZE, &shape->size.x, r->error) &&
           json_get_number(sizes, "sizeZ", 0, MAX_SIZE, &shape->size.z, r->error);
}

/* The height of OMI's capsule took in its caps until it was given two radii. */
static bool read_round(const cJSON *sizes, bool is_flat, SceneCollider *shape, Error *error)
{
    double radius = shape->is_khr && shape->kind != SCENE_SPHERE ? 0.25 : 0.5;
    if (!json_get_number(sizes, "radius", 0, MAX_SIZE, &radius, error))
        return false;
    shape->radii[0] = shape->radii[1] = radius;
    if (shape->kind == SCENE_SPHERE)
        return true;
    bool is_capsule = shape->kind == SCENE_CAPSULE;
    bool with_caps = is_capsule && !shape->is_khr && (is_flat || json_has(sizes, "radius"));
    shape->height = shape->is_khr ? 0.5 : is_capsule && !with_caps ? 1 : 2;
    bool ok = json_get_number(sizes, "height", 0, MAX_SIZE, &shape->height, error) &&
              json_get_number(sizes, "radiusBottom", 0, MAX_SIZE, &shape->radii[0], error) &&
              json_get_number(sizes, "radiusTop", 0, MAX_SIZE, &shape->radii[1], error);
    if (with_caps)
        shape->height = greater(0, shape->height - 2 * radius);
    return ok;
}

static bool read_fitted(const Reader *r, const cJSON *object, DeclaredShape *shape)
{
    bool is_hull = shape->collider.kind == SCENE_HULL;
    if (!gltf_get(r->gltf, object, "mesh", &r->gltf->meshes, &shape->mesh) ||
        !gltf_get(r->gltf, object, "node", &r->gltf->nodes, &shape->node) ||
        !json_get_bool(object, "convexHull", &is_hull, r->error))
        return false;
    shape->collider.kind = is_hull ? SCENE_HULL : SCENE_MESH;
    shape->collider.is_fitted = true;
    return shape->mesh || shape->node || FAIL(r->error, ERROR_INVALID, "\"mesh\" is missing");
}

/* Sizes stand under the name of the type or, in OMI's earlier revisions, beside it. */
static bool read_shape(const Reader *r, const cJSON *object, DeclaredShape *shape, bool *is_trigger)
{
    const cJSON *sizes = object;
    const Word *kind = read_type(object, KINDS, r->error);
    if (!kind || !json_get_object(object, kind->name, &sizes, r->error) ||
        !json_get_bool(object, "isTrigger", is_trigger, r->error))
        return false;
    SceneCollider *collider = &shape->collider;
    collider->kind = (SceneShapeKind)kind->value;
    if (collider->kind == SCENE_HULL || collider->kind == SCENE_MESH)
        return read_fitted(r, sizes, shape);
    if (strcasecmp(kind->name, "plane") == 0)
        return read_plane(r, sizes, collider);
    return collider->kind == SCENE_BOX ? read_box(sizes, collider, r->error)
                                       : read_round(sizes, sizes == object, collider, r->error);
}

/* Adds the shape that `holder`, which may be NULL, gives: the one of `list` that `key` names or, in
 * Khronos's "geometry", a mesh or a node. */
static bool add_shape(const Reader *r, const cJSON *holder, const char *key, const GltfList *list,
                      bool is_trigger)
{
    const cJSON *geometry = holder;
    GltfItem *listed;
    if (!json_get_object(holder, "geometry", &geometry, r->error) ||
        !gltf_get(r->gltf, geometry, key, list, &listed))
        return false;
    if (!listed && geometry == holder)
        return true;
    const BodyAbove *above = r->above;
    DeclaredShape shape = {.collider = {.node = r->node,
                                        .body = above->type == PROP_STATIC ? r->node : above->body,
                                        .type = above->type,
                                        .mass = above->mass,
                                        .is_khr = r->shapes->is_khr}};
    bool says_trigger = false;
    if (!listed && !read_fitted(r, geometry, &shape))
        return false;
    if (listed && !read_shape(r, listed->json, &shape, &says_trigger)) {
        error_prefix(r->error, "%s %td", key, listed - list->items);
        return false;
    }
    if (is_trigger || says_trigger) {
        shape.collider.type = PROP_SENSOR;
        shape.collider.body = r->trigger ? r->trigger : r->node;
    }
    r->shapes->items[r->shapes->count++] = shape;
    return true;
}

static bool read_omi_motion(const Reader *r, const cJSON *motion, double mass)
{
    /* Godot takes one with no type for dynamic. */
    const Word *type = &(Word){"", PROP_RIGID_BODY};
    if (json_has(motion, "type"))
        type = read_type(motion, MOTIONS, r->error);
    else
        r->shapes->note = "its \"motion\" has no \"type\", and is taken for dynamic";
    if (type)
        *r->above = (BodyAbove){(PropType)type->value, mass > 0 ? mass : 1, r->node,
                                type->value == PROP_SENSOR ? r->node : 0};
    return type != NULL;
}

static bool read_motion(const Reader *r, const cJSON *motion)
{
    double mass = 1;
    bool is_kinematic = false;
    if (!json_get_number(motion, "mass", 0, MAX_MASS, &mass, r->error) ||
        !json_get_bool(motion, "isKinematic", &is_kinematic, r->error))
        return false;
    if (!r->shapes->is_khr)
        return read_omi_motion(r, motion, mass);
    /* To Khronos, a mass of 0 is infinite. */
    *r->above =
        is_kinematic || mass == 0 ? NO_BODY_ABOVE : (BodyAbove){PROP_RIGID_BODY, mass, r->node, 0};
    return true;
}

/* A trigger with neither a shape nor a list is how Godot writes an area, with its shapes below. */
static bool read_trigger(const Reader *r, const cJSON *trigger, const GltfList *list)
{
    const cJSON *parts = NULL, *number;
    size_t before = r->shapes->count;
    if (!json_get_array(trigger, "nodes", &parts, r->error) ||
        !add_shape(r, trigger, "shape", list, true))
        return false;
    if (r->shapes->count == before)
        r->above->trigger = cJSON_GetArraySize(parts) == 0 ? r->node : 0;
    cJSON_ArrayForEach(number, parts)
    {
        GltfItem *part = gltf_item(r->gltf, number, "nodes", &r->gltf->nodes);
        if (!part)
            return false;
        ((GltfNode *)part->made)->trigger = r->trigger ? r->trigger : r->node;
    }
    return true;
}

static bool read_body(const Reader *r, const cJSON *body)
{
    const GltfList *list = r->shapes->is_khr ? &r->gltf->khr_shapes : &r->gltf->omi_shapes;
    /* Before OMI had "motion", its keys were the body's own. */
    const cJSON *motion = json_has(body, "type") ? body : NULL, *collider = NULL, *trigger = NULL;
    return json_get_object(body, "motion", &motion, r->error) &&
           json_get_object(body, "collider", &collider, r->error) &&
           json_get_object(body, "trigger", &trigger, r->error) &&
           (!motion || read_motion(r, motion)) && add_shape(r, collider, "shape", list, false) &&
           (!trigger || read_trigger(r, trigger, list));
}

static bool read_omi_shape(const Reader *r, const cJSON *object)
{
    return add_shape(r, object, "shape", &r->gltf->omi_shapes, false);
}

static bool read_omi_collider(const Reader *r, const cJSON *object)
{
    return add_shape(r, object, "collider", &r->gltf->omi_colliders, false);
}

static const struct {
    const char *name;
    bool is_khr;
    bool (*read)(const Reader *r, const cJSON *object);
} EXTENSIONS[] = {
    {"OMI_physics_body", false, read_body},     {"OMI_physics_shape", false, read_omi_shape},
    {"OMI_collider", false, read_omi_collider}, {"KHR_physics_rigid_bodies", true, read_body},
    {"KHR_rigid_bodies", true, read_body},
};

_Static_assert(2 * COUNT_OF(EXTENSIONS) <= MAX_DECLARED_SHAPES, "each may declare two");

bool gltf_read_physics(Gltf *gltf, const GltfItem *item, uint32_t node, BodyAbove *above,
                       DeclaredShapes *shapes)
{
    uint32_t listed_by = ((const GltfNode *)item->made)->trigger;
    Reader reader = {gltf,  node,   listed_by ? listed_by : above->trigger,
                     above, shapes, gltf->error};
    const cJSON *extensions = gltf_member(item->json, "extensions");
    for (size_t i = 0; extensions && i < COUNT_OF(EXTENSIONS); i++) {
        const cJSON *object = NULL;
        shapes->is_khr = EXTENSIONS[i].is_khr;
        if (!json_get_object(extensions, EXTENSIONS[i].name, &object, gltf->error))
            return false;
        if (object && !EXTENSIONS[i].read(&reader, object)) {
            error_prefix(gltf->error, "%s", EXTENSIONS[i].name);
            return false;
        }
    }
    return true;
}
