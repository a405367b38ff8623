/* Invisible walls, as upright triangles that keep out of the storey above. They are added to a
 * space that is not yet indexed. Each call is false without memory. */
#ifndef FOOTING_BAKE_INTERIOR_PANELS_H
#define FOOTING_BAKE_INTERIOR_PANELS_H

#include "space/model.h"

/* A floor less than this far above a wall's foot is no storey of its own, in metres. */
#define LEAST_STOREY 0.15

/* Heights at the two ends of a wall. */
typedef struct {
    double from, to;
} Heights;

typedef struct {
    Vec3 from, to;    /* its foot, with the inside on the left */
    double clearance; /* floors less than this far above the foot don't stop it */
    double lift;      /* it starts this far above the foot */
    double sight;     /* and blocks sight up to this far above the foot */
    uint32_t flags;
    const Space *footprint; /* if given, then outside it the wall ends at the height `lid` */
    double lid;
} Wall;

bool wall_add(const Wall *wall, const Space *floors, Space *walls);
/* The part of an upright strip in which `high` is above `low`. */
bool wall_add_panel(Space *walls, Vec3 from, Vec3 to, Heights low, Heights high, uint32_t flags);

#endif
