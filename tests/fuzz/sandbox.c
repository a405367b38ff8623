#include "tests/fuzz/sandbox.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <netdb.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bake/bake.h"
#include "base/file.h"
#include "scene/isolation.h"
#include "tests/fuzz/input.h"

#define MOST_FILES 32

WRAPS(file_open);
WRAPS(file_read);
WRAPS(access);
WRAPS(stat);
WRAPS(opendir);
WRAPS(scandir);
WRAPS(realpath);
WRAPS(getaddrinfo);
WRAPS(read_isolated);

typedef struct {
    char path[64];
    const void *bytes;
    size_t size;
} File;

static File files[MOST_FILES];
static size_t file_count, fixed_count;
static bool is_entered;

static const char *add(const char *stem, const char *rest, const void *bytes, size_t size)
{
    REQUIRE(file_count < MOST_FILES, "the sandbox is full");
    File *file = &files[file_count++];
    *file = (File){.bytes = bytes, .size = size};
    snprintf(file->path, sizeof file->path, SANDBOX "/%s%s", stem, rest);
    return file->path;
}

static void furnish(void)
{
    glob_t found;
    REQUIRE(glob("{protocol/vectors,tests/fuzz/files}/*", GLOB_BRACE, NULL, &found) == 0,
            "run this at the top of the repository");
    for (size_t i = 0, size; i < found.gl_pathc; i++) {
        Error error;
        char *bytes = __real_file_read(found.gl_pathv[i], SIZE_MAX - 1, &size, &error);
        REQUIRE(bytes, "%s", error.message);
        add(basename(found.gl_pathv[i]), "", bytes, size);
    }
    globfree(&found);
    fixed_count = file_count;
}

void sandbox_enter(void)
{
    if (!fixed_count)
        furnish();
    is_entered = true;
}

void sandbox_leave(void)
{
    file_count = fixed_count;
    is_entered = false;
}

const char *sandbox_put(const char *extension, const void *bytes, size_t size)
{
    return add("input.", extension, bytes, size);
}

Level *sandbox_level(const char *source)
{
    Error error;
    is_entered = false;
    Level *level = level_load(source, &(LevelOptions){0}, &error);
    is_entered = true;
    REQUIRE(level, "%s", error.message);
    return level;
}

/* The latest with that path. An empty one counts as none, since file_open refuses both. */
static const File *find(const char *path, Error *error)
{
    for (const File *file = files + file_count; file-- > files;)
        if (strcmp(file->path, path) == 0 && file->size)
            return file;
    error_set(error, ERROR_NOT_FOUND, "%s: is not in the sandbox", path);
    errno = ENOENT;
    return NULL;
}

FILE *__wrap_file_open(const char *path, size_t *size, Error *error)
{
    if (!is_entered)
        return __real_file_open(path, size, error);
    const File *file = find(path, error);
    if (!file)
        return NULL;
    *size = file->size;
    return fmemopen((void *)file->bytes, file->size, "rb");
}

char *__wrap_file_read(const char *path, size_t limit, size_t *size, Error *error)
{
    if (!is_entered)
        return __real_file_read(path, limit, size, error);
    const File *file = find(path, error);
    if (!file)
        return NULL;
    *size = file->size;
    return memcpy(calloc(file->size + 1, 1), file->bytes, file->size);
}

int __wrap_access(const char *path, int mode)
{
    if (!is_entered)
        return __real_access(path, mode);
    return strcmp(path, SANDBOX) == 0 || find(path, &(Error){0}) ? 0 : -1;
}

int __wrap_stat(const char *path, struct stat *status)
{
    if (!is_entered)
        return __real_stat(path, status);
    const File *file = find(path, &(Error){0});
    *status = (struct stat){.st_mode = S_IFREG, .st_size = file ? (off_t)file->size : 0};
    return file ? 0 : -1;
}

DIR *__wrap_opendir(const char *path)
{
    return is_entered ? NULL : __real_opendir(path);
}

/* It lists only the latest file. */
int __wrap_scandir(const char *path, struct dirent ***list, int (*keeps)(const struct dirent *),
                   int (*compare)(const struct dirent **, const struct dirent **))
{
    (void)path, (void)keeps, (void)compare;
    struct dirent *entry = calloc(1, sizeof *entry);
    snprintf(entry->d_name, sizeof entry->d_name, "%s", basename(files[file_count - 1].path));
    *list = (struct dirent **)malloc(sizeof(struct dirent *));
    **list = entry;
    return 1;
}

char *__wrap_realpath(const char *path, char *resolved)
{
    if (!is_entered)
        return __real_realpath(path, resolved);
    if (__wrap_access(path, F_OK) != 0)
        return NULL;
    return resolved ? memcpy(resolved, path, strlen(path) + 1) : strdup(path);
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
