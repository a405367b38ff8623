/* Exact questions about two convex things: shapes, triangles and lines. One method serves every
 * pair, since it needs only each one's furthest point in a direction. A mesh is handed on to
 * concave.h. Nothing here allocates. */
#ifndef FOOTING_GEOMETRY_CONVEX_H
#define FOOTING_GEOMETRY_CONVEX_H

#include "geometry/shape.h"
#include "geometry/triangle.h"

/* Things that share less depth than this, in metres, only touch. */
#define TOUCH_DEPTH 0.002

typedef struct {
    double fraction; /* of the move that can be made */
    Vec3 normal;     /* of length 1, from the obstacle to the mover */
    Vec3 point;
} Impact;

/* What a shape adds to the cost of one of these questions, in the units of space_scan. */
static inline long convex_work(const Convex *convex)
{
    return 16 + (convex->kind == SHAPE_HULL ? (long)convex->hull->points.count / 4 : 0);
}

/* A quick proof of a deep overlap: whether the middle of one lies well within the other. It is
 * never so where either is a hull. */
bool convex_holds_middle(const Convex *outer, const Convex *inner);
/* Whether they share more than TOUCH_DEPTH. */
bool convex_overlaps(const Convex *a, const Convex *b);
bool convex_overlaps_triangle(const Convex *convex, const Triangle *triangle);
/* Whether they do anywhere along a move of the first, its ends included. */
bool convex_passes(const Convex *mover, Vec3 delta, const Convex *other);

/* Where a move must stop, just short of the obstacle. A start that touches or overlaps may move
 * along or away, never deeper. What only touches the side of the path, as a seam in a floor does,
 * doesn't stop it. `impact` is written only on a hit. */
bool convex_sweep(const Convex *mover, Vec3 delta, const Convex *obstacle, Impact *impact);
bool convex_sweep_triangle(const Convex *mover, Vec3 delta, const Triangle *obstacle,
                           Impact *impact);

/* Where a line enters it, or a sphere that goes along the line first touches it. False, too, if the
 * line starts inside. A sphere that overlaps it at the start hits it there only by going deeper. */
bool convex_ray(const Convex *convex, Vec3 from, Vec3 delta, double radius, Impact *impact);
/* A triangle has no inside, so whatever touches it at the start hits it there. */
bool triangle_sphere_cast(const Triangle *triangle, Vec3 from, Vec3 delta, double radius,
                          Impact *impact);

static inline bool envelope_overlaps(const Envelope *envelope, const Pose *pose,
                                     const Convex *convex)
{
    for (size_t i = 0; i < envelope->count; i++) {
        Convex own = shape_place(&envelope->items[i], pose);
        if (convex_overlaps(&own, convex))
            return true;
    }
    return false;
}

#endif
