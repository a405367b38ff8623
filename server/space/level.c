#include "space/level.h"

#include <stdlib.h>

Level *level_create(void)
{
    Level *level = malloc(sizeof *level);
    if (level)
        *level = (Level){.gravity = DEFAULT_GRAVITY,
                         .slope_limit = DEFAULT_SLOPE_LIMIT,
                         .world_axes = AXES_IDENTITY,
                         .wire_axes = AXES_IDENTITY,
                         .survey = {.bounds = box_empty(), .scale = 1, .up = 'y'},
                         .holders = 1};
    return level;
}

Level *level_hold(Level *level)
{
    level->holders++;
    return level;
}

void level_release(Level *level)
{
    if (!level || --level->holders > 0)
        return;
    space_free(&level->ground);
    free(level->survey.defects.items);
    free(level);
}
