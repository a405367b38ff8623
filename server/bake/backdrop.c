#include "bake/backdrop.h"

#include <limits.h>

#include "space/raycast.h"

/* All of these are in metres. */
#define HEAD_ROOM 1.8
#define LEAST_RISE 0.5 /* of what stands on a surface */
#define MOST_SUNK 1.0  /* how far it may be sunk in it */
#define FLAT 0.1
#define CLEARANCE 0.01

/* The part of the level that a lid covers. Of a dome, only the gentle cap is a surface. */
#define FLAT_COVER 0.75
#define DOME_COVER 0.4
/* Cover is measured at so many places each way. */
#define PROBES 12
/* Sky boxes may be nested, and each has a top, a bottom and their two sides. */
#define MAX_LAYERS 8

/* The level proper lies between these heights. */
typedef struct {
    const Space *space;
    double ground, ceiling;
    bool is_inside_out; /* its floors are drawn facing down */
} Slab;

/* Some of its floors, taken together. */
typedef struct {
    Box bounds;
    double area;
    const Surface *largest;
} Floors;

static Box overlap(Box a, Box b)
{
    return (Box){vec3_max(a.min, b.min), vec3_min(a.max, b.max)};
}

/* The part of a box round its middle, at any height. */
static Box middle_of(Box box, double part)
{
    Vec3 a = vec3_lerp(box.min, box.max, (1 - part) / 2),
         b = vec3_lerp(box.max, box.min, (1 - part) / 2);
    return (Box){{a.x, -INFINITY, a.z}, {b.x, INFINITY, b.z}};
}

static bool is_within(Box inner, Box outer)
{
    return vec3_equal(vec3_max(inner.min, outer.min), inner.min) &&
           vec3_equal(vec3_min(inner.max, outer.max), inner.max);
}

static bool is_flat(const Surface *surface)
{
    return surface->bounds.max.y - surface->bounds.min.y < FLAT;
}

static bool is_floor(const Slab *slab, const Surface *surface)
{
    return surface->underside == slab->is_inside_out && surface->bounds.min.y > slab->ground &&
           surface->bounds.min.y <= slab->ceiling - HEAD_ROOM;
}

/* Those but `other` whose highest point is between two heights. */
static Floors floors_between(const Slab *slab, double low, double high, const Surface *other)
{
    const Plan *plan = &slab->space->plan;
    Floors floors = {.bounds = box_empty()};
    for (size_t i = 0; i < plan->surfaces.count; i++) {
        const Surface *surface = &plan->surfaces.items[i];
        if (surface == other || !is_floor(slab, surface) || surface->bounds.max.y < low ||
            surface->bounds.max.y > high)
            continue;
        floors.bounds = box_union(floors.bounds, surface->bounds);
        floors.area += surface->area;
        if (!floors.largest || surface->area > floors.largest->area)
            floors.largest = surface;
    }
    return floors;
}

/* Whether a face within `region` stands on the surface. */
static bool bears(const Space *space, const Surface *surface, Box region)
{
    double low = surface->bounds.min.y, high = surface->bounds.max.y;
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *face = &space->triangles.items[i];
        Box box = triangle_bounds(face);
        if (!face->surface && box.min.y >= low - MOST_SUNK && box.min.y <= high + LEAST_RISE &&
            box.max.y > greater(low, box.min.y) + LEAST_RISE && is_within(box, region))
            return true;
    }
    return false;
}

/* A dome's own sides rise from the rim of its cap, so only its middle counts. */
static bool is_bare(const Space *space, const Surface *surface)
{
    return !bears(space, surface, middle_of(surface->bounds, is_flat(surface) ? 1.01 : 0.6));
}

/* The lowest surface that a portal leads to from this one, which may be itself. */
static const Surface *step_down(const Plan *plan, const Surface *surface)
{
    const Surface *lowest = surface;
    for (uint32_t i = 0; i < surface->chain_count; i++) {
        Chain chain = plan->chains.items[surface->first_chain + i];
        for (uint32_t k = 0; k < chain.segment_count; k++) {
            uint32_t next = plan->segments.items[chain.first_segment + k].neighbour;
            if (next && plan->surfaces.items[next - 1].bounds.min.y < lowest->bounds.min.y)
                lowest = &plan->surfaces.items[next - 1];
        }
    }
    return lowest;
}

static bool has_stairs(const Plan *plan, const Surface *surface)
{
    const Surface *foot = surface;
    for (const Surface *next; (next = step_down(plan, foot)) != foot;)
        foot = next;
    return foot->bounds.min.y <= surface->bounds.min.y - HEAD_ROOM;
}

/* The part of a box, seen from above, that has something over it at the heights of the surface. */
static double cover(const Space *space, const Surface *surface, Box box)
{
    int hits = 0;
    for (int row = 0; row < PROBES; row++)
        for (int column = 0; column < PROBES; column++) {
            Vec3 part = vec3((column + 0.5) / PROBES, 0, (row + 0.5) / PROBES);
            Vec2 place = vec2_of(vec3_add(box.min, vec3_times(vec3_sub(box.max, box.min), part)));
            hits += space_ray(space, vec2_at(place, surface->bounds.max.y + FLAT),
                              vec2_at(place, surface->bounds.min.y - FLAT), FACE_SOLID,
                              &(SpaceHit){0}, &(long){LONG_MAX});
        }
    return (double)hits / (PROBES * PROBES);
}

