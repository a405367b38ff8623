/* OpenGEX's meshes, turned into plain triangles and lines. */
#include <stdlib.h>
#include <string.h>

#include "scene/opengex/opengex.h"

typedef struct {
    const char *name;
    uint32_t corners;
    bool is_strip;
} Primitive;

static const Primitive PRIMITIVES[] = {
    {"triangles", 3, false}, {"triangle_strip", 3, true}, {"quads", 4, false},
    {"lines", 2, false},     {"line_strip", 2, true},     {"points", 1, false},
};

typedef struct {
    const Ddl *ddl;
    OgexGeometry *geometry;
    const Primitive *primitive;
    const DdlItem *positions;
    uint32_t vertex_count;
    uint32_t *point_of; /* for each vertex, 1 + its place in the geometry's points, or 0 */
} Mesh;

static bool use_vertex(Mesh *mesh, uint32_t vertex, uint32_t *point)
{
    if (!mesh->point_of[vertex]) {
        size_t width = mesh->positions->width;
        const DdlValue *v = ddl_numbers(mesh->ddl, mesh->positions) + vertex * width;
        Vec3 position = vec3(v[0].number, v[1].number, width > 2 ? v[2].number : 0);
        if (!vec3_within(position, 1e308))
            return DDL_FAIL(mesh->ddl, mesh->positions, "vertex %u is not finite", vertex);
        if (!ARRAY_PUSH(&mesh->geometry->points, position))
            return FAIL_MEMORY(mesh->ddl->error);
        mesh->point_of[vertex] = (uint32_t)mesh->geometry->points.count;
    }
    *point = mesh->point_of[vertex] - 1;
    return true;
}

static bool add_triangle(OgexGeometry *geometry, uint32_t a, uint32_t b, uint32_t c, bool reversed)
{
    return ARRAY_PUSH(&geometry->corners, a) && ARRAY_PUSH(&geometry->corners, reversed ? c : b) &&
           ARRAY_PUSH(&geometry->corners, reversed ? b : c);
}

/* A concave quad is cut along the diagonal that lies inside it. */
static bool add_quad(OgexGeometry *geometry, const uint32_t q[4], bool reversed)
{
    const Vec3 *points = geometry->points.items;
    Vec3 diagonal = vec3_sub(points[q[2]], points[q[0]]);
    int from = vec3_dot(vec3_cross(vec3_sub(points[q[1]], points[q[0]]), diagonal),
                        vec3_cross(diagonal, vec3_sub(points[q[3]], points[q[0]]))) < 0;
    return add_triangle(geometry, q[from], q[from + 1], q[from + 2], reversed) &&
           add_triangle(geometry, q[from], q[from + 2], q[(from + 3) % 4], reversed);
}

/* False without memory. A point is in the geometry already. */
static bool add_primitive(OgexGeometry *geometry, const uint32_t points[4], uint32_t count,
                          bool reversed)
{
    if (count == 4)
        return add_quad(geometry, points, reversed);
    if (count == 3)
        return add_triangle(geometry, points[0], points[1], points[2], reversed);
    return count == 1 ||
           (ARRAY_PUSH(&geometry->ends, points[0]) && ARRAY_PUSH(&geometry->ends, points[1]));
}

/* Without `data`, the vertices are taken in order. */
static bool add_primitives(Mesh *mesh, const DdlItem *data, double restart, bool clockwise)
{
    const DdlValue *indices = ddl_numbers(mesh->ddl, data);
    uint32_t corners = mesh->primitive->corners, count = data ? data->count : mesh->vertex_count;
    uint32_t points[4] = {0}, held = 0;
    bool reversed = clockwise, is_strip = mesh->primitive->is_strip;
    for (uint32_t i = 0; i < count; i++) {
        double index = indices ? indices[i].number : i;
        if (is_strip && index == restart) {
            held = 0;
            reversed = clockwise;
            continue;
        }
        if (data && !(index >= 0 && index < mesh->vertex_count))
            return DDL_FAIL(mesh->ddl, data, "uses vertex %.0f, but the mesh has %u", index,
                            mesh->vertex_count);
        if (!use_vertex(mesh, (uint32_t)index, &points[held++]))
            return false;
        if (held < corners)
            continue;
        if (!add_primitive(mesh->geometry, points, corners, reversed))
            return FAIL_MEMORY(mesh->ddl->error);
        held = is_strip ? corners - 1 : 0;
        memmove(points, points + 1, held * sizeof *points);
        reversed ^= is_strip;
    }
    return true;
}

static bool check_indices(const Mesh *mesh, const DdlItem *array, const DdlItem *data)
{
    uint32_t corners = mesh->primitive->corners;
    if (!data || (data->kind != DDL_UNSIGNED && data->kind != DDL_SIGNED))
        return DDL_FAIL(mesh->ddl, array, "expected integers in this IndexArray");
    if (!mesh->primitive->is_strip &&
        (data->count % corners || (data->width > 1 && data->width != corners)))
        return DDL_FAIL(mesh->ddl, data, "%s need %u indices each", mesh->primitive->name, corners);
    return true;
}

