/* A mesh file, whose kind is its extension. Going deep bakes it as a level, a model or landscape,
 * by what is left when its size is divided by three. */
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stdio.h>

#include "scene/engine_names.h"
#include "scene/formats.h"
#include "scene/gltf/document.h"
#include "tests/fuzz/input.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/tour.h"

/* A few bytes of glTF can ask for gigabytes and stay within the real limits. */
#define MOST_ITEMS 2000

WRAPS(gltf_allocate);
WRAPS(scene_expect_triangles);
WRAPS(aiImportFileFromMemoryWithProperties);
WRAPS(aiReleaseImport);

void *__wrap_gltf_allocate(Gltf *gltf, size_t count, size_t size)
{
    return __real_gltf_allocate(gltf, count > MOST_ITEMS ? SIZE_MAX : count, size);
}

bool __wrap_scene_expect_triangles(Scene *scene, double count, Error *error)
{
    return __real_scene_expect_triangles(scene, count > MOST_ITEMS ? INFINITY : count, error);
}

/* Of assimp's formats, only what we read ourselves is fuzzed: their checks and their units. */
const struct aiScene *
__wrap_aiImportFileFromMemoryWithProperties(const char *bytes, unsigned size, unsigned flags,
                                            const char *extension,
                                            const struct aiPropertyStore *settings)
{
    static struct aiNode root = {.mTransformation = {.a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1}};
    static const struct aiScene empty = {.mRootNode = &root};
    (void)bytes, (void)size, (void)flags, (void)extension, (void)settings;
    return &empty;
}

void __wrap_aiReleaseImport(const struct aiScene *scene)
{
    (void)scene;
}

static void read_name(const char *name)
{
    bool is_sure;
    godot_mark(name, &is_sure);
    godot_mesh_mark(name, &is_sure);
    unreal_mark(name, &is_sure);
    REQUIRE(lod_name(name).stem <= strlen(name), "the stem of %s is longer than it", name);
}

static void check_scene(const Scene *scene)
{
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const SceneNode *node = &scene->nodes.items[i];
        REQUIRE(node->parent <= i && node->tags <= scene->tags.count &&
                    node->physics <= scene->physics.count && node->name < scene->text.count,
                "node %u refers to what the scene lacks", i);
        read_name(scene_node_name(scene, i));
    }
    for (size_t i = 0; i < scene->triangles.count; i++) {
        const SceneTriangle *triangle = &scene->triangles.items[i];
        REQUIRE(triangle->node < scene->nodes.count && triangle->tags <= scene->tags.count &&
                    triangle->material < scene->text.count,
                "triangle %zu refers to what the scene lacks", i);
    }
}

static void bake(Input input, const char *path)
{
    char manifest[256];
    snprintf(manifest, sizeof manifest,
             input.size % 3 == 1 ? "{\"models\": {\"m\": {\"file\": \"%s\"}}}"
                                 : "{\"landscape\": [{\"file\": \"%s\"}]}",
             path);
    tour_source(input.size % 3 ? sandbox_put("json", manifest, strlen(manifest)) : path);
}

void fuzz_mesh(Input input)
{
    const char *path = sandbox_put(input.kind, input.bytes, input.size);
    Scene scene = {0};
    Error error = {0};
    bool is_read = require_explained(scene_read(path, &(Progress){0}, &scene, &error), &error);
    if (is_read)
        check_scene(&scene);
    bool has_content = scene.triangles.count + scene.shapes.count + scene.colliders.count > 0;
    scene_free(&scene);
    if (is_read && has_content && input_goes_deep())
        bake(input, path);
}
