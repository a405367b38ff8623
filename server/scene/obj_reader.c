/* OBJ files, in double precision: floats are a millimetre apart 10 km from the origin. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "scene/polygon.h"
#include "scene/readers.h"
#include "scene/source_text.h"

#define MAX_OBJ_BYTES (2047U << 20)
#define BLANKS " \t"

/* A face, or one segment of a line. It may use vertices that come later in the file. */
typedef struct {
    uint32_t corner_count, line;
    uint32_t node;
    SceneName material;
} Element;

typedef struct {
    ARRAY(Vec3) vertices;
    ARRAY(Element) elements;
    ARRAY(uint32_t) corners; /* of one element after another, counted from 1 */
    uint32_t object, node;   /* the latest `o`, and the latest `o` or `g`; 0 before the first */
    SceneName material;
    uint32_t line;
    size_t triangles, strange_lines;
    Scene *scene;
    Error *error;
} Obj;

static bool take_vertex(Obj *obj, char *rest)
{
    double v[3];
    for (int i = 0; i < 3; i++) {
        char *end;
        v[i] = strtod(rest, &end);
        if (end == rest || !strchr(BLANKS "#", *end) || !isfinite(v[i]))
            return FAIL(obj->error, ERROR_INVALID, "a vertex needs three finite numbers");
        rest = end;
    }
    return ARRAY_PUSH(&obj->vertices, vec3(v[0], v[1], v[2])) || FAIL_MEMORY(obj->error);
}

static const char *name_in(char *rest)
{
    rest += strspn(rest, BLANKS);
    for (char *end = rest + strlen(rest); end > rest && strchr(BLANKS, end[-1]);)
        *--end = '\0';
    return *rest ? rest : "unnamed";
}

static bool begin_node(Obj *obj, uint32_t parent, const char *name)
{
    SceneNode node = {.parent = parent, .transform = TRANSFORM_IDENTITY, .is_group = parent != 0};
    obj->node = (uint32_t)obj->scene->nodes.count;
    return scene_add_node(obj->scene, node, name, (Tags){0}, obj->error);
}

static bool take_object(Obj *obj, char *rest)
{
    obj->object = (uint32_t)obj->scene->nodes.count;
    return begin_node(obj, 0, name_in(rest));
}

static bool take_group(Obj *obj, char *rest)
{
    const char *name = name_in(rest);
    return strcmp(name, scene_node_name(obj->scene, obj->node)) == 0 ||
           begin_node(obj, obj->object, name);
}

static bool take_material(Obj *obj, char *rest)
{
    return scene_add_name(obj->scene, name_in(rest), &obj->material, obj->error);
}

static bool add_element(Obj *obj, uint32_t corner_count)
{
    obj->triangles += corner_count - 2;
    return (obj->node || begin_node(obj, 0, "defaultobject")) &&
           (ARRAY_PUSH(&obj->elements,
                       (Element){corner_count, obj->line, obj->node, obj->material}) ||
            FAIL_MEMORY(obj->error));
}

/* Texture and normal indices never matter. */
static bool take_corners(Obj *obj, char *rest, uint32_t least)
{
    uint32_t count = 0;
    rest[strcspn(rest, "#")] = '\0';
    for (char *word; (word = strtok_r(rest, BLANKS, &rest)); count++) {
        char *end;
        long index = strtol(word, &end, 10);
        if (index < 0)
            index += (long)obj->vertices.count + 1;
        if (index <= 0 || index > UINT32_MAX || (*end && *end != '/'))
            return FAIL(obj->error, ERROR_INVALID, "corner %u is not a vertex's number", count + 1);
        if (least == 2 && count >= 2) {
            uint32_t joint = obj->corners.items[obj->corners.count - 1];
            if (!ARRAY_PUSH(&obj->corners, joint))
                return FAIL_MEMORY(obj->error);
        }
        if (!ARRAY_PUSH(&obj->corners, (uint32_t)index))
            return FAIL_MEMORY(obj->error);
        if (least == 2 && count >= 1 && !add_element(obj, 2))
            return false;
    }
    if (count < least)
        return FAIL(obj->error, ERROR_INVALID, "needs at least %u corners", least);
    return least == 2 || add_element(obj, count);
}

