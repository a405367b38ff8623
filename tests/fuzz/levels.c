/* An OBJ file, or the JSON of a glTF file. What that lacks comes from files/meshes.gltf. */
#include <cjson/cJSON.h>
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/tour.h"

static char *complete_gltf(cJSON *input)
{
    static char *meshes;
    if (!meshes)
        meshes = sandbox_fetch("tests/fuzz/files/meshes.gltf", &(size_t){0});
    cJSON *whole = cJSON_Parse(meshes);
    for (const cJSON *item = whole->child; item; item = item->next)
        if (!cJSON_HasObjectItem(input, item->string))
            cJSON_AddItemToObject(input, item->string, cJSON_Duplicate(item, true));
    char *text = cJSON_PrintUnformatted(input);
    cJSON_Delete(whole);
    return text;
}

static void write_glb(FILE *stream, const char *json)
{
    uint32_t length = (uint32_t)strlen(json), padding = -length % 4;
    uint32_t fields[] = {htole32(2), htole32(20 + length + padding), htole32(length + padding)};
    fputs("glTF", stream);
    fwrite(fields, sizeof fields, 1, stream);
    fprintf(stream, "JSON%s%*s", json, (int)padding, "");
}

void fuzz_levels(const uint8_t *bytes, size_t size)
{
    cJSON *input = cJSON_ParseWithLength((const char *)bytes, size);
    if (!cJSON_IsObject(input)) {
        cJSON_Delete(input);
        tour_mesh("obj", bytes, size);
        return;
    }
    char *json = complete_gltf(input), *file = NULL;
    bool is_binary = cJSON_GetNumberValue(cJSON_GetObjectItem(input, "glb")) > 0;
    size_t file_size = 0;
    FILE *stream = open_memstream(&file, &file_size);
    if (bytes[0] == ' ' || bytes[0] == '\t')
        fputc(bytes[0], stream);
    if (is_binary)
        write_glb(stream, json);
    else
        fputs(json, stream);
    fclose(stream);
    tour_mesh(is_binary ? "glb" : "gltf", (const uint8_t *)file, file_size);
    free(file);
    cJSON_free(json);
    cJSON_Delete(input);
}
