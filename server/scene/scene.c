#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

#include "scene/printable.h"
#include "space/space.h"

#define MAX_TEXT_BYTES (1U << 30)

bool scene_expect_triangles(Scene *scene, double count, Error *error)
{
    if (count > MAX_TRIANGLES)
        return FAIL(error, ERROR_LIMIT, "has more than %d triangles, counting each instance",
                    MAX_TRIANGLES);
    return ARRAY_RESERVE(&scene->triangles, (size_t)count) || FAIL_MEMORY(error);
}

bool scene_add_triangle(Scene *scene, const SceneTriangle *triangle, Error *error)
{
    if (scene->triangles.count == MAX_TRIANGLES)
        return FAIL(error, ERROR_LIMIT, "has more than %d triangles", MAX_TRIANGLES);
    return ARRAY_PUSH(&scene->triangles, *triangle) || FAIL_MEMORY(error);
}

bool scene_add_line(Scene *scene, const SceneLine *line, Error *error)
{
    if (scene->lines.count == MAX_TRIANGLES)
        return FAIL(error, ERROR_LIMIT, "has more than %d lines", MAX_TRIANGLES);
    return ARRAY_PUSH(&scene->lines, *line) || FAIL_MEMORY(error);
}

bool scene_add_name(Scene *scene, const char *text, SceneName *name, Error *error)
{
    size_t size = strlen(text) + 1;
    if (scene->text.count + size > MAX_TEXT_BYTES)
        return FAIL(error, ERROR_LIMIT, "its names take more than %u MiB", MAX_TEXT_BYTES >> 20);
    if (!ARRAY_RESERVE(&scene->text, scene->text.count + size))
        return FAIL_MEMORY(error);
    *name = (SceneName)scene->text.count;
    make_printable(memcpy(scene->text.items + *name, text, size));
    scene->text.count += size;
    return true;
}

static bool lay_tags(Scene *scene, const char *kind, SceneName name, Tags own, uint32_t *tags,
                     Error *error)
{
    if (tags_read_name(&own, scene->text.items + name, scene, error))
        return tags_overlay(scene, &own, tags, error);
    error_prefix(error, "%s \"%.200s\"", kind, scene->text.items + name);
    return false;
}

bool scene_add_node(Scene *scene, SceneNode node, const char *name, Tags properties, Error *error)
{
    node.tags = scene->nodes.count ? scene->nodes.items[node.parent].tags : 0;
    return scene_add_name(scene, name, &node.name, error) &&
           lay_tags(scene, "node", node.name, properties, &node.tags, error) &&
           (ARRAY_PUSH(&scene->nodes, node) || FAIL_MEMORY(error));
}

bool scene_begin_face(Scene *scene, uint32_t node, SceneName material, SceneTriangle *face,
                      Error *error)
{
    *face =
        (SceneTriangle){.node = node, .material = material, .tags = scene->nodes.items[node].tags};
    return lay_tags(scene, "material", material, (Tags){0}, &face->tags, error) ||
           fail_in_node(scene, node, error);
}

void scene_free(Scene *scene)
{
#define FREE(member) free(scene->member.items);
    SCENE_ARRAYS(FREE)
    *scene = (Scene){0};
}

bool fail_in_node(const Scene *scene, uint32_t node, Error *error)
{
    error_prefix(error, "node \"%.200s\"", scene_node_name(scene, node));
    return false;
}
