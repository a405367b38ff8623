#include "space/level.h"

#include <stdlib.h>
#include <string.h>

Level *level_create(void)
{
    Level *level = malloc(sizeof *level);
    if (level)
        *level = (Level){.gravity = DEFAULT_GRAVITY,
                         .slope_limit = DEFAULT_SLOPE_LIMIT,
                         .world_axes = AXES_IDENTITY,
                         .wire_axes = AXES_IDENTITY,
                         .play_bounds = box_empty(),
                         .survey = {.bounds = box_empty(), .scale = 1, .up = 'y'},
                         .holders = 1};
    return level;
}

Level *level_hold(Level *level)
{
    __atomic_add_fetch(&level->holders, 1, __ATOMIC_RELAXED);
    return level;
}

void level_release(Level *level)
{
    if (!level || __atomic_sub_fetch(&level->holders, 1, __ATOMIC_ACQ_REL) > 0)
        return;
    space_free(&level->ground);
    for (size_t i = 0; i < level->props.count; i++) {
        free(level->props.items[i].name);
        envelope_free(&level->props.items[i].envelope);
    }
    free(level->props.items);
    for (size_t i = 0; i < level->models.count; i++)
        model_free(&level->models.items[i]);
    free(level->models.items);
    free(level->buildings.items);
    for (size_t i = 0; i < level->zones.count; i++) {
        free(level->zones.items[i].name);
        free(level->zones.items[i].outline.items);
    }
    free(level->zones.items);
    free(level->survey.defects.items);
    free(level->survey.physics.items);
    free(level->survey.file_rulings.items);
    free(level->survey.node_rulings.items);
    free(level->survey.text.items);
    free(level);
}

const Model *level_model(const Level *level, const char *name, size_t length, Error *error)
{
    for (size_t i = 0; i < level->models.count; i++) {
        const Model *model = &level->models.items[i];
        if (strlen(model->name) == length && memcmp(model->name, name, length) == 0)
            return model;
    }
    error_set(error, ERROR_NOT_FOUND, "the world's manifest has no model \"%.*s\"",
              (int)(length < 200 ? length : 200), name);
    return NULL;
}