/* `array` is an IndexArray, or NULL for a mesh that has none. */
static bool add_part(Mesh *mesh, const DdlItem *array)
{
    const Ddl *ddl = mesh->ddl;
    const DdlItem *data = ddl_data(array);
    if (array && !check_indices(mesh, array, data))
        return false;
    OgexPart part = {.is_lines = mesh->primitive->corners == 2,
                     .material = array ? ddl_number_property(ddl, array, "material", 0) : 0};
    const size_t *total =
        part.is_lines ? &mesh->geometry->ends.count : &mesh->geometry->corners.count;
    part.first = (uint32_t)*total;
    if (!add_primitives(mesh, data, array ? ddl_number_property(ddl, array, "restart", NAN) : NAN,
                        array && strcmp(ddl_text_property(ddl, array, "front", "ccw"), "cw") == 0))
        return false;
    part.count = (uint32_t)*total - part.first;
    return part.count == 0 || ARRAY_PUSH(&mesh->geometry->parts, part) || FAIL_MEMORY(ddl->error);
}

static bool is_position_array(const Ddl *ddl, const DdlItem *item)
{
    const char *attribute = ddl_text_property(ddl, item, "attrib", "");
    return ddl_is(ddl, item, "VertexArray") &&
           (strcmp(attribute, "position") == 0 || strcmp(attribute, "position[0]") == 0) &&
           ddl_number_property(ddl, item, "morph", 0) == 0 &&
           ddl_number_property(ddl, item, "index", 0) == 0;
}

static bool find_positions(Mesh *mesh, const DdlItem *item)
{
    DDL_EACH (child, item) {
        if (!is_position_array(mesh->ddl, child))
            continue;
        const DdlItem *data = ddl_data(child);
        if (!data || data->kind != DDL_REAL || data->width < 2 || data->width > 4)
            return DDL_FAIL(mesh->ddl, child, "positions must be sub-arrays of 2 to 4 floats");
        mesh->positions = data;
        mesh->vertex_count = data->count / data->width;
        return true;
    }
    return DDL_FAIL(mesh->ddl, item, "this Mesh has no VertexArray of positions");
}

static bool add_mesh(const Ddl *ddl, const DdlItem *item, OgexGeometry *geometry)
{
    Mesh mesh = {.ddl = ddl, .geometry = geometry};
    const char *primitive = ddl_text_property(ddl, item, "primitive", "triangles");
    for (size_t i = 0; i < COUNT_OF(PRIMITIVES); i++)
        if (strcmp(primitive, PRIMITIVES[i].name) == 0)
            mesh.primitive = &PRIMITIVES[i];
    if (!mesh.primitive)
        return DDL_FAIL(ddl, item, "unknown primitive \"%.100s\"", primitive);
    if (!find_positions(&mesh, item))
        return false;
    mesh.point_of = calloc((size_t)mesh.vertex_count + 1, sizeof *mesh.point_of);
    if (!mesh.point_of)
        return FAIL_MEMORY(ddl->error);
    bool ok = ddl_child(ddl, item, "IndexArray") || add_part(&mesh, NULL);
    DDL_EACH (child, item)
        ok = ok && (!ddl_is(ddl, child, "IndexArray") || add_part(&mesh, child));
    free(mesh.point_of);
    return ok;
}

/* Takes the finest level of detail, which is 0 if the object has that. */
static bool read_geometry(const Ddl *ddl, const DdlItem *object, OgexGeometry *geometry)
{
    const DdlItem *finest = NULL;
    DDL_EACH (child, object)
        if (ddl_is(ddl, child, "Mesh") &&
            (!finest || ddl_number_property(ddl, child, "lod", 0) <
                            ddl_number_property(ddl, finest, "lod", 0)))
            finest = child;
    return !finest || add_mesh(ddl, finest, geometry);
}

bool ogex_follow_geometry(Ogex *ogex, const DdlItem *holder, const OgexGeometry **geometry)
{
    const Ddl *ddl = &ogex->ddl;
    const DdlItem *object;
    *geometry = NULL;
    if (!ddl_follow(ddl, holder, &object))
        return false;
    if (!object)
        return true;
    if (!ddl_is(ddl, object, "GeometryObject"))
        return DDL_FAIL(ddl, holder, "this must refer to a GeometryObject");
    OgexMemo *memo = &ogex->memos[object - ddl->items.items];
    bool is_new = !memo->geometry;
    if (is_new && !(memo->geometry = calloc(1, sizeof *memo->geometry)))
        return FAIL_MEMORY(ddl->error);
    *geometry = memo->geometry;
    return !is_new || read_geometry(ddl, object, memo->geometry);
}

void ogex_free_geometries(Ogex *ogex)
{
    for (size_t i = 0; ogex->memos && i < ogex->ddl.items.count; i++) {
        OgexGeometry *geometry = ogex->memos[i].geometry;
        if (!geometry || !ddl_is(&ogex->ddl, &ogex->ddl.items.items[i], "GeometryObject"))
            continue;
        free(geometry->points.items);
        free(geometry->corners.items);
        free(geometry->ends.items);
        free(geometry->parts.items);
        free(geometry);
    }
}
