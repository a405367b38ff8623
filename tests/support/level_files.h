/* Level files written for one test, in a folder that is removed when the test ends. */
#ifndef FOOTING_TESTS_LEVEL_FILES_H
#define FOOTING_TESTS_LEVEL_FILES_H

#include "bake/bake.h"
#include "scene/scene.h"
#include "tests/support/texts.h"

#define PLAIN ((LevelOptions){0})

/* Where a file of that name would be. The path lasts until the test ends. */
const char *level_path(const char *name);
/* Each writes the file and returns its path. */
const char *level_bytes(const char *name, const void *bytes, size_t size);
const char *level_text(const char *name, const char *text);
/* An apostrophe in the text stands for a double quote. */
const char *level_json(const char *name, const char *text);
/* For a suite's `.fini`. */
void level_files_remove(void);

/* Fails the test unless the file loads. */
Level *level_expect(const char *path, LevelOptions options);
/* Fails the test unless the file is refused with a message that has its path and `cause`. */
void level_expect_refusal(const char *path, LevelOptions options, const char *cause);
/* Checks the source's bounds in the world's axes, and releases the level. */
void level_expect_bounds(Level *level, Vec3 min, Vec3 max, double tolerance);
/* How far a ray goes in the world's axes before it hits, or infinity. */
double level_ray(const Level *level, Vec3 from, Vec3 to);
/* Fails the test unless the file is read. The caller frees the scene. */
Scene level_scene(const char *path);

/* Fails the test unless the program succeeds. The arguments end with NULL. */
void level_run_tool(const char *const *arguments);
#define RUN_TOOL(...) level_run_tool((const char *const[]){__VA_ARGS__, NULL})

#endif
