/* The depth of a pair whose cores meet, found by growing a polytope inside it, on the stack. */
#ifndef FOOTING_GEOMETRY_POLYTOPE_H
#define FOOTING_GEOMETRY_POLYTOPE_H

#include "geometry/pair.h"

/* As pair_depth, improving on `known`. */
Depth polytope_depth(const Pair *pair, Depth known, double shallow, double deep);

#endif
