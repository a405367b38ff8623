/* The part of a segment that lies inside a shape, as fractions of the way from `from` to
 * `from + delta`. */
#ifndef FOOTING_GEOMETRY_SPAN_H
#define FOOTING_GEOMETRY_SPAN_H

#include "geometry/vec.h"

typedef struct {
    double enter, leave;
} Span;

/* Narrows the span to what is in the box. False if nothing is left. */
bool span_clip_box(Span *span, Vec3 from, Vec3 delta, Box box);

/* Where the segment enters an upright cylinder that stands on `base`, and the outward normal there.
 * False if it misses, or starts inside. */
bool span_enters_cylinder(Vec3 from, Vec3 delta, Vec3 base, double radius, double height,
                          double *fraction, Vec3 *normal);

#endif
