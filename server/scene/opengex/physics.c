/* The PhysicsMaterial extension that Blender's OpenGEX exporter writes. */
#include <string.h>

#include "scene/opengex/opengex.h"
#include "space/bake_report.h"
#include "space/space.h"

#define MAX_SCENE_SHAPES 1000000
/* The exporter writes six decimals, so a scale this near to 1 is none. */
#define SCALE_ROUNDING 1e-4
#define DEFAULT_GROUP 0x01
#define DEFAULT_MASK 0xff

static const char *const SHAPE_NAMES[] = {
    [SCENE_BOX] = "BoxShape",           [SCENE_SPHERE] = "SphereShape",
    [SCENE_CYLINDER] = "CylinderShape", [SCENE_CONE] = "ConeShape",
    [SCENE_CAPSULE] = "CapsuleShape",   [SCENE_HULL] = "ConvexHullShape",
    [SCENE_MESH] = "TriangleMeshShape",
};

/* Where a shape goes. A compound's offsets come between a node's turn and its scale, since the
 * exporter has scaled them already. */
typedef struct {
    Transform frame;
    Transform of_points; /* applies before the frame, to a hull or a mesh only */
} Mount;

static const DdlItem *find_extension(const Ddl *ddl, const DdlItem *item, const char *type)
{
    DDL_EACH (child, item)
        if (strcmp(ogex_extension_type(ddl, child), type) == 0 &&
            strcmp(ddl_text_property(ddl, child, "applic", "Blender"), "Blender") == 0)
            return child;
    return NULL;
}

/* The shape in a PM/shape or a CompoundChild. */
static const DdlItem *find_shape(const Ddl *ddl, const DdlItem *holder)
{
    if (!holder)
        return NULL;
    DDL_EACH (child, holder) {
        const char *type = ogex_extension_type(ddl, child);
        if (*type && strncmp(type, "PM/", 3) != 0)
            return child;
    }
    return NULL;
}

/* Leaves `amount` as it is if the key is absent. */
static bool read_amount(const Ddl *ddl, const DdlItem *item, const char *key, double *amount)
{
    const DdlItem *given = find_extension(ddl, item, key);
    return !given || (ddl_read_numbers(ddl, given, 1, amount) &&
                      (*amount >= 0 || DDL_FAIL(ddl, given, "%s must not be negative", key)));
}

static bool read_bits(const Ddl *ddl, const DdlItem *material, const char *key, uint16_t *bits)
{
    const DdlItem *given = find_extension(ddl, material, key);
    double number = *bits;
    if (given && !ddl_read_numbers(ddl, given, 1, &number))
        return false;
    if (given && (number < INT16_MIN || number > UINT16_MAX || number != floor(number)))
        return DDL_FAIL(ddl, given, "%s must be an integer of 16 bits", key);
    *bits = (uint16_t)(int32_t)number;
    return true;
}

static bool read_type(const Ddl *ddl, const DdlItem *material, PropType *type)
{
    const DdlItem *given = find_extension(ddl, material, "PM/type");
    if (!given)
        return true;
    const char *name = ddl_string(ddl, ddl_data(given));
    for (*type = 0; name && *type < PROP_TYPE_COUNT; ++*type)
        if (strcmp(name, PHYSICS_TYPE_NAMES[*type]) == 0)
            return true;
    return DDL_FAIL(ddl, given, "unknown PM/type \"%.100s\"", name ? name : "");
}

static bool keep_shape(Ogex *ogex, const DdlItem *item, const SceneShape *shape)
{
    if (ogex->scene->shapes.count == MAX_SCENE_SHAPES)
        return DDL_FAIL_AT(&ogex->ddl, item->word.at, ERROR_LIMIT, "more than %d shapes",
                           MAX_SCENE_SHAPES);
    return ARRAY_PUSH(&ogex->scene->shapes, *shape) || FAIL_MEMORY(ogex->ddl.error);
}

