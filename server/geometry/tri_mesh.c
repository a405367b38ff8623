#include "geometry/tri_mesh.h"

#include <stdlib.h>

#include "geometry/span.h"

/* Above the rounding of a point that is turned into the mesh's axes, in metres. */
#define MARGIN 1e-7

static Box index_run(Box *boxes, size_t node, const TriFace *faces, size_t count)
{
    Box box = box_empty();
    if (count > LEAF_FACES)
        box = box_union(index_run(boxes, 2 * node, faces, count / 2),
                        index_run(boxes, 2 * node + 1, faces + count / 2, count - count / 2));
    else
        for (size_t i = 0; i < count; i++)
            box = box_union(box, tri_face_bounds(&faces[i]));
    return boxes[node] = box;
}

bool tri_mesh_index(TriMesh *mesh)
{
    size_t leaves = 1;
    while (leaves * LEAF_FACES < mesh->faces.count)
        leaves *= 2;
    mesh->boxes = calloc(2 * leaves, sizeof *mesh->boxes);
    if (!mesh->boxes)
        return false;
    index_run(mesh->boxes, 1, mesh->faces.items, mesh->faces.count);
    mesh->is_closed = true;
    for (size_t i = 0; i < mesh->faces.count; i++)
        mesh->is_closed &= mesh->faces.items[i].closed;
    return true;
}

void tri_mesh_free(TriMesh *mesh)
{
    free(mesh->faces.items);
    free(mesh->boxes);
    *mesh = (TriMesh){0};
}

typedef struct {
    const Box *boxes;
    Box box, way; /* at its start, and round all of its move */
    Vec3 delta;
    TriFaceVisitor *visit;
    void *context;
} Scan;

static bool is_near(const Scan *scan, Box other)
{
    Box meeting = {vec3_sub(other.min, scan->box.max), vec3_sub(other.max, scan->box.min)};
    return box_overlaps(&other, &scan->way) &&
           (vec3_equal(scan->delta, vec3(0, 0, 0)) ||
            span_clip_box(&(Span){0, 1}, vec3(0, 0, 0), scan->delta, meeting));
}

static bool scan_run(const Scan *scan, size_t node, const TriFace *faces, size_t count)
{
    if (!is_near(scan, scan->boxes[node]))
        return true;
    if (count > LEAF_FACES)
        return scan_run(scan, 2 * node, faces, count / 2) &&
               scan_run(scan, 2 * node + 1, faces + count / 2, count - count / 2);
    for (size_t i = 0; i < count; i++)
        if (is_near(scan, tri_face_bounds(&faces[i])) && !scan->visit(scan->context, &faces[i]))
            return false;
    return true;
}

bool tri_mesh_scan(const TriMesh *mesh, Box box, Vec3 delta, TriFaceVisitor *visit, void *context)
{
    box = box_grown(box, MARGIN);
    Box way = box_union(box, (Box){vec3_add(box.min, delta), vec3_add(box.max, delta)});
    return scan_run(&(Scan){mesh->boxes, box, way, delta, visit, context}, 1, mesh->faces.items,
                    mesh->faces.count);
}

typedef struct {
    Vec3 point;
    bool is_odd;
} Parity;

static bool count_if_above(void *context, const TriFace *face)
{
    Parity *parity = context;
    Triangle corners = {.a = face->a, .b = face->b, .c = face->c};
    Vec3 at = triangle_shares(&corners, vec2_of(parity->point));
    bool covers = (at.x > 0 && at.y > 0 && at.z > 0) || (at.x < 0 && at.y < 0 && at.z < 0);
    if (covers && face->closed)
        parity->is_odd ^=
            vec3_dot(at, vec3(face->a.y, face->b.y, face->c.y)) / (at.x + at.y + at.z) >
            parity->point.y;
    return true;
}

bool tri_mesh_holds(const TriMesh *mesh, Vec3 point)
{
    /* The nudge keeps the upright line off the edges of what is drawn on a grid. */
    Parity parity = {vec3_add(point, vec3(M_SQRT2 * 1e-7, 0, M_E * 1e-7)), false};
    Box line = {parity.point, vec2_at(vec2_of(parity.point), INFINITY)};
    if (box_overlaps(&(Box){point, point}, &mesh->boxes[1]))
        tri_mesh_scan(mesh, line, vec3(0, 0, 0), count_if_above, &parity);
    return parity.is_odd;
}
