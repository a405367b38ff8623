/* The wire's axes in the form that is quickest to apply to many vectors, each where it lies. */
#ifndef FOOTING_WIRE_LAYOUT_H
#define FOOTING_WIRE_LAYOUT_H

#include <stddef.h>

#include "geometry/axes.h"

typedef struct {
    size_t offset[3]; /* in a Vec3 */
    double sign[3];
} AxesLayout;

static inline AxesLayout axes_layout(Axes axes)
{
    AxesLayout layout;
    for (size_t i = 0; i < 3; i++) {
        layout.offset[i] = axes.from[i] * sizeof(double);
        layout.sign[i] = axes.sign[i];
    }
    return layout;
}

/* These two are axes_in and axes_out for the outer coordinate `i`, to the last bit. */
static inline void layout_in(const AxesLayout *layout, Vec3 *inner, size_t i, double outer)
{
    *(double *)((char *)inner + layout->offset[i]) = outer * layout->sign[i];
}

static inline double layout_out(const AxesLayout *layout, const Vec3 *inner, size_t i)
{
    return *(const double *)((const char *)inner + layout->offset[i]) * layout->sign[i] + 0.0;
}

#endif
