/* Two convex things as one: the set of all moves of the first that make it meet the second. It is
 * a core, grown by the radii of spheres and capsules. A pair borrows what it points to. */
#ifndef FOOTING_GEOMETRY_PAIR_H
#define FOOTING_GEOMETRY_PAIR_H

#include "geometry/shape.h"
#include "geometry/simplex.h"
#include "geometry/triangle.h"

/* Nearer than this is in contact, in metres. Above rounding at the edge of the largest world. */
#define CONTACT_GAP 1e-8
/* Flat shapes take under ten rounds of a search, and round ones a few dozen. */
#define MAX_SEARCH_ROUNDS 96

typedef struct {
    const Convex *mover;
    const Convex *obstacle; /* or NULL, with a triangle */
    const Triangle *triangle;
    Vec3 smear; /* the mover counts as being all along this move */
} Pair;

/* By how much the mover must go along `normal` to be clear. It is negative across a gap. */
typedef struct {
    double depth;
    Vec3 normal;
} Depth;

/* What a sphere or a capsule adds to its core. */
static inline double convex_rounding(const Convex *convex)
{
    bool round = convex && (convex->kind == SHAPE_SPHERE || convex->kind == SHAPE_CAPSULE);
    return round ? convex->half.x : 0;
}

static inline double pair_rounding(const Pair *pair)
{
    return convex_rounding(pair->mover) + convex_rounding(pair->obstacle);
}

/* The core's furthest point. Its `source` is the obstacle's part, from the mover's origin. */
Corner pair_support(const Pair *pair, Vec3 direction);
/* `normal` has length 1. */
double pair_depth_along(const Pair *pair, Vec3 normal);
/* Roughly from the obstacle to the mover, and of length 1. */
Vec3 pair_first_guess(const Pair *pair);
/* The least depth, never too low. The search ends early once it is known to be at most `shallow`,
 * or above `deep`. */
Depth pair_depth(const Pair *pair, double shallow, double deep);

#endif
