/* How far points lie outside a polytope. The caller owns the results. */
#ifndef FOOTING_BAKE_PROPS_GAPS_H
#define FOOTING_BAKE_PROPS_GAPS_H

#include "bake/props/polytope.h"

typedef struct {
    double distance; /* 0 inside */
    size_t facet;    /* the nearest */
} Gap;

/* One for each point, or NULL without memory. A gap within `enough` may be overstated up to that.
 */
Gap *gaps_measure(const Polytope *hull, const Points *points, double enough);

#endif