/* Bare hills over a bare plane are the level, unless they stand as high over it as a dome does. */
static bool is_dome(const Space *space, const Surface *surface, const Surface *below)
{
    double width = surface->bounds.max.x - surface->bounds.min.x;
    return surface->bounds.min.y - below->bounds.max.y > width / 3 || !is_bare(space, below);
}

/* It covers the floors below it, there are hardly any beside or above it, and nobody is meant to be
 * on it. */
static bool is_lid(const Slab *slab, const Surface *surface)
{
    const Space *space = slab->space;
    double under = surface->bounds.min.y - HEAD_ROOM;
    Floors below = floors_between(slab, -INFINITY, under, surface);
    Floors above = floors_between(slab, under, INFINITY, surface);
    if (!below.largest || above.area > surface->area / 4 ||
        cover(space, surface, below.bounds) < (is_flat(surface) ? FLAT_COVER : DOME_COVER))
        return false;
    if (surface->underside != slab->is_inside_out)
        return true;
    return !has_stairs(&space->plan, surface) && is_bare(space, surface) &&
           (is_flat(surface) || is_dome(space, surface, below.largest));
}

/* The largest surface that faces one way and has head room over the lowest floor. */
static const Surface *largest_overhead(const Slab *slab, double lowest, bool is_underside)
{
    const Plan *plan = &slab->space->plan;
    const Surface *largest = NULL;
    for (size_t i = 0; i < plan->surfaces.count; i++) {
        const Surface *surface = &plan->surfaces.items[i];
        if (surface->underside == is_underside && surface->bounds.min.y >= lowest + HEAD_ROOM &&
            surface->bounds.min.y < slab->ceiling && (!largest || surface->area > largest->area))
            largest = surface;
    }
    return largest;
}

/* Lowers the ceiling past a lid's upper side or its lower one. */
static bool peel_lid(Slab *slab)
{
    double lowest = floors_between(slab, -INFINITY, INFINITY, NULL).bounds.min.y;
    for (int is_underside = 0; is_underside < 2; is_underside++) {
        const Surface *surface = largest_overhead(slab, lowest, is_underside);
        if (surface && is_lid(slab, surface)) {
            slab->ceiling = surface->bounds.min.y;
            return true;
        }
    }
    return false;
}

static bool has_features(const Space *space, const Surface *floor)
{
    return floor && (!is_flat(floor) || !is_bare(space, floor));
}

/* Whether this floor has hills or something standing on it. Since it may be one more bare plane,
 * the largest below it or above it will do too. */
static bool is_furnished(const Slab *slab, const Surface *floor, const Surface *other)
{
    Floors below = floors_between(slab, -INFINITY, floor->bounds.min.y - HEAD_ROOM, other);
    Floors above = floors_between(slab, floor->bounds.max.y + HEAD_ROOM, INFINITY, other);
    return has_features(slab->space, floor) || has_features(slab->space, below.largest) ||
           has_features(slab->space, above.largest);
}

/* Raises the ground past the largest floor, if the others are all out of its reach and none of them
 * rests on it. With no sky over them they must bear something, or they might be mere platforms. */
static bool peel_ground(Slab *slab)
{
    const Surface *plane = floors_between(slab, -INFINITY, INFINITY, NULL).largest;
    Floors rest = floors_between(slab, -INFINITY, INFINITY, plane);
    if (!rest.largest || rest.bounds.min.y < plane->bounds.max.y + HEAD_ROOM)
        return false;
    if (slab->ceiling == INFINITY && !is_furnished(slab, rest.largest, plane))
        return false;
    Box beneath = overlap(middle_of(box_grown(rest.bounds, 1), 1), middle_of(plane->bounds, 0.98));
    if (bears(slab->space, plane, beneath))
        return false;
    slab->ground = plane->bounds.max.y;
    return true;
}

static Box inner_bounds(const Slab *slab)
{
    const Space *space = slab->space;
    Box floors = floors_between(slab, -INFINITY, INFINITY, NULL).bounds;
    Box around = middle_of(box_grown(floors, 1), 1.1), inner = floors;
    inner.max.y += HEAD_ROOM;
    for (size_t i = 0; i < space->triangles.count; i++) {
        Box box = triangle_bounds(&space->triangles.items[i]);
        if (is_within(box, around) && box.min.y < slab->ceiling && box.max.y > floors.min.y)
            inner = box_union(inner, box);
    }
    inner.min.y = floors.min.y;
    inner.max.y = lesser(inner.max.y, slab->ceiling - CLEARANCE);
    return overlap(inner, space->bounds);
}

Box backdrop_inner_bounds(const Space *space)
{
    Slab slab = {space, -INFINITY, INFINITY, false};
    slab.is_inside_out = !floors_between(&slab, -INFINITY, INFINITY, NULL).largest;
    int layers = 0;
    while (layers < MAX_LAYERS && (peel_lid(&slab) || peel_ground(&slab)))
        layers++;
    return layers > 0 ? inner_bounds(&slab) : box_empty();
}
