#include "tests/fuzz/sandbox.h"

#include <ftw.h>
#include <limits.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>

#include "bake/bake.h"
#include "base/file.h"
#include "scene/isolation.h"
#include "tests/fuzz/targets.h"

WRAPS(file_open);
WRAPS(file_read);
WRAPS(realpath);
WRAPS(getaddrinfo);
WRAPS(read_isolated);

static char folder[PATH_MAX];
static bool is_lifted;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *sandbox_folder(void)
{
    if (folder[0])
        return folder;
    char pattern[PATH_MAX];
    const char *parent = getenv("TMPDIR");
    snprintf(pattern, sizeof pattern, "%s/footing-fuzz-XXXXXX", parent ? parent : "/tmp");
    REQUIRE(mkdtemp(pattern) && __real_realpath(pattern, folder), "can't make %s", pattern);
    atexit(remove_folder);
    return folder;
}

const char *sandbox_write(const char *name, const void *bytes, size_t size)
{
    static char path[PATH_MAX + NAME_MAX + 1];
    snprintf(path, sizeof path, "%s/%s", sandbox_folder(), name);
    /* ext4 flushes a file that is emptied and written again. */
    remove(path);
    FILE *stream = fopen(path, "wbe");
    REQUIRE(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0,
            "can't write %s", path);
    return path;
}

char *sandbox_fetch(const char *source, size_t *size)
{
    Error error;
    char *bytes = __real_file_read(source, SIZE_MAX - 1, size, &error);
    REQUIRE(bytes, "%s", error.message);
    return bytes;
}

void sandbox_copy(const char *source)
{
    size_t size;
    char *bytes = sandbox_fetch(source, &size);
    sandbox_write(basename(source), bytes, size);
    free(bytes);
}

Level *sandbox_level(const char *source)
{
    Error error;
    is_lifted = true;
    Level *level = level_load(source, &(LevelOptions){0}, &error);
    is_lifted = false;
    REQUIRE(level, "%s", error.message);
    return level;
}

static bool is_inside(const char *path, Error *error)
{
    size_t length = strlen(sandbox_folder());
    return is_lifted ||
           (strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]) &&
            !strstr(path + length, "..")) ||
           FAIL(error, ERROR_NOT_FOUND, "%s: is outside the scratch folder", path);
}

FILE *__wrap_file_open(const char *path, size_t *size, Error *error)
{
    return is_inside(path, error) ? __real_file_open(path, size, error) : NULL;
}

char *__wrap_file_read(const char *path, size_t limit, size_t *size, Error *error)
{
    return is_inside(path, error) ? __real_file_read(path, limit, size, error) : NULL;
}

char *__wrap_realpath(const char *path, char *resolved)
{
    return is_inside(path, &(Error){0}) ? __real_realpath(path, resolved) : NULL;
}

int __wrap_getaddrinfo(const char *host, const char *port, const struct addrinfo *hints,
                       struct addrinfo **found)
{
    struct addrinfo offline = *hints;
    offline.ai_flags |= AI_NUMERICHOST | AI_NUMERICSERV;
    offline.ai_flags &= ~AI_ADDRCONFIG;
    return __real_getaddrinfo(host, port, &offline, found);
}

/* A child process would hide a reader's faults and its coverage. */
bool __wrap_read_isolated(SceneReader *reader, const char *path, unsigned seconds,
                          const Progress *progress, Scene *scene, Error *error)
{
    (void)seconds, (void)progress;
    scene->axes = SCENE_Y_UP;
    return reader(path, scene, error);
}
