#include "scene/physics_list.h"

bool scene_list_physics(const Scene *scene, Survey *survey, Error *error)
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
