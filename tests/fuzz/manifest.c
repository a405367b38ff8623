/* JSON, as a manifest and as a configuration file. After a line of ==== comes own.obj, whose names
 * carry tags. */
#include <string.h>

#include "cli/config.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/tour.h"

#define DIVIDER "\n====\n"

static void furnish(void)
{
    static const char *const files[] = {"protocol/vectors/land.obj", "protocol/vectors/raft.obj",
                                        "protocol/vectors/tower.obj", "protocol/vectors/wall.obj",
                                        "tests/fuzz/files/hills.png"};
    static size_t copied;
    while (copied < COUNT_OF(files))
        sandbox_copy(files[copied++]);
}

static void read_as_configuration(const char *path)
{
    Config config;
    Error error = {0};
    REQUIRE(config_start(&config, &error), "%s", error.message);
    if (!config_read(&config, path, &error))
        require_explained(&error);
    config_free(&config);
}

void fuzz_manifest(const uint8_t *bytes, size_t size)
{
    furnish();
    const uint8_t *end = bytes + size, *divider = memmem(bytes, size, DIVIDER, strlen(DIVIDER));
    const uint8_t *mesh = divider ? divider + strlen(DIVIDER) : end;
    sandbox_write("own.obj", mesh, (size_t)(end - mesh));
    const char *path =
        sandbox_write("input.json", bytes, (size_t)((divider ? divider : end) - bytes));
    read_as_configuration(path);
    tour_source(path, &(LevelOptions){0});
}
