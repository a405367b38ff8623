/* Shows a shape as the solids that a body meets. Spheres, and upright cylinders and capsules, are
 * exact; a tilted round side is cut into strips. Nothing here allocates. */
#ifndef FOOTING_GEOMETRY_FACETS_H
#define FOOTING_GEOMETRY_FACETS_H

#include "geometry/shape.h"
#include "geometry/solid.h"

/* False ends the scan. */
typedef bool SolidVisitor(void *context, Solid solid);

typedef struct {
    const Box *box;
    double upright; /* the least upward part of a floor's normal */
    SolidVisitor *visit;
    void *context;
    long *work;
    bool with_sight; /* a mesh's faces that block only sight are shown too */
} FacetScan;

/* Shows what may touch the box. False if the visitor ended the scan or the work ran out. */
bool facets_of_convex(const FacetScan *scan, const Convex *convex);

#endif
