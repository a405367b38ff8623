#include "tests/support/lanes.h"

#include <limits.h>
#include <stdio.h>

#include "space/raycast.h"

void lanes_begin(void)
{
    stage_begin(vec3(0, 0, 0));
}

void lanes_end(void)
{
    stage_end();
    level_files_remove();
}

const char *lanes_manifest(const char *file, const char *keys)
{
    char text[PATH_MAX + 256];
    snprintf(text, sizeof text, "{'level': [{'file': '%s', %s}]}", file, keys);
    return level_json("world.json", text);
}

const Level *lanes_enter(const char *path)
{
    Level *level = level_expect(path, PLAIN);
    stage_open_level(level);
    return level;
}

double lanes_walk(double lane)
{
    spawn_at(0, 0, lane);
    walk_for(58, 3, 0, 0);
    cr_expect_float_eq(player().y, 0, 0.01, "it left the floor in lane %g", lane);
    return player().x + stage.settings.radius;
}

double lanes_cast(const Level *level, double height, double lane)
{
    SpaceHit hit;
    cr_assert(space_ray(&level->ground, vec3(0, height, lane), vec3(10, height, lane), FACE_SOLID,
                        &hit, &(long){100000}));
    return 10 * hit.fraction;
}

const char *lanes_word(const Level *level, uint32_t at)
{
    return level->survey.text.items + at;
}

const NodeRuling *lanes_ruling(const Level *level, const char *name)
{
    for (size_t i = 0; i < level->survey.node_rulings.count; i++)
        if (strcmp(lanes_word(level, level->survey.node_rulings.items[i].name), name) == 0)
            return &level->survey.node_rulings.items[i];
    cr_assert_fail("%s is not listed", name);
    return NULL;
}
