#include "bake/surveying.h"

#include "bake/limits.h"

bool survey_triangle(Survey *survey, const Vec3 *corners, Error *error)
{
    for (int i = 0; i < 3; i++)
        survey->bounds = box_with(survey->bounds, corners[i]);
    return ++survey->triangles <= MAX_TRIANGLES || FAIL_TOO_MANY_TRIANGLES(error);
}

static bool list_physics(const Scene *scene, Survey *survey, Error *error)
{
    for (size_t i = 0; i < scene->physics.count; i++) {
        const ScenePhysics *physics = &scene->physics.items[i];
        PhysicsEntry entry = {.type = physics->type,
                              .mass = physics->mass,
                              .group = physics->group,
                              .mask = physics->mask};
        if (!survey_keep_text(survey, scene_node_name(scene, physics->node), &entry.name) ||
            !survey_keep_text(survey, scene->text.items + physics->shape_name, &entry.shape) ||
            !ARRAY_PUSH(&survey->physics, entry))
            return FAIL_MEMORY(error);
    }
    return true;
}

bool survey_scene(Survey *survey, const Siting *siting, Error *error)
{
    const Scene *scene = siting->scene;
    for (size_t i = 0; i < scene->triangles.count; i++) {
        const SceneTriangle *triangle = &scene->triangles.items[i];
        Vec3 c[3];
        if (!scene->nodes.items[triangle->node].is_unseen &&
            !(siting_triangle(siting, triangle, c, error) && survey_triangle(survey, c, error)))
            return false;
    }
    return list_physics(scene, survey, error);
}

void survey_fields(Level *level)
{
    for (size_t i = 0; i < level->ground.fields.count; i++) {
        const Field *field = &level->ground.fields.items[i];
        level->survey.triangles += (uint32_t)field_face_count(field);
        level->survey.bounds = box_union(level->survey.bounds, field->bounds);
    }
}
