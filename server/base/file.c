#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_system(const char *path, Error *error)
{
    return FAIL(error, errno == ENOENT ? ERROR_NOT_FOUND : ERROR_SYSTEM, "%s: %s", path,
                strerror(errno));
}

static bool measure(int descriptor, const char *path, size_t *size, Error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_system(path, error);
    if (!S_ISREG(status.st_mode))
        return FAIL(error, ERROR_INVALID, "%s: is a %s, not a file", path,
                    S_ISDIR(status.st_mode) ? "directory" : "pipe or a device");
    *size = (size_t)status.st_size;
    return *size > 0 || FAIL(error, ERROR_INVALID, "%s: the file is empty", path);
}

FILE *file_open(const char *path, size_t *size, Error *error)
{
    /* Without O_NONBLOCK, opening a pipe waits for a writer. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        fail_system(path, error);
        return NULL;
    }
    FILE *stream = NULL;
    if (measure(descriptor, path, size, error)) {
        stream = fdopen(descriptor, "rb");
        if (!stream)
            fail_system(path, error);
    }
    if (!stream)
        close(descriptor);
    return stream;
}

char *file_read(const char *path, size_t limit, size_t *size, Error *error)
{
    FILE *stream = file_open(path, size, error);
    if (!stream)
        return NULL;
    char *bytes = *size <= limit ? malloc(*size + 1) : NULL;
    bool whole = bytes && fread(bytes, 1, *size, stream) == *size;
    fclose(stream);
    if (whole) {
        bytes[*size] = '\0';
        return bytes;
    }
    if (*size > limit)
        error_set(error, ERROR_LIMIT, "%s: is larger than the limit of %zu MiB", path, limit >> 20);
    else
        error_set(error, ERROR_SYSTEM, "%s: %s", path, bytes ? "reading failed" : "out of memory");
    free(bytes);
    return NULL;
}

static bool write_and_close(FILE *stream, FileWriter *writer, const void *context)
{
    if (!stream)
        return false;
    writer(stream, context);
    bool written =
        fflush(stream) == 0 && !ferror(stream) && (fsync(fileno(stream)) == 0 || errno == EINVAL);
    return fclose(stream) == 0 && written;
}

bool file_replace(const char *path, FileWriter *writer, const void *context, Error *error)
{
    /* Renaming over /dev/stdout or a pipe would replace it, rather than write to it. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "wbe"), writer, context) || fail_system(path, error);

    char *linked = realpath(path, NULL), *draft = NULL;
    const char *target = linked ? linked : path;
    if (asprintf(&draft, "%s.%ld.tmp", target, (long)getpid()) < 0) {
        free(linked);
        return FAIL_MEMORY(error);
    }
    bool done =
        write_and_close(fopen(draft, "wbxe"), writer, context) && rename(draft, target) == 0;
    if (!done) {
        fail_system(path, error);
        unlink(draft);
    }
    free(draft);
    free(linked);
    return done;
}

const char *file_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

char *file_beside(const char *from, const char *path)
{
    const char *slash = path[0] == '/' ? NULL : strrchr(from, '/');
    char *joined;
    int folder = slash ? (int)(slash + 1 - from) : 0;
    return asprintf(&joined, "%.*s%s", folder, from, path) < 0 ? NULL : joined;
}

bool file_check_output(const char *input, const char *output, const char *kind, FileTest *is_kind,
                       Error *error)
{
    struct stat in, out;
    if (stat(output, &out) != 0 || !S_ISREG(out.st_mode) || out.st_size == 0)
        return true;
    if (stat(input, &in) == 0 && in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        return FAIL(error, ERROR_INVALID, "%s: is the input; write to another file", output);
    size_t size;
    FILE *stream = file_open(output, &size, error);
    if (!stream)
        return false;
    char start[1024] = "";
    size = fread(start, 1, sizeof start - 1, stream);
    fclose(stream);
    return is_kind(start, size) ||
           FAIL(error, ERROR_INVALID,
                "%s: exists and is not %s; write to another file, or remove this one first", output,
                kind);
}
