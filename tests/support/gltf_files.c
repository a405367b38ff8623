#include "tests/support/gltf_files.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"

static uint8_t buffer[1 << 16];
static size_t used, view_count;
static char views[4096], accessors[4096];

static void append(char list[static 4096], const char *keys)
{
    size_t length = strlen(list);
    cr_assert_lt(snprintf(list + length, 4096 - length, "%s{%s}", length ? ", " : "", keys),
                 (int)(4096 - length));
}

void gltf_add_view(const void *bytes, size_t size, const char *keys)
{
    char all[512];
    cr_assert_lt(used + size + 4, sizeof buffer);
    snprintf(all, sizeof all, "'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu%s%s", used, size,
             *keys ? ", " : "", keys);
    append(views, all);
    memcpy(buffer + used, bytes, size);
    used += size + -size % 4;
    view_count++;
}

void gltf_add_accessor(const char *keys)
{
    append(accessors, keys);
}

void gltf_add(const void *bytes, size_t size, const char *keys)
{
    char all[512];
    snprintf(all, sizeof all, "'bufferView': %zu, %s", view_count, keys);
    gltf_add_view(bytes, size, "");
    gltf_add_accessor(all);
}

void gltf_add_box(void)
{
    GLTF_ADD(float, FLOATS "'type': 'VEC3', 'count': 8, 'min': [0, 0, 0], 'max': [1, 1, 1]", 0, 0,
             0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1);
    GLTF_ADD(uint8_t, "'componentType': 5121, 'type': 'SCALAR', 'count': 36", 0, 2, 1, 1, 2, 3, 4,
             5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5);
}

const char *gltf_write(const char *name, const char *keys)
{
    bool is_binary = strcmp(file_extension(name), "glb") == 0;
    char *json;
    int size = asprintf(&json,
                        "{'asset': {'version': '2.0'}, 'buffers': [{%s'byteLength': %zu}], "
                        "'bufferViews': [%s], 'accessors': [%s], %s}   ",
                        is_binary ? "" : "'uri': 'data.bin', ", used, views, accessors, keys);
    cr_assert_gt(size, 0);
    uint32_t length = (uint32_t)size & ~3U;
    const char *path = level_path(name);
    FILE *file = fopen(path, "wb");
    cr_assert(file);
    if (is_binary)
        fwrite((uint32_t[]){0x46546c67, 2, 28 + length + (uint32_t)used, length, 0x4e4f534a}, 4, 5,
               file);
    fwrite(requoted(json), 1, length, file);
    if (is_binary) {
        fwrite((uint32_t[]){(uint32_t)used, 0x004e4942}, 4, 2, file);
        fwrite(buffer, 1, used, file);
    } else {
        level_bytes("data.bin", buffer, used);
    }
    cr_assert_eq(fclose(file), 0);
    free(json);
    return path;
}
