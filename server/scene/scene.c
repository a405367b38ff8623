#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

#include "scene/printable.h"

#define MAX_TEXT_BYTES (1U << 30)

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

void scene_free(Scene *scene)
{
    free(scene->text.items);
    free(scene->nodes.items);
    free(scene->triangles.items);
    free(scene->tags.items);
    *scene = (Scene){0};
}
