#include "world/collide/one_way.h"

/* Feet that come up to within this of its top are above it, in metres. */
#define CLEARED 0.002

/* The highest of a shape under a body's centre, and under any of it. */
typedef struct {
    Vec2 place;
    double radius, centre, top;
} Tops;

static bool note_top(void *context, Solid solid)
{
    Tops *tops = context;
    tops->centre = greater(tops->centre, solid_heights_in_disc(solid, tops->place, SKIN).high);
    tops->top = greater(tops->top, solid_heights_in_disc(solid, tops->place, tops->radius).high);
    return true;
}

/* The feet may be `depth` under its top, or `beside` if the centre is not over it. */
static bool is_above(Trace *trace, const Convex *convex, Vec3 feet, double depth, double beside)
{
    const Profile *profile = trace->profile;
    Box bounds = convex_bounds(convex), column = box_grown((Box){feet, feet}, 2 * profile->rim);
    if (feet.y + depth >= bounds.max.y || feet.y + beside < bounds.min.y)
        return feet.y + depth >= bounds.max.y;
    column.min.y = bounds.min.y;
    column.max.y = bounds.max.y;
    Tops tops = {vec2_of(feet), 2 * profile->rim, -INFINITY, -INFINITY};
    facets_of_convex(&(FacetScan){&column, profile->upright, note_top, &tops, .work = &trace->work},
                     convex);
    return tops.centre > -INFINITY ? feet.y + depth >= tops.centre
                                   : tops.top > -INFINITY && feet.y + beside >= tops.top;
}

bool one_way_is_met(Trace *trace, const Convex *convex)
{
    double depth = trace->stands ? trace->profile->sunk + SKIN : CLEARED;
    /* A capsule's round foot hangs on an edge. */
    double beside = trace->seeks_support ? greater(depth, trace->profile->settings.radius) : depth;
    return is_above(trace, convex, trace->feet, depth, depth) ||
           (trace->sole && is_above(trace, convex, *trace->sole, depth, beside));
}
