#include "scene/physics_list.h"

#include <string.h>

static bool keep_text(Survey *survey, const char *text, uint32_t *at)
{
    size_t size = strlen(text) + 1, start = survey->text.count;
    if (start + size > UINT32_MAX || !ARRAY_RESERVE(&survey->text, start + size))
        return false;
    memcpy(survey->text.items + start, text, size);
    survey->text.count += size;
    *at = (uint32_t)start;
    return true;
}

bool scene_list_physics(const Scene *scene, Survey *survey, Error *error)
{
    for (size_t i = 0; i < scene->physics.count; i++) {
        const ScenePhysics *physics = &scene->physics.items[i];
        PhysicsEntry entry = {.type = physics->type,
                              .mass = physics->mass,
                              .group = physics->group,
                              .mask = physics->mask};
        if (!keep_text(survey, scene_node_name(scene, physics->node), &entry.name) ||
            !keep_text(survey, scene->text.items + physics->shape_name, &entry.shape) ||
            !ARRAY_PUSH(&survey->physics, entry))
            return FAIL_MEMORY(error);
    }
    return true;
}
