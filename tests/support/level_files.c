#include "tests/support/level_files.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene/formats.h"
#include "space/raycast.h"

static char folder[] = "/tmp/footing-test-XXXXXX";
static ARRAY(char *) paths;

const char *level_path(const char *name)
{
    char *path;
    cr_assert(paths.count > 0 || mkdtemp(folder));
    cr_assert(asprintf(&path, "%s/%s", folder, name) > 0 && ARRAY_PUSH(&paths, path));
    return path;
}

const char *level_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = level_path(name);
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

const char *level_text(const char *name, const char *text)
{
    return level_bytes(name, text, strlen(text));
}

const char *level_json(const char *name, const char *text)
{
    return level_text(name, requoted(text));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void level_files_remove(void)
{
    if (paths.count > 0)
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

Level *level_expect(const char *path, LevelOptions options)
{
    Error error = {0};
    Level *level = level_load(path, &options, &error);
    cr_assert(level, "%s", error.message);
    return level;
}

void level_expect_refusal(const char *path, LevelOptions options, const char *cause)
{
    Error error = {0};
    cr_assert(!level_load(path, &options, &error), "%s loaded, without \"%s\"", path, cause);
    cr_expect(strstr(error.message, path) && strstr(error.message, cause), "no \"%s\" in: %s",
              cause, error.message);
}

void level_expect_bounds(Level *level, Vec3 min, Vec3 max, double tolerance)
{
    Box box = axes_box_out(level->world_axes, level->survey.bounds);
    cr_expect(vec3_distance(box.min, min) <= tolerance && vec3_distance(box.max, max) <= tolerance,
              "(%.9g, %.9g, %.9g) to (%.9g, %.9g, %.9g)", box.min.x, box.min.y, box.min.z,
              box.max.x, box.max.y, box.max.z);
    level_release(level);
}

double level_ray(const Level *level, Vec3 from, Vec3 to)
{
    SpaceHit hit;
    bool hits = space_ray(&level->ground, axes_in(level->world_axes, from),
                          axes_in(level->world_axes, to), FACE_SOLID, &hit, &(long){LONG_MAX});
    return hits ? hit.fraction * vec3_distance(from, to) : INFINITY;
}

Scene level_scene(const char *path)
{
    Scene scene = {0};
    Error error = {0};
    cr_assert(scene_read(path, &(Progress){0}, &scene, &error), "%s", error.message);
    return scene;
}

void level_run_tool(const char *const *arguments)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status = posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert(status == 0 && waitpid(child, &status, 0) == child && status == 0, "%s failed",
              arguments[0]);
}
