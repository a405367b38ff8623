#include "bake/props/as_drawn.h"

#include "bake/groups.h"
#include "bake/hash_table.h"
#include "base/order.h"

/* Exporters round a corner differently for each face, so corners are compared on a lattice with
 * this many steps to the metre. */
#define WELD_STEPS 1e5

static Vec3 corner_at(const TriMesh *mesh, size_t number)
{
    const TriFace *face = &mesh->faces.items[number / 3];
    Vec3 p = vec3_scale(number % 3 == 0   ? face->a
                        : number % 3 == 1 ? face->b
                                          : face->c,
                        WELD_STEPS);
    return vec3(rint(p.x), rint(p.y), rint(p.z));
}

/* An edge has the number of the corner that it starts from. */
static Vec3 end_of(const TriMesh *mesh, size_t edge)
{
    return corner_at(mesh, edge % 3 == 2 ? edge - 2 : edge + 1);
}

/* The first edge between the same two corners. */
static uint32_t first_like(const TriMesh *mesh, const HashTable *table, uint32_t edge)
{
    Vec3 from = corner_at(mesh, edge), to = end_of(mesh, edge);
    for (size_t slot = point_hash(from) + point_hash(to);; slot++) {
        uint32_t *number = &table->slots[slot & table->mask];
        if (!*number)
            *number = edge + 1;
        Vec3 a = corner_at(mesh, *number - 1), b = end_of(mesh, *number - 1);
        if ((vec3_equal(a, from) && vec3_equal(b, to)) ||
            (vec3_equal(a, to) && vec3_equal(b, from)))
            return *number - 1;
    }
}

/* A surface is closed if each of its edges has an even number of faces, which all block movement.
 * False without memory. */
static bool mark_closed(TriMesh *mesh)
{
    uint32_t faces = (uint32_t)mesh->faces.count, edges = 3 * faces, *leaders = groups_make(faces);
    HashTable table = hash_table(edges);
    bool *is_odd = calloc(edges, sizeof *is_odd), ok = leaders && table.slots && is_odd;
    for (uint32_t edge = 0; ok && edge < edges; edge++) {
        uint32_t first = first_like(mesh, &table, edge);
        is_odd[first] ^= !vec3_equal(corner_at(mesh, edge), end_of(mesh, edge));
        group_unite(leaders, first / 3, edge / 3);
    }
    TriFace *all = mesh->faces.items;
    for (uint32_t edge = 0; ok && edge < edges; edge++)
        all[group_leader(leaders, edge / 3)].closed &=
            !is_odd[edge] && (all[edge / 3].blocks & FACE_BLOCKS_MOVE);
    for (uint32_t face = 0; ok && face < faces; face++)
        all[face].closed = all[group_leader(leaders, face)].closed;
    free(leaders);
    free(table.slots);
    free(is_odd);
    return ok;
}

static Vec3 middle_of(const TriFace *face)
{
    Box box = tri_face_bounds(face);
    return vec3_add(box.min, box.max);
}

/* Corners settle ties, so that the order doesn't depend on the C library's sort. */
static int along_axis(const void *first, const void *second, void *axis)
{
    const TriFace *a = first, *b = second;
    const Vec3 keys[][2] = {{middle_of(a), middle_of(b)}, {a->a, b->a}, {a->b, b->b}, {a->c, b->c}};
    int order = ORDER(vec3_dot(keys[0][0], *(Vec3 *)axis), vec3_dot(keys[0][1], *(Vec3 *)axis));
    for (size_t i = 0; i < COUNT_OF(keys) && !order; i++) {
        Vec3 apart = vec3_sub(keys[i][0], keys[i][1]);
        order = apart.x != 0   ? ORDER(apart.x, 0)
                : apart.y != 0 ? ORDER(apart.y, 0)
                               : ORDER(apart.z, 0);
    }
    return order ? order : ORDER(a->blocks, b->blocks);
}

static void sort_run(TriFace *faces, size_t count)
{
    if (count <= LEAF_FACES)
        return;
    Box spread = box_empty();
    for (size_t i = 0; i < count; i++)
        spread = box_with(spread, middle_of(&faces[i]));
    Vec3 size = vec3_sub(spread.max, spread.min), axis = size.x >= greater(size.y, size.z)
                                                             ? vec3(1, 0, 0)
                                                         : size.y >= size.z ? vec3(0, 1, 0)
                                                                            : vec3(0, 0, 1);
    qsort_r(faces, count, sizeof *faces, along_axis, &axis);
    sort_run(faces, count / 2);
    sort_run(faces + count / 2, count - count / 2);
}

bool shape_take_mesh(Shape *shape, const Soup *faces, const Pose *owner, Error *error)
{
    TriMesh *mesh = &shape->hull->mesh;
    if (!ARRAY_RESERVE(&mesh->faces, faces->flags.count))
        return FAIL_MEMORY(error);
    bool has_area = false;
    /* A face with no area blocks nothing, but it may be what closes a surface. */
    for (size_t i = 0; i < faces->flags.count; i++) {
        Vec3 c[3];
        for (size_t k = 0; k < 3; k++)
            c[k] = vec3_sub(pose_unapply(owner, faces->corners.items[3 * i + k]), shape->centre);
        has_area |= triangle_make(&(Triangle){0}, c[0], c[1], c[2]);
        mesh->faces.items[mesh->faces.count++] =
            (TriFace){c[0], c[1], c[2], faces->flags.items[i] & FACE_SOLID, true};
    }
    if (!has_area) {
        tri_mesh_free(mesh);
        return true;
    }
    sort_run(mesh->faces.items, mesh->faces.count);
    return (mark_closed(mesh) && hull_index_mesh(shape->hull)) || FAIL_MEMORY(error);
}
