/* assimp holds floats, which are a millimetre apart 10 km from the origin. So an OBJ file's
 * vertices are read here as doubles, and assimp gets a copy of the file with their numbers in their
 * place. */
#include <assimp/cimport.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/assimp_scene.h"
#include "scene/printable.h"
#include "scene/readers.h"
#include "scene/source_text.h"

#define MAX_OBJ_BYTES (2047U << 20)
#define MAX_NAME_BYTES 1000
#define BLANKS " \t"

typedef struct {
    FILE *copy;
    ExactVertices vertices;
    const char *tagged_object; /* the name of the current object, if it has brackets */
    ARRAY(char *) objects;     /* their names, in the file's text */
    size_t faces, strange_lines;
    long highest_index;
    size_t line, highest_index_line;
} Obj;

static bool take_vertex(Obj *obj, const char *keyword, char *rest, Error *error)
{
    double v[3];
    for (int i = 0; i < 3; i++) {
        char *end;
        v[i] = strtod(rest, &end);
        if (end == rest || !strchr(BLANKS "#", *end) || !isfinite(v[i]))
            return FAIL(error, ERROR_INVALID, "a vertex needs three finite numbers");
        rest = end;
    }
    size_t number = obj->vertices.count;
    fprintf(obj->copy, "%s %zu %zu 0\n", keyword, number % EXACT_VERTEX_RADIX,
            number / EXACT_VERTEX_RADIX);
    return ARRAY_PUSH(&obj->vertices, vec3(v[0], v[1], v[2])) || FAIL_MEMORY(error);
}

/* Copies a face or a line without its texture and normal indices, so that they never matter. */
static bool take_element(Obj *obj, const char *keyword, char *rest, Error *error)
{
    int corners = 0, least = keyword[0] == 'f' ? 3 : 2;
    rest[strcspn(rest, "#")] = '\0';
    fputs(keyword, obj->copy);
    for (char *word; (word = strtok_r(rest, BLANKS, &rest)); corners++) {
        char *end;
        long index = strtol(word, &end, 10);
        if (index < 0)
            index += (long)obj->vertices.count + 1;
        if (index <= 0 || (*end && *end != '/'))
            return FAIL(error, ERROR_INVALID, "corner %d is not a vertex's number", corners + 1);
        if (index > obj->highest_index) {
            obj->highest_index = index;
            obj->highest_index_line = obj->line;
        }
        fprintf(obj->copy, " %ld", index);
    }
    fputc('\n', obj->copy);
    obj->faces++;
    return corners >= least || FAIL(error, ERROR_INVALID, "needs at least %d corners", least);
}

static bool take_name(Obj *obj, const char *keyword, char *rest, Error *error)
{
    (void)error;
    fprintf(obj->copy, "%s %.*s\n", keyword, MAX_NAME_BYTES, *rest ? rest : "unnamed");
    return true;
}

/* assimp ends an object's name at its first space, but not a group's. */
static bool take_object(Obj *obj, const char *keyword, char *rest, Error *error)
{
    (void)keyword;
    obj->tagged_object = strchr(rest, '[') ? rest : NULL;
    static char unnamed[] = "unnamed";
    rest += strspn(rest, BLANKS);
    rest = *rest ? rest : unnamed;
    return (ARRAY_PUSH(&obj->objects, rest) || FAIL_MEMORY(error)) &&
           take_name(obj, "g", rest, error);
}

/* assimp puts groups beside their object, so they get its tags through their names. */
static bool take_group(Obj *obj, const char *keyword, char *rest, Error *error)
{
    if (!obj->tagged_object)
        return take_name(obj, keyword, rest, error);
    fprintf(obj->copy, "g %.500s/%.500s\n", obj->tagged_object, rest);
    return true;
}

static const struct {
    const char *keyword;
    bool (*take)(Obj *obj, const char *keyword, char *rest, Error *error); /* NULL: left out */
} STATEMENTS[] = {
    {"v", take_vertex},  {"f", take_element}, {"vt", NULL},      {"vn", NULL},
    {"l", take_element}, {"o", take_object},  {"g", take_group}, {"usemtl", take_name},
    {"mtllib", NULL},    {"s", NULL},         {"p", NULL},
};

