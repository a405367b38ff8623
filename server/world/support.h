/* Finds what holds a body up where there is no floor under its centre: an edge, a ridge, a crevice.
 * It accepts whatever would carry a capsule or a cylinder. */
#ifndef FOOTING_WORLD_SUPPORT_H
#define FOOTING_WORLD_SUPPORT_H

#include "world/figure.h"
#include "world/probe.h"

typedef enum {
    SUPPORT_NONE,
    SUPPORT_STEEP, /* it slows a fall, but nobody jumps from it */
    SUPPORT_FIRM,
} SupportKind;

typedef struct {
    SupportKind kind;
    double height; /* from which a jump starts */
    uint32_t surface;
    Vec3 slope; /* the normal of the flattest steep contact, or zero */
} Support;

static inline Support support_on_axis(const Ground *axis)
{
    return (Support){.kind = axis->centre_is_floor ? SUPPORT_FIRM : SUPPORT_NONE,
                     .height = axis->centre,
                     .surface = axis->surface};
}

/* The best support for feet at `feet`, or anywhere under it down to `lowest`. Nothing above
 * `reach` is firm. */
Support support_find(Surroundings *around, const Figure *figure, Vec3 feet, double lowest,
                     double reach);

#endif
