#include "scene/omi.h"

#include <string.h>
#include <strings.h>

#include "scene/json_file.h"

#define MAX_SIZE (2 * MAX_SHAPE_HALF)
#define MAX_MASS 1e30

typedef struct {
    const char *name;
    int value;
} Word;

static const Word KINDS[] = {
    {"box", SCENE_BOX},         {"sphere", SCENE_SPHERE},
    {"capsule", SCENE_CAPSULE}, {"convex", SCENE_HULL},
    {"hull", SCENE_HULL},       {"cylinder", SCENE_CYLINDER},
    {"trimesh", SCENE_MESH},    {NULL, 0},
};

/* Nothing here plays animations, so a kinematic body stays where the file puts it. */
static const Word MOTIONS[] = {
    {"static", PROP_STATIC},      {"kinematic", PROP_STATIC},
    {"dynamic", PROP_RIGID_BODY}, {"rigid", PROP_RIGID_BODY},
    {"vehicle", PROP_RIGID_BODY}, {"character", PROP_CHARACTER},
    {"trigger", PROP_SENSOR},     {NULL, 0},
};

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
    /* The first revision gave half sizes. */
    bool is_halved = !json_has(sizes, "size") && json_has(sizes, "extents");
    const char *key = is_halved ? "extents" : "size";
    double n[3] = {1, 1, 1};
    if (!json_get_numbers(sizes, key, 3, MAX_SIZE, n, error))
        return false;
    shape->size = vec3_scale(vec3(n[0], n[1], n[2]), is_halved ? 2 : 1);
    return (n[0] >= 0 && n[1] >= 0 && n[2] >= 0) ||
           FAIL(error, ERROR_INVALID, "\"%s\" must not be negative", key);
}

/* A capsule's height took in its caps until it was given two radii. */
static bool read_round(const cJSON *sizes, bool is_flat, SceneCollider *shape, Error *error)
{
    double radius = 0.5;
    if (!json_get_number(sizes, "radius", 0, MAX_SIZE, &radius, error))
        return false;
    shape->radii[0] = shape->radii[1] = radius;
    if (shape->kind == SCENE_SPHERE)
        return true;
    bool is_capsule = shape->kind == SCENE_CAPSULE;
    bool with_caps = is_capsule && (is_flat || json_has(sizes, "radius"));
    shape->height = is_capsule && !with_caps ? 1 : 2;
    bool ok = json_get_number(sizes, "height", 0, MAX_SIZE, &shape->height, error) &&
              json_get_number(sizes, "radiusBottom", 0, MAX_SIZE, &shape->radii[0], error) &&
              json_get_number(sizes, "radiusTop", 0, MAX_SIZE, &shape->radii[1], error);
    if (with_caps)
        shape->height = greater(0, shape->height - 2 * radius);
    return ok;
}

static bool read_mesh(const OmiDocument *document, const cJSON *sizes, SceneCollider *shape,
                      Error *error)
{
    long mesh = -1;
    if (!json_get_integer(sizes, "mesh", -1, INT32_MAX, &mesh, error))
        return false;
    if (mesh < 0 || (size_t)mesh >= document->mesh_count)
        return FAIL(error, ERROR_INVALID, "\"mesh\" must be the number of one of the %zu meshes",
                    document->mesh_count);
    shape->is_fitted = true;
    shape->source = (uint32_t)mesh;
    return true;
}

/* Sizes stand under the name of the type or, in earlier revisions, beside it. */
static bool read_shape(const OmiDocument *document, const cJSON *object, SceneCollider *shape,
                       bool *is_trigger, Error *error)
{
    const cJSON *sizes = object;
    const Word *kind = read_type(object, KINDS, error);
    if (!kind || !json_get_object(object, kind->name, &sizes, error) ||
        !json_get_bool(object, "isTrigger", is_trigger, error))
        return false;
    shape->kind = (SceneShapeKind)kind->value;
    if (shape->kind == SCENE_HULL || shape->kind == SCENE_MESH)
        return read_mesh(document, sizes, shape, error);
    return shape->kind == SCENE_BOX ? read_box(sizes, shape, error)
                                    : read_round(sizes, sizes == object, shape, error);
}

