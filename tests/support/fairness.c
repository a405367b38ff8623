#include "tests/support/fairness.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bake/bake.h"
#include "base/file.h"

const Engine ENGINES[ENGINE_COUNT] = {
    {"jolt", "jolt", 0, 100, 0},
    {"rapier", "rapier", 0, 300, 1530},
    {"rapier_checked", "rapier", 0, 100, 135},
    {"havok", "havok", 0, 100, 939},
    {"godot", "godot", 0, 100, 515},
    {"physx", "physx", 0, 100, 91},
    {"quake", "quake", 16, 100, 223},
    {"three", "three", 16, 100, 138},
};

const NamedNetwork NETWORKS[NETWORK_COUNT] = {
    {"20/s", {0}},
    {"10/s", {.skipped = 1}},
    {"stalls", {.jitter_ms = 200, .stall_ms = 800}},
    {"5/s", {.skipped = 3}},
    {"loss", {.loss = 0.2}},
};

const Engine *engine_named(const char *name)
{
    for (size_t i = 0; i < ENGINE_COUNT; i++)
        if (strcmp(ENGINES[i].name, name) == 0)
            return &ENGINES[i];
    return NULL;
}

BodySettings engine_settings(const Engine *engine, bool with_preset)
{
    BodySettings settings = settings_default();
    if (with_preset) {
        settings_use_engine(&settings, engine_number(engine->preset), &(Error){0});
        settings.air_speed = engine->air_speed;
    } else {
        settings.speed = greater(settings.speed, engine->air_speed);
    }
    return settings;
}

/* The caller frees the path. NULL if there is no such level. */
static char *find_level(const char *from, const char *folder, const char *name)
{
    static const char *const extensions[] = {"obj", "glb", "gltf", "json", "footing"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        char file[512];
        snprintf(file, sizeof file, "%s%s.%s", folder, name, extensions[i]);
        char *path = file_beside(from, file);
        if (path && access(path, R_OK) == 0)
            return path;
        free(path);
    }
    return NULL;
}

static void read_name(HonestTrace *trace, const char *level_path)
{
    char name[256], engine[256];
    const char *file = basename(trace->path);
    snprintf(name, sizeof name, "%.*s", (int)strcspn(file, "."), file);
    snprintf(engine, sizeof engine, "%.*s", (int)strcspn(name, "-"), name);
    const char *dash = strchr(name, '-');
    /* A variant without a row of its own counts as its engine. */
    if (!engine_named(engine))
        engine[strcspn(engine, "_")] = '\0';
    const Engine *named = dash ? engine_named(engine) : NULL;
    const char *level = named ? dash + 1 : name;
    trace->engine = named ? named : &ENGINES[0];
    trace->level_path = level_path ? strdup(level_path) : find_level(trace->path, "", name);
    trace->is_case = named && trace->level_path && !level_path;
    if (!trace->level_path)
        trace->level_path = find_level(trace->path, "", level);
    if (!trace->level_path)
        trace->level_path = find_level("", "../shared/levels/", level);
}

static Level *load_once(const HonestTraces *traces, const char *path, Error *error)
{
    for (const HonestTrace *other = traces->items; other < traces->items + traces->count; other++)
        if (other->level && strcmp(other->level_path, path) == 0)
            return level_hold(other->level);
    return level_load(path, &(LevelOptions){0}, error);
}

bool traces_add(HonestTraces *traces, const char *path, const char *level_path, Error *error)
{
    if (!ARRAY_PUSH(traces, (HonestTrace){0}))
        return FAIL_MEMORY(error);
    HonestTrace *trace = &traces->items[traces->count - 1];
    trace->path = strdup(path);
    read_name(trace, level_path);
    if (!trace->level_path)
        return FAIL(error, ERROR_INVALID, "%s: its level is not beside it", path);
    trace->level = load_once(traces, trace->level_path, error);
    return trace->level && trace_read(path, USUAL_TRACE_HZ, &trace->trace, error);
}

bool traces_add_folder(HonestTraces *traces, const char *folder, Error *error)
{
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/{,*/}*.csv", folder);
    glob_t found;
    bool ok = glob(pattern, GLOB_BRACE, NULL, &found) == 0 ||
              FAIL(error, ERROR_INVALID, "%s has no traces", folder);
    for (size_t i = 0; ok && i < found.gl_pathc; i++)
        ok = traces_add(traces, found.gl_pathv[i], NULL, error);
    globfree(&found);
    return ok;
}

void traces_free(HonestTraces *traces)
{
    for (HonestTrace *trace = traces->items; trace < traces->items + traces->count; trace++) {
        free(trace->path);
        free(trace->level_path);
        level_release(trace->level);
        trace_free(&trace->trace);
    }
    free(traces->items);
}

Playback trace_play(const HonestTrace *trace, BodySettings settings, Network network)
{
    Playback playback = {
        .level = trace->level, .settings = settings, .network = network, .random = {1}};
    Error error;
    for (size_t i = 0; i < trace->trace.runs.count; i++)
        if (!playback_run(&playback, &trace->trace.runs.items[i], &error))
            abort();
    return playback;
}
