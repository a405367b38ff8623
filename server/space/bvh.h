/* A bounding volume hierarchy over a space's triangles, for rays, with eight boxes to a node and
 * up to eight triangles to a leaf. It is built as a level opens, so it is no part of its file. Its
 * space owns it. */
#ifndef FOOTING_SPACE_BVH_H
#define FOOTING_SPACE_BVH_H

#include <stddef.h>

#include "geometry/triangle.h"

#define BVH_LANES 8
/* No path from the root has more nodes. */
#define BVH_MAX_DEPTH 48
/* Set in a child that is a leaf's number, and not a node's. */
#define BVH_LEAF 0x80000000U

/* Boxes are measured from the tree's centre, and rounded outwards. A spare lane's is inside out. */
typedef struct {
    _Alignas(32) float sides[6][BVH_LANES]; /* the least x, y and z, and then the greatest */
    uint32_t children[BVH_LANES];
} BvhNode;

/* Corners are measured from there too. A spare lane's are not numbers. */
typedef struct {
    _Alignas(32) float corners[3][3][BVH_LANES]; /* by axis, and then by corner */
    uint32_t triangles[BVH_LANES];
} BvhLeaf;

typedef struct Bvh {
    Vec3 centre;
    BvhNode *nodes; /* the first is the root */
    BvhLeaf *leaves;
    void *memory; /* of both */
} Bvh;

/* `centre` is near the triangles. NULL without memory. */
Bvh *bvh_build(const Triangle *triangles, size_t count, Vec3 centre);
void bvh_free(Bvh *bvh);

#endif