typedef struct {
    const OmiDocument *document;
    uint32_t node;
    OmiOwner *owner;
    OmiShapes *shapes;
    Error *error;
} Reader;

/* Adds the shape whose number `holder`, which may be NULL, gives under `key`. -1 is no shape. */
static bool add_shape(const Reader *r, const cJSON *holder, const char *key, const JsonItems *list,
                      bool is_trigger)
{
    long number = -1;
    if (!json_get_integer(holder, key, -1, INT32_MAX, &number, r->error))
        return false;
    if (number < 0)
        return true;
    if ((size_t)number >= list->count)
        return FAIL(r->error, ERROR_INVALID, "\"%s\" is %ld, but the file has %zu shapes", key,
                    number, list->count);
    const OmiOwner *owner = r->owner;
    SceneCollider shape = {.node = r->node, .type = owner->type, .mass = owner->mass};
    bool says_trigger = false;
    if (!read_shape(r->document, list->items[number], &shape, &says_trigger, r->error)) {
        error_prefix(r->error, "%s %ld", key, number);
        return false;
    }
    shape.body = owner->type == PROP_STATIC ? r->node : owner->body;
    if (is_trigger || says_trigger) {
        shape.type = PROP_SENSOR;
        shape.body = owner->in_trigger ? owner->trigger : r->node;
    }
    r->shapes->items[r->shapes->count++] = shape;
    return true;
}

static bool read_motion(const Reader *r, const cJSON *motion)
{
    double mass = 1;
    const Word *type = read_type(motion, MOTIONS, r->error);
    if (!type || !json_get_number(motion, "mass", 0, MAX_MASS, &mass, r->error))
        return false;
    *r->owner = (OmiOwner){(PropType)type->value, mass > 0 ? mass : 1, r->node,
                           type->value == PROP_SENSOR, r->node};
    return true;
}

static bool read_body(const Reader *r, const cJSON *body)
{
    /* Before there was "motion", its keys were the body's own. */
    const cJSON *motion = json_has(body, "type") ? body : NULL, *collider = NULL, *trigger = NULL;
    if (!json_get_object(body, "motion", &motion, r->error) ||
        !json_get_object(body, "collider", &collider, r->error) ||
        !json_get_object(body, "trigger", &trigger, r->error) ||
        (motion && !read_motion(r, motion)) ||
        !add_shape(r, collider, "shape", &r->document->shapes, false))
        return false;
    size_t before = r->shapes->count;
    if (!add_shape(r, trigger, "shape", &r->document->shapes, true))
        return false;
    if (trigger && r->shapes->count == before) {
        r->owner->in_trigger = true;
        r->owner->trigger = r->node;
    }
    return true;
}

bool omi_read_node(const OmiDocument *document, const cJSON *extensions, uint32_t node,
                   OmiOwner *owner, OmiShapes *shapes, Error *error)
{
    Reader reader = {document, node, owner, shapes, error};
    const cJSON *body = NULL, *shape = NULL, *collider = NULL;
    if (!json_get_object(extensions, "OMI_physics_body", &body, error) ||
        !json_get_object(extensions, "OMI_physics_shape", &shape, error) ||
        !json_get_object(extensions, "OMI_collider", &collider, error))
        return false;
    if (!read_body(&reader, body)) {
        error_prefix(error, "OMI_physics_body");
        return false;
    }
    if (shape ? add_shape(&reader, shape, "shape", &document->shapes, false)
              : add_shape(&reader, collider, "collider", &document->old_shapes, false))
        return true;
    error_prefix(error, shape ? "OMI_physics_shape" : "OMI_collider");
    return false;
}