/* `shape` comes with its kind and margin. */
static bool add_geometry(Ogex *ogex, const DdlItem *item, SceneShape shape,
                         const OgexGeometry *geometry, const Mount *mount)
{
    Scene *scene = ogex->scene;
    Transform transform = transform_compose(&mount->frame, mount->of_points);
    shape.placement = transform_rigid(&transform, &(Vec3){0});
    shape.first_point = (uint32_t)scene->shape_points.count;
    shape.first_corner = (uint32_t)scene->shape_corners.count;
    shape.point_count = (uint32_t)geometry->points.count;
    shape.corner_count = (uint32_t)geometry->corners.count;
    size_t points = scene->shape_points.count + shape.point_count,
           corners = scene->shape_corners.count + shape.corner_count;
    if (points / 3 > MAX_TRIANGLES || corners / 3 > MAX_TRIANGLES)
        return DDL_FAIL_AT(&ogex->ddl, item->word.at, ERROR_LIMIT,
                           "the shapes have more than %d triangles", MAX_TRIANGLES);
    if (!ARRAY_RESERVE(&scene->shape_points, points) ||
        !ARRAY_RESERVE(&scene->shape_corners, corners))
        return FAIL_MEMORY(ogex->ddl.error);
    for (size_t i = 0; i < shape.point_count; i++)
        scene->shape_points.items[scene->shape_points.count++] =
            transform_apply(&transform, geometry->points.items[i]);
    bool mirrored = transform_mirrors(&transform);
    for (size_t i = 0; i < shape.corner_count; i++)
        scene->shape_corners.items[scene->shape_corners.count++] =
            geometry->corners.items[mirrored ? i - i % 3 + (3 - i % 3) % 3 : i];
    return keep_shape(ogex, item, &shape);
}

static bool add_referenced(Ogex *ogex, const DdlItem *item, SceneShapeKind kind, const Mount *mount)
{
    const OgexGeometry *geometry;
    SceneShape shape = {.kind = kind};
    if (!read_amount(&ogex->ddl, item, "PM/margin", &shape.margin) ||
        !ogex_follow_geometry(ogex, item, &geometry))
        return false;
    if (!geometry)
        return DDL_FAIL(&ogex->ddl, item, "this must refer to a GeometryObject");
    shape.margin *= ogex->metres;
    return geometry->points.count == 0 || add_geometry(ogex, item, shape, geometry, mount);
}

static bool add_sized(Ogex *ogex, const DdlItem *item, SceneShapeKind kind, const Mount *mount)
{
    const DdlItem *data = ddl_data(item);
    bool is_radius = kind == SCENE_SPHERE && data && data->count == 1;
    double n[3];
    if (!ddl_read_numbers(&ogex->ddl, item, is_radius ? 1 : 3, n))
        return false;
    Vec3 size = is_radius ? vec3(n[0], n[0], n[0]) : vec3(n[0], n[1], n[2]), scale;
    SceneShape shape = {.kind = kind, .placement = transform_rigid(&mount->frame, &scale)};
    shape.half = vec3_times(scale, vec3(fabs(size.x), fabs(size.y), fabs(size.z)));
    if (kind == SCENE_SPHERE)
        shape.half.x = shape.half.y = shape.half.z =
            greater(shape.half.x, greater(shape.half.y, shape.half.z));
    /* Mirrored along its axis, a cone points the other way. */
    if (kind == SCENE_CONE && size.z < 0)
        shape.placement = transform_compose(&shape.placement, transform_scaling(vec3(1, -1, -1)));
    return keep_shape(ogex, item, &shape);
}

/* Splits `local` into its turn and move, and what is left. */
static Mount mount_on(const Transform *parent, const Transform *local)
{
    Transform rigid = transform_rigid(local, &(Vec3){0}), rest = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            rest.m[row][column] =
                vec3_dot(transform_column(&rigid, row), transform_column(local, column));
    return (Mount){transform_compose(parent, rigid), rest};
}

/* An offset that scales has its owner's scale in it. */
static Mount mount_within(const Mount *owner, const Transform *offset)
{
    Mount mount = mount_on(&owner->frame, offset);
    const Transform *rest = &mount.of_points;
    if (vec3_within(vec3(rest->m[0][0] - 1, rest->m[1][1] - 1, rest->m[2][2] - 1), SCALE_ROUNDING))
        mount.of_points = owner->of_points;
    return mount;
}

