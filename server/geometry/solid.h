/* What a body can meet: a triangle, or an upright round thing. The mover asks both the same
 * questions. A Solid only borrows. */
#ifndef FOOTING_GEOMETRY_SOLID_H
#define FOOTING_GEOMETRY_SOLID_H

#include "geometry/disc.h"
#include "geometry/section.h"

/* All within `radius` of an upright spine: a cylinder, or with round ends a capsule or a sphere. */
typedef struct {
    Vec2 place;
    double low, high; /* of the spine */
    double radius;
    double floor_radius; /* of the part of its top that is a floor, or negative */
    bool rounded;
    bool is_body; /* which may overlap others, since players see each other late */
} Round;

/* Exactly one is set. */
typedef struct {
    const Triangle *triangle;
    const Round *round;
} Solid;

/* Its greatest radius between two heights, or negative if it isn't there. */
double round_radius_between(const Round *round, double low, double high);
Heights round_heights_in_disc(const Round *round, Vec2 centre, double radius);
Vec3 round_closest(const Round *round, Vec3 point);
bool round_crosses(const Round *round, Vec3 from, Vec3 delta);

/* The section, and the sweep to try against it: a round one is its axis, met by a wider sweep. */
static inline bool solid_section(Solid solid, const Sweep *sweep, Section *section, Sweep *against)
{
    *against = *sweep;
    if (solid.triangle)
        return section_of_triangle(section, solid.triangle, sweep);
    double radius = round_radius_between(solid.round, sweep->low, sweep->high);
    against->radius += radius;
    section->count = 1;
    section->corners[0] = vec2_sub(solid.round->place, sweep->from);
    section_close(section);
    return radius >= 0;
}

static inline Heights solid_heights_in_disc(Solid solid, Vec2 centre, double radius)
{
    return solid.triangle ? triangle_heights_in_disc(solid.triangle, centre, radius)
                          : round_heights_in_disc(solid.round, centre, radius);
}

static inline void solid_heights_in_discs(Solid solid, Vec2 centre, double outer, double inner,
                                          Heights heights[2])
{
    if (solid.triangle) {
        triangle_heights_in_discs(solid.triangle, centre, outer, inner, heights);
        return;
    }
    heights[0] = round_heights_in_disc(solid.round, centre, outer);
    heights[1] = round_heights_in_disc(solid.round, centre, inner);
}

/* Whether some of what a disc reaches of it is a floor. */
static inline bool solid_is_floor(Solid solid, Vec2 centre, double radius)
{
    if (solid.triangle)
        return solid.triangle->flags & FACE_FLOOR;
    return solid.round->floor_radius >= 0 &&
           vec2_length(vec2_sub(centre, solid.round->place)) - radius <= solid.round->floor_radius;
}

static inline bool solid_is_body(Solid solid)
{
    return solid.round && solid.round->is_body;
}

/* Rise over run of a floor; for a round one, the most that matters to a step. */
static inline double solid_grade(Solid solid)
{
    return solid.triangle ? solid.triangle->lean / solid.triangle->normal.y : solid.round->rounded;
}

static inline Vec3 solid_closest(Solid solid, Vec3 point)
{
    return solid.triangle ? triangle_closest(solid.triangle, point)
                          : round_closest(solid.round, point);
}

#endif
