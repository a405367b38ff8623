#include "bake/props/physics.h"

#include <stdlib.h>
#include <string.h>

#include "bake/props/envelope.h"
#include "bake/props/margin.h"
#include "bake/props/rim.h"

/* What a type's meshes stop as part of the ground. A type that isn't here has hulls instead. */
static const uint32_t GROUND_BLOCKS[PROP_TYPE_COUNT] = {
    [PROP_STATIC] = FACE_SOLID,
    [PROP_OCCLUDER] = FACE_BLOCKS_SIGHT,
    [PROP_NAVMESH] = FACE_SOLID,
};

typedef struct {
    const Siting *siting;
    size_t *first_drawn; /* each node's first triangle */
    Level *level;
    Soup *ground;
    Error *error;
} Baker;

/* A mesh that is what its node draws has that node's materials, and their tags. */
static uint32_t tags_of_face(const Baker *baker, const ScenePhysics *physics, size_t face)
{
    const Scene *scene = baker->siting->scene;
    size_t drawn = baker->first_drawn[physics->node] + face;
    if (!physics->has_shape && drawn < scene->triangles.count &&
        scene->triangles.items[drawn].node == physics->node)
        return scene->triangles.items[drawn].tags;
    return scene->nodes.items[physics->node].tags;
}

static bool gather_faces(const Baker *baker, const ScenePhysics *physics, const SceneShape *shape,
                         uint32_t owner, Soup *faces)
{
    const Scene *scene = baker->siting->scene;
    for (size_t i = 0; i < shape->corner_count / 3; i++) {
        const uint32_t *corners = &scene->shape_corners.items[shape->first_corner + 3 * i];
        Vec3 c[3];
        for (int k = 0; k < 3; k++)
            c[k] = siting_point(baker->siting,
                                scene->shape_points.items[shape->first_point + corners[k]]);
        uint32_t blocks =
            GROUND_BLOCKS[physics->type] & tags_blocks(scene, tags_of_face(baker, physics, i));
        if (blocks && !soup_add(faces, c[0], c[1], c[2], blocks | owner, baker->error))
            return false;
    }
    return true;
}

/* Its owner is the level's last prop. */
static bool add_to_ground(const Baker *baker, const ScenePhysics *physics, const SceneShape *shape)
{
    uint32_t owner = (uint32_t)baker->level->props.count << FACE_OWNER_SHIFT;
    Soup faces = {0};
    Mesh mesh = {0};
    double margin;
    bool ok = siting_margin(baker->siting, shape, &margin, baker->error) &&
              gather_faces(baker, physics, shape, owner, &faces) &&
              mesh_weld(&faces, &mesh, baker->error) &&
              margin_grow(&mesh, margin, baker->ground, baker->error) &&
              (physics->type != PROP_NAVMESH ||
               rim_wall(&mesh, FACE_BLOCKS_MOVE | owner, baker->ground, baker->error));
    soup_free(&faces);
    mesh_free(&mesh);
    return ok;
}

static bool add_shapes(const Baker *baker, const ScenePhysics *physics, const Pose *pose,
                       Envelope *envelope)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < physics->shape_count; i++) {
        const SceneShape *shape = &baker->siting->scene->shapes.items[physics->first_shape + i];
        if (shape->kind == SCENE_MESH && GROUND_BLOCKS[physics->type])
            ok = add_to_ground(baker, physics, shape);
        else
            ok = envelope_add_shape(envelope, baker->siting, shape, pose,
                                    physics->type == PROP_SOFT_BODY, baker->error);
    }
    return ok;
}

static bool add_prop(const Baker *baker, const ScenePhysics *physics)
{
    const Scene *scene = baker->siting->scene;
    Level *level = baker->level;
    Pose pose = siting_node(baker->siting, physics->node);
    if (level->props.count >= MAX_PROPS)
        return FAIL(baker->error, ERROR_LIMIT, "the world has more than %d nodes with physics",
                    MAX_PROPS);
    if (!vec3_within(pose.origin, MAX_COORDINATE) || !vec3_within(pose.x, 2))
        return FAIL(baker->error, ERROR_LIMIT, "it must lie within %g km of the origin",
                    MAX_COORDINATE / 1000);
    if (!ARRAY_PUSH(&level->props, (Prop){.type = physics->type,
                                          .position = pose.origin,
                                          .rotation = pose_rotation(&pose),
                                          .mass = physics->mass,
                                          .group = physics->group,
                                          .mask = physics->mask}))
        return FAIL_MEMORY(baker->error);
    Prop *prop = &level->props.items[level->props.count - 1];
    prop->name = strdup(scene_node_name(scene, physics->node));
    return prop->name ? add_shapes(baker, physics, &pose, &prop->envelope)
                      : FAIL_MEMORY(baker->error);
}

bool physics_bake(const Siting *siting, Level *level, Soup *ground, Error *error)
{
    const Scene *scene = siting->scene;
    Baker baker = {siting, calloc(scene->nodes.count + 1, sizeof(size_t)), level, ground, error};
    bool ok = baker.first_drawn || FAIL_MEMORY(error);
    for (size_t i = scene->triangles.count; ok && i-- > 0;)
        baker.first_drawn[scene->triangles.items[i].node] = i;
    for (size_t i = 0; ok && i < scene->physics.count; i++)
        ok = scene->physics.items[i].type == PROP_PLAIN ||
             add_prop(&baker, &scene->physics.items[i]) ||
             fail_in_node(scene, scene->physics.items[i].node, error);
    free(baker.first_drawn);
    return ok;
}