static bool add_shape(Ogex *ogex, const DdlItem *item, const Mount *mount);

static bool add_compound(Ogex *ogex, const DdlItem *item, const Mount *mount)
{
    const Ddl *ddl = &ogex->ddl;
    DDL_EACH (child, item) {
        if (strcmp(ogex_extension_type(ddl, child), "CompoundChild") != 0)
            continue;
        const DdlItem *shape = find_shape(ddl, child);
        if (!shape)
            return DDL_FAIL(ddl, child, "this CompoundChild has no shape");
        Transform offset = TRANSFORM_IDENTITY;
        if (ddl_data(child) && !ogex_read_matrix(ddl, child, &offset))
            return false;
        Mount inner = mount_within(mount, &offset);
        if (!add_shape(ogex, shape, &inner))
            return false;
    }
    return true;
}

static bool add_shape(Ogex *ogex, const DdlItem *item, const Mount *mount)
{
    const char *name = ogex_extension_type(&ogex->ddl, item);
    if (strcmp(name, "CompoundShape") == 0)
        return add_compound(ogex, item, mount);
    for (SceneShapeKind kind = 0; kind < COUNT_OF(SHAPE_NAMES); kind++)
        if (strcmp(name, SHAPE_NAMES[kind]) == 0)
            return (kind == SCENE_HULL || kind == SCENE_MESH ? add_referenced
                                                             : add_sized)(ogex, item, kind, mount);
    return DDL_FAIL(&ogex->ddl, item, "unknown shape \"%.100s\"", name);
}

static bool add_default_shape(Ogex *ogex, const DdlItem *material, const OgexGeometry *drawn,
                              const Mount *mount)
{
    if (drawn && drawn->corners.count > 0)
        return add_geometry(ogex, material, (SceneShape){.kind = SCENE_MESH}, drawn, mount);
    double radius = 1;
    if (!read_amount(&ogex->ddl, material, "PM/radius", &radius))
        return false;
    SceneShape sphere = {.kind = SCENE_SPHERE,
                         .half = vec3_scale(vec3(radius, radius, radius), ogex->metres),
                         .placement = transform_rigid(&mount->frame, &(Vec3){0})};
    return keep_shape(ogex, material, &sphere);
}

bool ogex_read_physics(Ogex *ogex, const DdlItem *node, const OgexPlace *place,
                       const OgexGeometry *drawn)
{
    const Ddl *ddl = &ogex->ddl;
    Scene *scene = ogex->scene;
    const DdlItem *material = find_extension(ddl, node, "PhysicsMaterial");
    if (!material)
        return true;
    const DdlItem *shape = find_shape(ddl, find_extension(ddl, material, "PM/shape"));
    ScenePhysics physics = {.node = (uint32_t)scene->nodes.count - 1,
                            .type = PROP_STATIC,
                            .mass = 1,
                            .group = DEFAULT_GROUP,
                            .mask = DEFAULT_MASK,
                            .has_shape = shape != NULL,
                            .first_shape = (uint32_t)scene->shapes.count};
    if (!read_type(ddl, material, &physics.type) ||
        !read_amount(ddl, material, "PM/mass", &physics.mass) ||
        !read_bits(ddl, material, "PM/collision_group", &physics.group) ||
        !read_bits(ddl, material, "PM/collision_mask", &physics.mask))
        return false;
    Mount mount = mount_on(&place->parent, &place->local);
    mount.of_points = transform_compose(&mount.of_points, place->object);
    if (physics.type != PROP_PLAIN && !(shape ? add_shape(ogex, shape, &mount)
                                              : add_default_shape(ogex, material, drawn, &mount)))
        return false;
    if (shape &&
        !scene_add_name(scene, ogex_extension_type(ddl, shape), &physics.shape_name, ddl->error))
        return false;
    physics.shape_count = (uint32_t)scene->shapes.count - physics.first_shape;
    if (!ARRAY_PUSH(&scene->physics, physics))
        return FAIL_MEMORY(ddl->error);
    scene->nodes.items[physics.node].physics = (uint32_t)scene->physics.count;
    return true;
}