static bool take_line(Obj *obj, char *line, Error *error)
{
    char *keyword = strtok_r(line, BLANKS, &line);
    if (!keyword || keyword[0] == '#')
        return true;
    for (size_t i = 0; i < COUNT_OF(STATEMENTS); i++)
        if (strcmp(keyword, STATEMENTS[i].keyword) == 0)
            return !STATEMENTS[i].take || STATEMENTS[i].take(obj, keyword, line, error);
    obj->strange_lines++;
    return true;
}

/* Ends the line at `text`, with those that a backslash joins to it, and returns the next. */
static char *end_line(Obj *obj, char *text)
{
    bool is_comment = text[strspn(text, BLANKS)] == '#';
    for (char *end = text;;) {
        end += strcspn(end, "\r\n");
        char *next = end + (*end == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        obj->line++;
        if (is_comment || end == text || end[-1] != '\\') {
            *end = '\0';
            return next;
        }
        memset(end - 1, ' ', (size_t)(next - end) + 1);
    }
}

static bool take_text(Obj *obj, char *text, size_t size, Error *error)
{
    if (strlen(text) != size)
        return FAIL(error, ERROR_INVALID, "is UTF-16 or not text; an OBJ file is UTF-8 text");
    text += byte_order_mark_size(text);
    for (char *next; *text; text = next) {
        next = end_line(obj, text);
        if (!take_line(obj, text, error)) {
            error_prefix(error, "line %zu", obj->line);
            return false;
        }
    }
    if ((size_t)obj->highest_index > obj->vertices.count)
        return FAIL(error, ERROR_INVALID, "line %zu: uses vertex %ld, but the file has %zu",
                    obj->highest_index_line, obj->highest_index, obj->vertices.count);
    if (obj->vertices.count == 0 && obj->strange_lines > 0)
        return FAIL(error, ERROR_INVALID, "is not an OBJ file: it has text but no vertices");
    return true;
}

static bool is_named(const Scene *scene, uint32_t node, char *name)
{
    make_printable(name);
    const char *own = scene_node_name(scene, node);
    size_t length = strlen(own);
    /* A name loses its trailing blanks, and is cut if it is very long. */
    return strncmp(own, name, length) == 0 &&
           (length >= MAX_NAME_BYTES || !name[length + strspn(name + length, BLANKS "?")]);
}

/* Objects and groups come from assimp side by side, in the file's order. */
static void put_groups_in_objects(const Obj *obj, Scene *scene)
{
    size_t next = 0;
    for (uint32_t node = 1, object = 0; node < scene->nodes.count; node++) {
        scene->nodes.items[node].mesh = 0; /* assimp may name it after a material */
        size_t first = next;
        while (next < obj->objects.count && is_named(scene, node, obj->objects.items[next]))
            next++;
        if (next > first) {
            object = node;
        } else if (object) {
            scene->nodes.items[node].parent = object;
            scene->nodes.items[node].is_group = true;
        }
    }
    /* If assimp renamed an object, those after it were taken for groups. */
    for (uint32_t node = 1; next < obj->objects.count && node < scene->nodes.count; node++) {
        scene->nodes.items[node].parent = 0;
        scene->nodes.items[node].is_group = false;
    }
}

static bool import_copy(const Obj *obj, const char *copy, size_t size, Scene *scene, Error *error)
{
    if (size > UINT_MAX)
        return FAIL(error, ERROR_LIMIT, "has too many vertices and faces");
    const struct aiScene *imported = aiImportFileFromMemory(copy, (unsigned)size, 0, "obj");
    if (!imported)
        return fail_import(error);
    bool ok = assimp_flatten(imported, transform_of(&imported->mRootNode->mTransformation),
                             &obj->vertices, scene, error);
    aiReleaseImport(imported);
    put_groups_in_objects(obj, scene);
    return ok;
}

bool read_obj(const char *path, Scene *scene, Error *error)
{
    size_t size, copy_size = 0;
    char *text = file_read(path, MAX_OBJ_BYTES, &size, error), *copy = NULL;
    if (!text)
        return false;
    Obj obj = {.copy = open_memstream(&copy, &copy_size)};
    bool ok = obj.copy ? take_text(&obj, text, size, error) : FAIL_MEMORY(error);
    if (obj.copy && (ferror(obj.copy) | fclose(obj.copy)))
        ok = FAIL_MEMORY(error);
    ok = ok && (obj.faces == 0 || import_copy(&obj, copy, copy_size, scene, error));
    free(text);
    free(copy);
    free((void *)obj.objects.items);
    free(obj.vertices.items);
    return ok;
}
