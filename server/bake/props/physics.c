#include "bake/props/physics.h"

#include <stdlib.h>
#include <string.h>

#include "bake/props/behaviour.h"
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

/* Each face gets those of `flags` that its tags allow. In the ground, one that its material makes
 * an object of is left out. */
static bool gather_faces(const Baker *baker, const ScenePhysics *physics, const SceneShape *shape,
                         uint32_t flags, Soup *faces)
{
    const Scene *scene = baker->siting->scene;
    for (size_t i = 0; i < shape->corner_count / 3; i++) {
        const uint32_t *corners = &scene->shape_corners.items[shape->first_corner + 3 * i];
        Vec3 c[3];
        for (int k = 0; k < 3; k++)
            c[k] = siting_point(baker->siting,
                                scene->shape_points.items[shape->first_point + corners[k]]);
        uint32_t tags = tags_of_face(baker, physics, i),
                 own = flags & (tags_blocks(scene, tags) | ~(uint32_t)FACE_SOLID);
        Behaviour behaviour = {0};
        if (flags >> FACE_OWNER_SHIFT &&
            !behaviour_read(baker->siting, tags, &behaviour, baker->error))
            return false;
        if ((own & FACE_SOLID) && !behaviour_needs_object(&behaviour) &&
            !soup_add(faces, c[0], c[1], c[2], own, baker->error))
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
              gather_faces(baker, physics, shape, GROUND_BLOCKS[physics->type] | owner, &faces) &&
              mesh_weld(&faces, &mesh, baker->error) &&
              margin_grow(&mesh, margin, baker->ground, baker->error) &&
              (physics->type != PROP_NAVMESH ||
               rim_wall(&mesh, FACE_BLOCKS_MOVE | owner, baker->ground, baker->error));
    soup_free(&faces);
    mesh_free(&mesh);
    return ok;
}

static bool add_mesh(const Baker *baker, const ScenePhysics *physics, const SceneShape *shape,
                     const Pose *pose, Medium medium, Envelope *envelope)
{
    Soup faces = {0}, grown = {0};
    Mesh mesh = {0};
    double margin;
    bool ok =
        siting_margin(baker->siting, shape, &margin, baker->error) &&
        gather_faces(baker, physics, shape, FACE_SOLID, &faces) &&
        (margin == 0 || (mesh_weld(&faces, &mesh, baker->error) &&
                         margin_grow(&mesh, margin, &grown, baker->error))) &&
        envelope_add_mesh(envelope, margin == 0 ? &faces : &grown, pose, medium, baker->error);
    soup_free(&faces);
    soup_free(&grown);
    mesh_free(&mesh);
    return ok;
}

/* A mesh is kept for a model, which has no ground, and for a node whose behaviour takes an object.
 */
static bool add_shapes(const Baker *baker, const ScenePhysics *physics, const Pose *pose,
                       const Behaviour *behaviour, Envelope *envelope)
{
    bool is_soft = physics->type == PROP_SOFT_BODY, ok = true,
         keeps_meshes = !is_soft && (!baker->ground || behaviour_needs_object(behaviour));
    for (uint32_t i = 0; ok && i < physics->shape_count; i++) {
        const SceneShape *shape = &baker->siting->scene->shapes.items[physics->first_shape + i];
        bool is_mesh = shape->kind == SCENE_MESH;
        if (is_mesh && keeps_meshes && shape->corner_count > 0)
            ok = add_mesh(baker, physics, shape, pose, behaviour->medium, envelope);
        else if (is_mesh && !keeps_meshes && GROUND_BLOCKS[physics->type])
            ok = add_to_ground(baker, physics, shape);
        else
            ok = envelope_add_shape(envelope, baker->siting, shape, pose, is_soft, baker->error);
    }
    return ok;
}

static bool check_room(const Level *level, const Pose *pose, Error *error)
{
    if (level->props.count >= MAX_PROPS)
        return FAIL(error, ERROR_LIMIT, "the world has more than %d nodes with physics", MAX_PROPS);
    return (vec3_within(pose->origin, MAX_COORDINATE) && vec3_within(pose->x, 2)) ||
           FAIL(error, ERROR_LIMIT, "it must lie within %g km of the origin",
                MAX_COORDINATE / 1000);
}

Prop *physics_add_prop(const Siting *siting, const ScenePhysics *physics,
                       const Behaviour *behaviour, Level *level, Error *error)
{
    Pose pose = siting_node(siting, physics->node);
    if (!check_room(level, &pose, error))
        return NULL;
    Prop prop = {.name = strdup(scene_node_name(siting->scene, physics->node)),
                 .type = physics->type,
                 .position = pose.origin,
                 .rotation = pose_rotation(&pose),
                 .mass = physics->mass,
                 .group = physics->group,
                 .mask = physics->mask,
                 .behaviour = *behaviour};
    if ((prop.name && ARRAY_PUSH(&level->props, prop)) || FAIL_MEMORY(error))
        return &level->props.items[level->props.count - 1];
    free(prop.name);
    return NULL;
}

static bool add_prop(const Baker *baker, const ScenePhysics *physics)
{
    const Siting *siting = baker->siting;
    Behaviour behaviour;
    if (!behaviour_read(siting, siting->scene->nodes.items[physics->node].tags, &behaviour,
                        baker->error))
        return false;
    Pose pose = siting_node(siting, physics->node);
    Prop *prop = physics_add_prop(siting, physics, &behaviour, baker->level, baker->error);
    return prop && add_shapes(baker, physics, &pose, &behaviour, &prop->envelope);
}

/* The caller frees `first_drawn`, which is NULL without memory. */
static Baker baker_for(const Siting *siting, Level *level, Soup *ground, Error *error)
{
    const Scene *scene = siting->scene;
    Baker baker = {siting, calloc(scene->nodes.count + 1, sizeof(size_t)), level, ground, error};
    for (size_t i = scene->triangles.count; baker.first_drawn && i-- > 0;)
        baker.first_drawn[scene->triangles.items[i].node] = i;
    return baker;
}

bool physics_bake(const Siting *siting, Level *level, Soup *ground, Error *error)
{
    const Scene *scene = siting->scene;
    Baker baker = baker_for(siting, level, ground, error);
    bool ok = baker.first_drawn || FAIL_MEMORY(error);
    for (size_t i = 0; ok && i < scene->physics.count; i++)
        ok = scene->physics.items[i].type == PROP_PLAIN ||
             add_prop(&baker, &scene->physics.items[i]) ||
             fail_in_node(scene, scene->physics.items[i].node, error);
    free(baker.first_drawn);
    return ok;
}

bool physics_bake_model(const Siting *siting, Model *model, Error *error)
{
    const Scene *scene = siting->scene;
    Baker baker = baker_for(siting, NULL, NULL, error);
    bool ok = baker.first_drawn || FAIL_MEMORY(error);
    for (int solid = 1; solid >= 0 && model->envelope.count == 0; solid--)
        for (size_t i = 0; ok && i < scene->physics.count; i++) {
            const ScenePhysics *physics = &scene->physics.items[i];
            ok = solid == (physics->type == PROP_SENSOR || physics->type == PROP_OCCLUDER) ||
                 add_shapes(&baker, physics, &POSE_IDENTITY, &model->behaviour, &model->envelope) ||
                 fail_in_node(scene, physics->node, error);
        }
    free(baker.first_drawn);
    return ok;
}
