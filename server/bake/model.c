#include "bake/model.h"

#include <stdlib.h>

#include "bake/interior/interior.h"
#include "bake/props/behaviour.h"
#include "bake/props/envelope.h"
#include "bake/props/physics.h"

/* What one node draws. */
typedef struct {
    Pose pose;
    Box local; /* in its own axes */
} Extent;

typedef struct {
    const Siting *siting;
    Extent *extents; /* by node */
    Box interior;    /* with its head room */
} Parts;

typedef bool PartBaker(const Parts *parts, Model *model, Error *error);

static bool node_says(const Parts *parts, uint32_t node, TagKey key, const char *keyword)
{
    const Scene *scene = parts->siting->scene;
    return tags_say(scene, scene->nodes.items[node].tags, key, keyword);
}

static bool add_fitted(Model *model, ShapeKind kind, Pose pose, Box box, Error *error)
{
    pose.origin = pose_apply(&pose, vec3_lerp(box.min, box.max, 0.5));
    return envelope_add_plain(&model->envelope, kind, vec3_scale(vec3_sub(box.max, box.min), 0.5),
                              &pose, error);
}

static bool envelope_from_tags(const Parts *parts, Model *model, Error *error)
{
    const Scene *scene = parts->siting->scene;
    for (uint32_t node = 0; node < scene->nodes.count; node++) {
        const Extent *extent = &parts->extents[node];
        if (box_is_empty(extent->local) || !node_says(parts, node, TAG_PART, "envelope"))
            continue;
        ShapeKind kind = node_says(parts, node, TAG_SHAPE, "cylinder") ? SHAPE_CYLINDER
                         : node_says(parts, node, TAG_SHAPE, "sphere") ? SHAPE_SPHERE
                                                                       : SHAPE_BOX;
        if (!tags_check(scene, scene->nodes.items[node].tags, TAG_SHAPE, error) ||
            !add_fitted(model, kind, extent->pose, extent->local, error))
            return fail_in_node(scene, node, error);
    }
    return true;
}

static bool envelope_from_physics(const Parts *parts, Model *model, Error *error)
{
    return physics_bake_model(parts->siting, model, error);
}

static bool envelope_from_interior(const Parts *parts, Model *model, Error *error)
{
    return box_is_empty(parts->interior) ||
           add_fitted(model, SHAPE_BOX, POSE_IDENTITY, parts->interior, error);
}

static bool envelope_from_drawing(const Parts *parts, Model *model, Error *error)
{
    const Scene *scene = parts->siting->scene;
    Soup faces = {0};
    bool ok = scene->triangles.count > 0 ||
              FAIL(error, ERROR_INVALID, "it has no triangles and no shapes");
    for (size_t i = 0; ok && i < scene->triangles.count; i++) {
        const SceneTriangle *triangle = &scene->triangles.items[i];
        Vec3 c[3];
        ok = (tags_check(scene, triangle->tags, TAG_BLOCKS, error) ||
              fail_in_node(scene, triangle->node, error)) &&
             siting_triangle(parts->siting, triangle, c, error) &&
             soup_add(&faces, c[0], c[1], c[2], tags_blocks(scene, triangle->tags), error);
    }
    ok = ok && envelope_add_mesh(&model->envelope, &faces, &POSE_IDENTITY, model->behaviour.medium,
                                 error);
    soup_free(&faces);
    return ok;
}

static bool bake_envelope(const Parts *parts, Model *model, Error *error)
{
    static PartBaker *const SOURCES[] = {envelope_from_tags, envelope_from_physics,
                                         envelope_from_interior, envelope_from_drawing};
    for (size_t i = 0; i < COUNT_OF(SOURCES) && model->envelope.count == 0; i++)
        if (!SOURCES[i](parts, model, error))
            return false;
    return true;
}

static bool measure(const Parts *parts, Error *error)
{
    const Siting *siting = parts->siting;
    const Scene *scene = siting->scene;
    for (uint32_t node = 0; node < scene->nodes.count; node++) {
        if (!tags_check(scene, scene->nodes.items[node].tags, TAG_PART, error))
            return fail_in_node(scene, node, error);
        parts->extents[node] = (Extent){siting_node(siting, node), box_empty()};
    }
    for (size_t i = 0; i < scene->triangles.count; i++) {
        Extent *extent = &parts->extents[scene->triangles.items[i].node];
        Vec3 corners[3];
        if (!siting_triangle(siting, &scene->triangles.items[i], corners, error))
            return false;
        for (int k = 0; k < 3; k++)
            extent->local = box_with(extent->local, pose_unapply(&extent->pose, corners[k]));
    }
    return true;
}

bool model_bake(const Siting *siting, bool is_building, double floor_normal, Model *model,
                Error *error)
{
    Parts parts = {siting, calloc(siting->scene->nodes.count + 1, sizeof(Extent)), box_empty()};
    bool ok = parts.extents ? measure(&parts, error) : FAIL_MEMORY(error);
    ok = ok && interior_bake(siting, is_building, floor_normal, model, &parts.interior, error) &&
         behaviour_of_model(siting, &model->behaviour, error) &&
         bake_envelope(&parts, model, error);
    free(parts.extents);
    return ok;
}
