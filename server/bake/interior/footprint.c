/* What a building takes from the landscape: its exterior and its ground floor, seen from above,
 * with their holes filled. */
#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdlib.h>

#include "bake/draft.h"
#include "bake/interior/layout.h"

/* Slits up to twice this wide are closed, in metres. */
#define CLOSING 0.03
#define MITRE_LIMIT 20.0
/* Corners that stand out less than this are dropped, and the rest are rounded, in metres. */
#define STRAIGHT 1e-4
#define ROUNDING 1e-9

typedef GEOSContextHandle_t Geos;
typedef ARRAY(GEOSGeometry *) Shapes;

/* The height of the door nearest to 0, or without doors of the floor nearest to it. */
static double ground_height(const Layout *layout)
{
    double door = INFINITY, floor = INFINITY;
    for (size_t i = 0; i < layout->stretches.count; i++) {
        const Stretch *stretch = &layout->stretches.items[i];
        double height = stretch_middle(stretch).y;
        if (stretch->mark == MARK_DOOR && fabs(height) < fabs(door))
            door = height;
        if (fabs(height) < fabs(floor))
            floor = height;
    }
    return isfinite(door) ? door : floor;
}

/* A walkway that touches the ground floor counts whole, so that its well is cut out. */
static bool is_on_ground(Layout *layout, size_t face)
{
    const Triangle *triangle = &layout->mesh.triangles.items[face];
    Box box = triangle->flags & FACE_WALKWAY
                  ? layout->model->space.plan.surfaces.items[triangle->surface - 1].bounds
                  : triangle_bounds(triangle);
    layout->faces.items[face].is_cellar = box.max.y < layout->ground - HALF_STOREY;
    return !layout->faces.items[face].is_cellar && box.min.y < layout->ground + HALF_STOREY;
}

static bool add_shape(Geos geos, Shapes *shapes, GEOSGeometry *shape)
{
    if (shape && ARRAY_PUSH(shapes, shape))
        return true;
    GEOSGeom_destroy_r(geos, shape);
    return false;
}

/* An upright face is a line from above. */
static bool add_shadow(Geos geos, Shapes *shapes, Vec3 a, Vec3 b, Vec3 c)
{
    double area = vec2_cross(vec2_of(vec3_sub(b, a)), vec2_of(vec3_sub(c, a)));
    const double ring[] = {a.x, a.z, b.x, b.z, c.x, c.z, a.x, a.z};
    if (vec2_equal(vec2_of(a), vec2_of(b)) && vec2_equal(vec2_of(a), vec2_of(c)))
        return true;
    GEOSCoordSequence *points = GEOSCoordSeq_copyFromBuffer_r(geos, ring, 4, 0, 0);
    if (!points)
        return false;
    if (fabs(area) < ROUNDING)
        return add_shape(geos, shapes, GEOSGeom_createLineString_r(geos, points));
    GEOSGeometry *shell = GEOSGeom_createLinearRing_r(geos, points);
    return shell && add_shape(geos, shapes, GEOSGeom_createPolygon_r(geos, shell, NULL, 0));
}

/* These take over the geometry that they are given, and pass on a NULL. */
static GEOSGeometry *replace(Geos geos, GEOSGeometry *old, GEOSGeometry *new)
{
    GEOSGeom_destroy_r(geos, old);
    return new;
}

static GEOSGeometry *unite(Geos geos, Shapes *shapes, bool ok)
{
    GEOSGeometry *all = GEOSGeom_createCollection_r(geos, GEOS_GEOMETRYCOLLECTION, shapes->items,
                                                    (unsigned)shapes->count);
    free(shapes->items);
    return replace(geos, all, all && ok ? GEOSUnaryUnion_r(geos, all) : NULL);
}

static GEOSGeometry *grow(Geos geos, GEOSGeometry *shape, double by)
{
    return replace(geos, shape,
                   shape ? GEOSBufferWithStyle_r(geos, shape, by, 1, GEOSBUF_CAP_SQUARE,
                                                 GEOSBUF_JOIN_MITRE, MITRE_LIMIT)
                         : NULL);
}

