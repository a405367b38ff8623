/* The questions of convex.h, where a shape is a mesh. It is met face by face, from both sides, and
 * what its closed surfaces hold is solid too. Nothing here allocates. */
#ifndef FOOTING_GEOMETRY_CONCAVE_H
#define FOOTING_GEOMETRY_CONCAVE_H

#include "geometry/convex.h"

/* A face where its mesh is. */
typedef struct {
    Triangle triangle; /* its flags say what it blocks */
    Vec3 front;        /* its normal as it was drawn */
    bool closed;
} PlacedFace;

/* False ends the scan. */
typedef bool PlacedFaceVisitor(void *context, const PlacedFace *face);

/* Visits the faces that block any of `blocks`, and that the box may touch as it moves by `delta`.
 * False if the visitor ended the scan or the mesh's work ran out. */
bool concave_scan(const Convex *mesh, Box box, Vec3 delta, uint32_t blocks,
                  PlacedFaceVisitor *visit, void *context);

/* In these two, either shape is a mesh, or both are. */
bool concave_passes(const Convex *mover, Vec3 delta, const Convex *other);
bool concave_sweep(const Convex *mover, Vec3 delta, const Convex *obstacle, Impact *impact);

bool concave_overlaps_triangle(const Convex *mesh, const Triangle *triangle);
bool concave_sweep_triangle(const Convex *mesh, Vec3 delta, const Triangle *obstacle,
                            Impact *impact);
bool concave_ray(const Convex *mesh, Vec3 from, Vec3 delta, double radius, Impact *impact);

#endif
