#include "scene/assimp/checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene/source_text.h"

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + strspn(line, " \t\r\n");
}

static bool starts(const char *line, const char *word)
{
    return strncmp(line, word, strlen(word)) == 0;
}

/* A text STL file ends each solid with a word. A binary one that was cut has no triangles. */
bool check_stl(const Import *import)
{
    const char *rest = import->bytes;
    if (strlen(rest) != import->size)
        return true;
    for (const char *end; (end = strcasestr(rest, "endsolid"));)
        rest = next_line(end);
    return !strstr(rest, "vertex") ||
           FAIL(import->error, ERROR_INVALID, "is cut short: it doesn't end with \"endsolid\"");
}

/* A text PLY file has a line for each element that its header counts. */
bool check_ply(const Import *import)
{
    bool is_text = false;
    unsigned long long promised = 0, found = 0;
    const char *line = import->bytes;
    for (; *line && !starts(line, "end_header"); line = next_line(line)) {
        is_text |= starts(line, "format ascii");
        if (!starts(line, "element "))
            continue;
        const char *name = line + strlen("element");
        name += strspn(name, " \t");
        promised += strtoull(name + strcspn(name, " \t"), NULL, 10);
    }
    for (line = next_line(line); is_text && *line; line = next_line(line))
        found++;
    return !is_text || found >= promised ||
           FAIL(import->error, ERROR_INVALID, "is cut short: it has %llu of its %llu elements",
                found, promised);
}

static bool fail_at(const Import *import, const char *place, const char *cause)
{
    error_set(import->error, ERROR_INVALID, "%s", cause);
    error_locate(import->error, import->bytes, place);
    return false;
}

bool check_collada(const Import *import)
{
    const char *holed = strstr(import->bytes, "<ph>");
    return !holed ||
           fail_at(import, holed, "a polygon with a hole isn't read; export it as triangles");
}

static bool is_word(const char *line, const char *word)
{
    return starts(line, word) && strchr(" \t\r\n", line[strlen(word)]);
}

/* Lines come in pairs, a code and its value, and code 0 begins an entity. */
bool check_dxf(const Import *import)
{
    static const char *const solids[] = {"3DSOLID", "BODY", "REGION", "SURFACE", "MESH"};
    const char *line = import->bytes + strspn(import->bytes, " \t\r\n");
    for (; *line; line = next_line(line)) {
        const char *value = is_word(line, "0") ? next_line(line) : "";
        for (size_t i = 0; i < COUNT_OF(solids); i++)
            if (is_word(value, solids[i]))
                return fail_at(import, value,
                               "a solid, a surface or a smooth mesh isn't read; export it as 3D "
                               "faces or a polyface mesh");
    }
    return true;
}