static bool take_face(Obj *obj, char *rest)
{
    return take_corners(obj, rest, 3);
}

static bool take_polyline(Obj *obj, char *rest)
{
    return take_corners(obj, rest, 2);
}

static bool refuse_surface(Obj *obj, char *rest)
{
    (void)rest;
    return FAIL(obj->error, ERROR_INVALID, "a free-form surface isn't read; export it as polygons");
}

static const struct {
    const char *keyword;
    bool (*take)(Obj *obj, char *rest); /* NULL: passed over */
} STATEMENTS[] = {
    {"v", take_vertex},   {"f", take_face},   {"vt", NULL},      {"vn", NULL},
    {"l", take_polyline}, {"o", take_object}, {"g", take_group}, {"usemtl", take_material},
    {"mtllib", NULL},     {"s", NULL},        {"p", NULL},       {"surf", refuse_surface},
};

static bool take_line(Obj *obj, char *line)
{
    char *keyword = strtok_r(line, BLANKS, &line);
    if (!keyword || keyword[0] == '#')
        return true;
    for (size_t i = 0; i < COUNT_OF(STATEMENTS); i++)
        if (strcasecmp(keyword, STATEMENTS[i].keyword) == 0)
            return !STATEMENTS[i].take || STATEMENTS[i].take(obj, line);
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

static bool fail_at_line(Error *error, uint32_t line)
{
    error_prefix(error, "line %u", line);
    return false;
}

static bool take_text(Obj *obj, char *text)
{
    for (char *next; *text; text = next) {
        next = end_line(obj, text);
        if (!take_line(obj, text))
            return fail_at_line(obj->error, obj->line);
    }
    return obj->vertices.count > 0 || obj->strange_lines == 0 ||
           FAIL(obj->error, ERROR_INVALID, "is not an OBJ file: it has text but no vertices");
}

static bool gather(const Obj *obj, const uint32_t *corners, uint32_t count, Polygon *polygon)
{
    if (!ARRAY_RESERVE(&polygon->corners, count))
        return FAIL_MEMORY(obj->error);
    polygon->corners.count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (corners[i] > obj->vertices.count)
            return FAIL(obj->error, ERROR_INVALID, "uses vertex %u, but the file has %zu",
                        corners[i], obj->vertices.count);
        polygon->corners.items[i] = obj->vertices.items[corners[i] - 1];
    }
    return true;
}

static bool draw(const Obj *obj, Polygon *polygon)
{
    const uint32_t *corners = obj->corners.items;
    SceneTriangle face = {0};
    for (size_t i = 0; i < obj->elements.count; i++) {
        const Element *element = &obj->elements.items[i];
        bool is_alike = element->node == face.node && element->material == face.material;
        if (!(is_alike ||
              scene_begin_face(obj->scene, element->node, element->material, &face, obj->error)) ||
            !gather(obj, corners, element->corner_count, polygon) ||
            !polygon_add(polygon, face, false, obj->scene, obj->error))
            return fail_at_line(obj->error, element->line);
        corners += element->corner_count;
    }
    return true;
}

bool read_obj(const char *path, Scene *scene, Error *error)
{
    char *text = text_read(path, MAX_OBJ_BYTES, error);
    Obj obj = {.scene = scene, .error = error};
    Polygon polygon = {0};
    bool ok = text && begin_node(&obj, 0, "") && take_text(&obj, text);
    free(text);
    ok = ok && scene_expect_triangles(scene, (double)obj.triangles, error) && draw(&obj, &polygon);
    polygon_free(&polygon);
    free(obj.vertices.items);
    free(obj.elements.items);
    free(obj.corners.items);
    return ok;
}
