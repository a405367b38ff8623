#include "nav/solids.h"

#include <limits.h>

#include "geometry/facets.h"

/* Strips lie within this of the round side that they stand for, in metres, up to their number. */
#define STRIP_ERROR 0.02
#define MAX_STRIPS 256
/* Of a round end. */
#define BANDS 4

typedef struct {
    double upright;
    SpaceVisitor *visit;
    void *context;
} Showing;

/* A circle about a round thing's axis. */
typedef struct {
    double radius, y;
} Ring;

static bool show_face(const Showing *showing, Vec3 a, Vec3 b, Vec3 c)
{
    Triangle triangle;
    if (!triangle_make(&triangle, a, b, c))
        return true;
    triangle.flags = FACE_SOLID | (triangle.normal.y >= showing->upright ? FACE_FLOOR : 0);
    return showing->visit(showing->context, &triangle);
}

static Vec3 on_ring(const Round *round, Ring ring, double degrees)
{
    Vec2 spoke = vec2(cos_degrees(degrees), sin_degrees(degrees));
    return vec2_at(vec2_add(round->place, vec2_scale(spoke, ring.radius)), ring.y);
}

static bool show_band(const Showing *showing, const Round *round, Ring lower, Ring upper)
{
    int strips = (int)clamp(M_PI * sqrt(round->radius / (2 * STRIP_ERROR)) + 1, 8, MAX_STRIPS);
    for (int i = 0; i < strips; i++) {
        double from = 360.0 * i / strips, to = 360.0 * (i + 1) / strips;
        Vec3 a = on_ring(round, lower, from), c = on_ring(round, upper, to);
        if (!show_face(showing, a, on_ring(round, lower, to), c) ||
            !show_face(showing, a, c, on_ring(round, upper, from)))
            return false;
    }
    return true;
}

static bool show_end(const Showing *showing, const Round *round, double y, double outward)
{
    int bands = round->rounded ? BANDS : 1;
    Ring last = {round->radius, y};
    for (int i = 1; i <= bands; i++) {
        double degrees = 90.0 * i / bands, rise = round->rounded ? outward * round->radius : 0;
        Ring next = {round->radius * cos_degrees(degrees), y + rise * sin_degrees(degrees)};
        if (!show_band(showing, round, last, next))
            return false;
        last = next;
    }
    return true;
}

static bool show_solid(void *context, Solid solid)
{
    const Showing *showing = context;
    const Round *round = solid.round;
    if (!round)
        return showing->visit(showing->context, solid.triangle);
    return show_band(showing, round, (Ring){round->radius, round->low},
                     (Ring){round->radius, round->high}) &&
           show_end(showing, round, round->high, 1) && show_end(showing, round, round->low, -1);
}

void solids_show_triangles(const Envelope *envelope, const Pose *pose, const Box *box,
                           double upright, SpaceVisitor *visit, void *context)
{
    Showing showing = {upright, visit, context};
    FacetScan scan = {box, upright, show_solid, &showing, .work = &(long){LONG_MAX}};
    for (size_t i = 0; i < envelope->count; i++) {
        Convex convex = shape_place(&envelope->items[i], pose);
        if (!facets_of_convex(&scan, &convex))
            return;
    }
}
