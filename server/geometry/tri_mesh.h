/* A model's triangles as they are drawn, in a tree of boxes. Every object that is made from the
 * model shares them. A zeroed mesh is empty, and its hull owns it. */
#ifndef FOOTING_GEOMETRY_TRI_MESH_H
#define FOOTING_GEOMETRY_TRI_MESH_H

#include "base/array.h"
#include "geometry/triangle.h"

/* A node with no more than this is not halved. */
#define LEAF_FACES 4

typedef struct {
    Vec3 a, b, c;   /* anticlockwise from the front */
    uint8_t blocks; /* FACE_BLOCKS_MOVE, FACE_BLOCKS_SIGHT or both */
    bool closed;    /* it is part of a surface with no border, which has an inside */
} TriFace;

typedef struct {
    ARRAY(TriFace) faces;
    Box *boxes; /* node n has the two halves of its faces at 2n and 2n+1, and the root is 1 */
    bool is_closed;
} TriMesh;

static inline Box tri_face_bounds(const TriFace *face)
{
    return box_with(box_between(face->a, face->b), face->c);
}

/* Builds the tree over the faces as they lie, so those that are near each other should lie side by
 * side. False without memory. */
bool tri_mesh_index(TriMesh *mesh);
void tri_mesh_free(TriMesh *mesh);

/* False ends the scan. */
typedef bool TriFaceVisitor(void *context, const TriFace *face);

/* Visits the faces that the box may touch as it moves by `delta`. False if the visitor ended it. */
bool tri_mesh_scan(const TriMesh *mesh, Box box, Vec3 delta, TriFaceVisitor *visit, void *context);
/* Whether its closed surfaces have the point inside. */
bool tri_mesh_holds(const TriMesh *mesh, Vec3 point);

#endif
