/* The other files that people write or export. Going deep bakes a manifest or a heightmap, and
 * plays a trace in the yard. */
#include <png.h>

#include "cli/config.h"
#include "cluster/etcd/etcd.h"
#include "scene/heightmap.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/session.h"
#include "tests/fuzz/tour.h"
#include "tune/playback.h"

/* Of a heightmap that is baked. */
#define MOST_SAMPLES 4096

WRAPS(png_init_io);

/* So that a change gets past the checksums. */
void __wrap_png_init_io(png_structp png, FILE *stream)
{
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    __real_png_init_io(png, stream);
}

void fuzz_heightmap(Input input)
{
    static const char manifest[] =
        "{\"landscape\": [{\"file\": \"input.%s\", \"cell\": 1, \"height\": 8}]}";
    const char *path = sandbox_put(input.kind, input.bytes, input.size);
    Field field = {0};
    Error error = {0};
    bool is_small =
        require_explained(heightmap_read(path, &(HeightmapKeys){0}, &field, &error), &error) &&
        (size_t)field.columns * field.rows <= MOST_SAMPLES;
    field_free(&field);
    if (!is_small || !input_goes_deep())
        return;
    char text[2 * sizeof manifest];
    snprintf(text, sizeof text, manifest, input.kind);
    tour_source(sandbox_put("json", text, strlen(text)));
}

void fuzz_manifest(Input input)
{
    const char *path = sandbox_put("json", input.bytes, input.size);
    Manifest manifest;
    Error error = {0};
    bool is_read = require_explained(manifest_read(path, &manifest, &error), &error);
    manifest_free(&manifest);
    if (is_read && input_goes_deep())
        tour_source(path);
}

void fuzz_configuration(Input input)
{
    const char *path = sandbox_put("json", input.bytes, input.size);
    Config config;
    Error error = {0};
    REQUIRE(config_start(&config, &error), "%s", error.message);
    if (require_explained(config_read(&config, path, &error), &error) && config.cluster.members)
        require_explained(etcd_set_members(&(Etcd){0}, config.cluster.members, &error), &error);
    config_free(&config);
}

void fuzz_trace(Input input)
{
    const char *path = sandbox_put("csv", input.bytes, input.size);
    Trace trace;
    Error error = {0};
    if (!require_explained(trace_read(path, USUAL_TRACE_HZ, &trace, &error), &error))
        return;
    Playback playback = {.level = session_level(LEVEL_YARD), .settings = settings_default()};
    size_t samples = 0;
    for (const Run *run = trace.runs.items; run < trace.runs.items + trace.runs.count; run++) {
        samples += run->count;
        REQUIRE(!input_goes_deep() || playback_run(&playback, run, &error), "%s", error.message);
    }
    REQUIRE(samples == trace.samples.count, "a sample is in no run");
    free(playback.faults.items);
    trace_free(&trace);
}