static GEOSGeometry *fill_holes(Geos geos, GEOSGeometry *shape)
{
    Shapes shells = {0};
    bool ok = shape != NULL;
    for (int i = 0; ok && i < GEOSGetNumGeometries_r(geos, shape); i++) {
        const GEOSGeometry *ring = GEOSGetExteriorRing_r(geos, GEOSGetGeometryN_r(geos, shape, i));
        GEOSGeometry *copy = ring ? GEOSGeom_clone_r(geos, ring) : NULL;
        ok = copy && add_shape(geos, &shells, GEOSGeom_createPolygon_r(geos, copy, NULL, 0));
    }
    return replace(geos, shape, unite(geos, &shells, ok));
}

static GEOSGeometry *shadow_of(Geos geos, Layout *layout)
{
    Shapes shapes = {0};
    bool ok = true;
    const Vec3 *c = layout->exterior.items;
    for (size_t i = 0; ok && i < layout->exterior.count; i += 3)
        ok = add_shadow(geos, &shapes, c[i], c[i + 1], c[i + 2]);
    for (size_t i = 0; ok && i < layout->faces.count; i++) {
        const Triangle *t = &layout->mesh.triangles.items[i];
        if (is_on_ground(layout, i) && t->normal.y >= UPRIGHT)
            ok = add_shadow(geos, &shapes, t->a, t->b, t->c);
    }
    GEOSGeometry *shape =
        grow(geos, fill_holes(geos, grow(geos, unite(geos, &shapes, ok), CLOSING)), -CLOSING);
    return replace(geos, shape,
                   shape ? GEOSTopologyPreserveSimplify_r(geos, shape, STRAIGHT) : NULL);
}

static const GEOSCoordSequence *ring_of(Geos geos, const GEOSGeometry *shape, int part)
{
    return GEOSGeom_getCoordSeq_r(
        geos, GEOSGetExteriorRing_r(geos, GEOSGetGeometryN_r(geos, shape, part)));
}

static Vec3 point_of(Geos geos, const GEOSCoordSequence *ring, unsigned number)
{
    double x = 0, z = 0;
    GEOSCoordSeq_getXY_r(geos, ring, number, &x, &z);
    return vec3(round(x / ROUNDING) / (1 / ROUNDING), 0, round(z / ROUNDING) / (1 / ROUNDING));
}

static bool add_outline(Geos geos, const GEOSCoordSequence *ring, Model *model)
{
    unsigned count = 0;
    char backwards = 0; /* anticlockwise in x and z is clockwise from above */
    bool ok = GEOSCoordSeq_getSize_r(geos, ring, &count) &&
              (count == 0 || GEOSCoordSeq_isCCW_r(geos, ring, &backwards));
    for (unsigned i = 1; ok && i < count; i++)
        ok = ARRAY_PUSH(&model->outline,
                        (Segment){point_of(geos, ring, backwards ? count - i : i - 1),
                                  point_of(geos, ring, backwards ? count - i - 1 : i), SEGMENT_WALL,
                                  0});
    return ok;
}

static bool add_cover(Geos geos, const GEOSCoordSequence *ring, Model *model)
{
    return draft_add_face(&model->footprint, point_of(geos, ring, 0), point_of(geos, ring, 1),
                          point_of(geos, ring, 2), FACE_FLOOR | FACE_SOLID);
}

bool footprint_find(Layout *layout)
{
    Model *model = layout->model;
    Geos geos = GEOS_init_r();
    layout->ground = ground_height(layout);
    GEOSGeometry *shape = shadow_of(geos, layout);
    GEOSGeometry *cover = shape ? GEOSConstrainedDelaunayTriangulation_r(geos, shape) : NULL;
    bool ok = cover != NULL;
    for (int i = 0; ok && i < GEOSGetNumGeometries_r(geos, shape); i++)
        ok = add_outline(geos, ring_of(geos, shape, i), model);
    for (int i = 0; ok && i < GEOSGetNumGeometries_r(geos, cover); i++)
        ok = add_cover(geos, ring_of(geos, cover, i), model);
    GEOSGeom_destroy_r(geos, shape);
    GEOSGeom_destroy_r(geos, cover);
    GEOS_finish_r(geos);
    if (!ok || model->footprint.triangles.count == 0)
        return FAIL(layout->error, ERROR_INVALID,
                    "no footprint can be made from its exterior and its ground floor");
    return space_index(&model->footprint, layout->error);
}
