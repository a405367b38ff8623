#include "scene/assimp/checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene/source_text.h"

#define ELSEWHERE "a part that is in another file isn't read; export the level as one file"

const char *xml_attribute(const char *tag, const char *name)
{
    const char *end = strchrnul(tag, '>');
    for (const char *at = tag; (at = memmem(at + 1, (size_t)(end - at) - 1, name, strlen(name)));) {
        size_t gap = strspn(at + strlen(name), " \t\r\n=");
        if (strchr(" \t\r\n", at[-1]) && gap && at[strlen(name) + gap])
            return at + strlen(name) + gap + 1;
    }
    return NULL;
}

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
bool check_stl(Import *import)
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
bool check_ply(Import *import)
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

bool check_collada(Import *import)
{
    for (const char *tag = import->bytes; (tag = strstr(tag, "<instance_")); tag++) {
        const char *url = xml_attribute(tag, "url");
        if (url && *url != '#' &&
            (starts(tag, "<instance_node") || starts(tag, "<instance_geometry")))
            return fail_at(import, tag, ELSEWHERE);
    }
    const char *holed = strstr(import->bytes, "<ph>");
    return !holed ||
           fail_at(import, holed, "a polygon with a hole isn't read; export it as triangles");
}

bool check_x3d(Import *import)
{
    const char *tag = strstr(import->bytes, "<Inline");
    return !tag || fail_at(import, tag, ELSEWHERE);
}

static bool is_word(const char *line, const char *word)
{
    return starts(line, word) && strchr(" \t\r\n", line[strlen(word)]);
}

/* assimp takes blanks at the end of a line for part of its word. */
static void trim_lines(Import *import)
{
    char *to = import->bytes;
    for (const char *from = import->bytes; from < import->bytes + import->size; *to++ = *from++)
        while ((*from == '\r' || *from == '\n') && to - import->bytes > 1 && to[-1] == ' ' &&
               to[-2] != '\n')
            to--;
    *to = '\0';
    import->size = (size_t)(to - import->bytes);
}

/* Lines come in pairs, a code and its value, and code 0 begins an entity. */
bool check_dxf(Import *import)
{
    static const char *const solids[] = {"3DSOLID", "BODY", "REGION", "SURFACE", "MESH"};
    if (starts(import->bytes, "AutoCAD Binary"))
        return FAIL(import->error, ERROR_INVALID, "is binary DXF; export it as ASCII DXF");
    trim_lines(import);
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
