/* A list of triangles with equal corners made one, and without copies or faces of no area. It owns
 * its arrays; a zeroed one is empty. */
#ifndef FOOTING_BAKE_PROPS_MESH_H
#define FOOTING_BAKE_PROPS_MESH_H

#include "bake/props/points.h"
#include "bake/soup.h"

typedef struct {
    uint32_t corners[3]; /* in the order drawn */
    uint32_t flags;
    Vec3 normal; /* to either side */
} MeshFace;

typedef struct {
    Points points;
    ARRAY(MeshFace) faces;
} Mesh;

/* The caller frees the mesh, even after a failure. */
bool mesh_weld(const Soup *soup, Mesh *mesh, Error *error);
void mesh_free(Mesh *mesh);

#endif
