/* The readers of formats in which assimp doesn't notice that a file was cut short. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/readers.h"

/* A text STL file ends each solid with a word. A binary one that was cut has no triangles. */
static bool check_stl_end(const char *path, Error *error)
{
    size_t size;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return false;
    char tail[1024] = "";
    size_t start = size < sizeof tail ? 0 : size - (sizeof tail - 1);
    size_t count = fseek(stream, (long)start, SEEK_SET) ? 0 : fread(tail, 1, size - start, stream);
    fclose(stream);
    bool is_text = strlen(tail) == count;
    const char *rest = tail;
    for (const char *end; (end = strcasestr(rest, "endsolid"));)
        rest = strchrnul(end, '\n');
    return !is_text || !strstr(rest, "vertex") ||
           FAIL(error, ERROR_INVALID, "is cut short: it doesn't end with \"endsolid\"");
}

bool read_stl(const char *path, Scene *scene, Error *error)
{
    return check_stl_end(path, error) && read_unchecked(path, scene, error);
}

/* A text PLY file has a line for each element that its header counts. */
static bool check_ply_lines(const char *path, Error *error)
{
    size_t size, capacity = 0;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return false;
    char *line = NULL;
    bool is_text = false, in_body = false;
    unsigned long long promised = 0, found = 0;
    while ((is_text || !in_body) && getline(&line, &capacity, stream) > 0) {
        int count_at = 0;
        if (in_body)
            found += line[strspn(line, " \t\r\n")] != '\0';
        else if (sscanf(line, "element %*s %n", &count_at) == 0 && count_at > 0)
            promised += strtoull(line + count_at, NULL, 10);
        else if (strncmp(line, "format ascii", 12) == 0)
            is_text = true;
        else
            in_body = strncmp(line, "end_header", 10) == 0;
    }
    free(line);
    fclose(stream);
    return !is_text || found >= promised ||
           FAIL(error, ERROR_INVALID, "is cut short: it has %llu of its %llu elements", found,
                promised);
}

bool read_ply(const char *path, Scene *scene, Error *error)
{
    return check_ply_lines(path, error) && read_plain(path, scene, error);
}
