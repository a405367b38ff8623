/* How fast OpenGEX text becomes a scene, at the size of a large export and at ten times that. */
#include <stdio.h>
#include <stdlib.h>

#include "scene/opengex/opengex.h"
#include "tests/bench/bench.h"

#define SMALL_BYTES 1400000
#define ROUNDS 5
#define SIDE 8 /* vertices along a patch */

static void write_vertices(FILE *text, const char *attribute, int patch)
{
    fprintf(text, "\t\tVertexArray (attrib = \"%s\") {float[3] {\n", attribute);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE, column = i % SIDE;
        fprintf(text, "%s{%.6f, %.6f, %.6f}", i ? ", " : "", column * 1.01, row * 0.99,
                sin(i + patch));
    }
    fputs("}}\n", text);
}

/* Many small meshes, so that the time for names and references would show if it weren't linear. */
static void write_patch(FILE *text, int patch)
{
    fprintf(text,
            "GeometryNode $node%d {\n\tName {string {\"Patch\"}}\n\tObjectRef {ref {$mesh%d}}\n"
            "\tTranslation {float[3] {{%d, 0, 0}}}\n}\nGeometryObject $mesh%d {\n\tMesh {\n",
            patch, patch, patch * SIDE, patch);
    write_vertices(text, "position", patch);
    write_vertices(text, "normal", patch);
    fputs("\t\tIndexArray {unsigned_int32[3] {\n", text);
    for (int i = 0; i < SIDE * (SIDE - 1); i++)
        if (i % SIDE < SIDE - 1)
            fprintf(text, "%s{%d, %d, %d}, {%d, %d, %d}", i ? ", " : "", i, i + 1, i + SIDE, i + 1,
                    i + SIDE + 1, i + SIDE);
    fputs("}}\n\t}\n}\n", text);
}

/* Gives the best round's megabytes a second. */
static bool measure(long bytes, double *speed, Error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return FAIL_MEMORY(error);
    for (int patch = 0; ftell(stream) < bytes && !ferror(stream); patch++)
        write_patch(stream, patch);
    bool ok = fclose(stream) == 0 || FAIL_MEMORY(error);
    *speed = 0;
    for (int round = 0; ok && round < ROUNDS; round++) {
        Scene scene = {0};
        double start = thread_ns();
        ok = opengex_parse(text, size, &scene, error);
        *speed = greater(*speed, (double)size * 1e3 / (thread_ns() - start));
        scene_free(&scene);
    }
    free(text);
    return ok;
}

bool bench_opengex(Bench *bench, Error *error)
{
    double small, large;
    if (!measure(SMALL_BYTES, &small, error) || !measure(10L * SMALL_BYTES, &large, error))
        return false;
    printf("\nOpenGEX: %.0f MB/s at %g MB and %.0f MB/s at ten times that; a byte costs %.2f times "
           "as much\n",
           small, SMALL_BYTES / 1e6, large, small / large);
    cJSON *section = cJSON_AddObjectToObject(bench->report, "opengex");
    cJSON_AddNumberToObject(section, "mb_per_second", small);
    cJSON_AddNumberToObject(section, "mb_per_second_tenfold", large);
    cJSON_AddNumberToObject(section, "growth", small / large);
    return true;
}
