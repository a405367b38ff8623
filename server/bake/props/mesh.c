#include "bake/props/mesh.h"

#include "bake/hash_table.h"
#include "geometry/triangle.h"

/* The mesh has room for the point. */
static uint32_t number_point(Mesh *mesh, const HashTable *table, Vec3 point)
{
    for (size_t slot = point_hash(point);; slot++) {
        uint32_t *number = &table->slots[slot & table->mask];
        if (!*number) {
            mesh->points.items[mesh->points.count++] = point;
            *number = (uint32_t)mesh->points.count;
        }
        if (vec3_equal(mesh->points.items[*number - 1], point))
            return *number - 1;
    }
}

static bool is_copy(const MeshFace *face, const MeshFace *other)
{
    int shared = 0;
    for (int i = 0; i < 9; i++)
        shared += face->corners[i / 3] == other->corners[i % 3];
    return shared == 3;
}

static void add_face(Mesh *mesh, const HashTable *table, size_t slot, MeshFace face)
{
    for (; table->slots[slot & table->mask]; slot++) {
        MeshFace *other = &mesh->faces.items[table->slots[slot & table->mask] - 1];
        if (is_copy(&face, other)) {
            other->flags |= face.flags;
            return;
        }
    }
    mesh->faces.items[mesh->faces.count++] = face;
    table->slots[slot & table->mask] = (uint32_t)mesh->faces.count;
}

bool mesh_weld(const Soup *soup, Mesh *mesh, Error *error)
{
    *mesh = (Mesh){0};
    HashTable points = hash_table(soup->corners.count), faces = hash_table(soup->flags.count);
    bool ok = points.slots && faces.slots && ARRAY_RESERVE(&mesh->points, soup->corners.count) &&
              ARRAY_RESERVE(&mesh->faces, soup->flags.count);
    for (size_t i = 0; ok && i < soup->flags.count; i++) {
        const Vec3 *c = &soup->corners.items[3 * i];
        Triangle triangle;
        if (!triangle_make(&triangle, c[0], c[1], c[2]))
            continue;
        MeshFace face = {.flags = soup->flags.items[i], .normal = triangle.normal};
        for (int k = 0; k < 3; k++)
            face.corners[k] = number_point(mesh, &points, c[k]);
        add_face(mesh, &faces, corners_hash(c), face);
    }
    free(points.slots);
    free(faces.slots);
    return ok || FAIL_MEMORY(error);
}

void mesh_free(Mesh *mesh)
{
    free(mesh->points.items);
    free(mesh->faces.items);
    *mesh = (Mesh){0};
}
