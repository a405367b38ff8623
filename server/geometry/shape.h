/* The shapes that envelopes are made of. An envelope owns its array, and holds each hull,
 * which is freed with its last holder. */
#ifndef FOOTING_GEOMETRY_SHAPE_H
#define FOOTING_GEOMETRY_SHAPE_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "base/pacer.h"
#include "geometry/pose.h"
#include "geometry/tri_mesh.h"

#define MAX_SHAPES 256
#define MAX_HULL_POINTS 4096
/* The range of a half extent, in metres. */
#define MIN_SHAPE_HALF 1e-4
#define MAX_SHAPE_HALF 1e5

typedef struct {
    ARRAY(Vec3) points;
    ARRAY(uint32_t) corners; /* three points to a face, in either order */
    TriMesh mesh;            /* what it is wrapped round, if that may be solid as drawn */
    Box bounds;              /* of both */
    unsigned holders;
} Hull;

/* These values are in baked files. Round ones lie along their own Y. */
typedef enum {
    SHAPE_CYLINDER,
    SHAPE_SPHERE,
    SHAPE_BOX,
    SHAPE_CAPSULE,
    SHAPE_HULL,
    SHAPE_MESH, /* its hull's mesh: the one kind that is not convex, and only an object's */
    SHAPE_KIND_COUNT
} ShapeKind;

typedef struct {
    ShapeKind kind;
    /* Half extents. A round shape's radius is `x`, and `y` is half its whole length, caps and all.
     * For a hull or a mesh it is the scale of the points. */
    Vec3 half;
    Vec3 centre; /* from its owner's origin, in its owner's axes, as is the rotation */
    Quat rotation;
    Hull *hull;
} Shape;

typedef ARRAY(Shape) Envelope;

/* A shape where it is, for as long as its hull is held. */
typedef struct {
    ShapeKind kind;
    Vec3 half;
    const Hull *hull;
    Pose pose;
    /* Only for a mesh. */
    bool for_sight; /* the faces that block sight count, and not those that block movement */
    long *work;     /* pays for each face, or is NULL. Once it is negative, an answer is in part. */
    Pacer *pacer;
} Convex;

/* An empty hull with one holder, or NULL. Its maker fills it in. */
Hull *hull_create(void);
/* For its maker, once the mesh's faces are in. False without memory. */
bool hull_index_mesh(Hull *hull);
void hull_release(Hull *hull);

static inline bool shape_has_mesh(const Shape *shape)
{
    return shape->hull && shape->hull->mesh.faces.count > 0;
}

/* Fails, naming the shape and what is wrong, unless every size is in range. */
bool envelope_check(const Envelope *envelope, Error *error);
/* `copy` is overwritten. False without memory. */
bool envelope_copy(Envelope *copy, const Envelope *envelope);
void envelope_free(Envelope *envelope);
Box envelope_bounds(const Envelope *envelope, const Pose *owner);

/* From where a user puts a shape to its centre: a cylinder or a capsule stands there. */
Vec3 shape_rise(const Shape *shape);
Convex shape_place(const Shape *shape, const Pose *owner);
/* An upright cylinder that stands on `feet`. */
Convex convex_standing(Vec3 feet, double radius, double height);
Box convex_bounds(const Convex *convex);
/* A point well inside it, or inside the hull of a mesh. */
Vec3 convex_middle(const Convex *convex);

#endif
