#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bake/bake.h"
#include "tests/bench/bench.h"

static const struct {
    const char *name;
    Measurement *measure;
    bool on_request; /* it is left out unless it is named */
} SECTIONS[] = {
    {"moves", bench_moves, false},         {"crowd", bench_crowd, false},
    {"wire", bench_wire, false},           {"dearest", bench_dearest, false},
    {"opengex", bench_opengex, false},     {"placing", bench_placing, false},
    {"riding", bench_riding, false},       {"scaling", bench_scaling, false},
    {"memory", bench_memory, false},       {"stream_memory", bench_stream_memory, true},
    {"capacity", bench_capacity, true},    {"waiting", bench_waiting, false},
    {"following", bench_following, false}, {"rays", bench_rays, false},
    {"rewind", bench_rewind, false},       {"sight", bench_sight, false},
    {"base", bench_base, false},           {"traces", bench_traces, false},
};

void bench_figure(cJSON *json, const char *key, double figure)
{
    cJSON_AddNumberToObject(json, key, figure);
    printf("  %-18s %8.2f\n", key, figure);
}

/* One bit for each section that `only` names, between commas or spaces. */
static bool pick_sections(char *only, unsigned *picked, Error *error)
{
    for (char *name = strtok(only, ", "); name; name = strtok(NULL, ", ")) {
        size_t i = 0;
        while (i < COUNT_OF(SECTIONS) && strcmp(name, SECTIONS[i].name) != 0)
            i++;
        if (i == COUNT_OF(SECTIONS))
            return FAIL(error, ERROR_INVALID, "there is no section \"%s\"", name);
        *picked |= 1U << i;
    }
    return true;
}

static int usage(void)
{
    fputs("usage: bench LEVEL REPORT.json [SECTION,...]\nsections:", stderr);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        fprintf(stderr, " %s", SECTIONS[i].name);
    fputs("\n", stderr);
    return 2;
}

static bool write_report(const cJSON *report, const char *path, Error *error)
{
    char *text = cJSON_Print(report);
    FILE *file = text ? fopen(path, "w") : NULL;
    bool written = file && fprintf(file, "%s\n", text) > 0;
    if (file && fclose(file))
        written = false;
    free(text);
    return written || FAIL(error, ERROR_SYSTEM, "can't write %s", path);
}

static bool run(Bench *bench, unsigned picked, Error *error)
{
    const char *simd = getenv("FOOTING_SIMD");
    bool portable = simd && strcmp(simd, "off") == 0;
    Space *ground = &bench->level->ground;
    if (ground->grid)
        grid_use_vectors(ground->grid, !portable);
    printf("%s: %zu triangles%s\n", bench->level_path, ground->triangles.count,
           portable ? ", on the portable path" : "");
    fflush(stdout);

    cJSON_AddStringToObject(bench->report, "level", bench->level_path);
    cJSON_AddNumberToObject(bench->report, "triangles", (double)ground->triangles.count);
    cJSON_AddBoolToObject(bench->report, "portable", portable);
    bench->ratios = cJSON_AddObjectToObject(bench->report, "ratios");
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        if ((picked ? picked >> i & 1 : !SECTIONS[i].on_request) &&
            !SECTIONS[i].measure(bench, error))
            return false;
    return true;
}

int main(int argc, char **argv)
{
    Error error;
    unsigned picked = 0;
    if (argc != 3 && argc != 4)
        return usage();
    if (argc == 4 && !pick_sections(argv[3], &picked, &error)) {
        fprintf(stderr, "bench: %s\n", error.message);
        return usage();
    }
    /* An earlier report must not pass for this run's. */
    remove(argv[2]);

    Bench bench = {.level_path = argv[1],
                   .level = level_load(argv[1], &(LevelOptions){0}, &error),
                   .report = cJSON_CreateObject()};
    bool done =
        bench.level && run(&bench, picked, &error) && write_report(bench.report, argv[2], &error);
    if (done)
        printf("\nWrote %s\n", argv[2]);
    else
        fprintf(stderr, "bench: %s\n", error.message);
    if (bench.level)
        level_release(bench.level);
    cJSON_Delete(bench.report);
    return !done;
}
