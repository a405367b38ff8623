/* Finds what holds a body up where there is no floor under its centre: an edge, a ridge, a crevice.
 * It accepts whatever would carry a capsule or a cylinder. */
#ifndef FOOTING_WORLD_COLLIDE_SUPPORT_H
#define FOOTING_WORLD_COLLIDE_SUPPORT_H

#include "world/collide/probe.h"

/* A ledge no deeper than this, with a wall behind it, is a trim. In metres. */
#define LEAST_LEDGE 0.06

typedef enum {
    SUPPORT_NONE,
    SUPPORT_SNAG,  /* an edge beside the body; for some engines, a wall */
    SUPPORT_LOOSE, /* a steep face, a trim, a body in the air */
    SUPPORT_FIRM,  /* a floor that one could stay on */
} SupportKind;

typedef struct {
    SupportKind kind;
    bool may_go;   /* unannounced: it is a body, or an object as that was */
    double height; /* from which a jump starts */
    SurfaceRef surface;
    Vec3 slope; /* the normal of the flattest steep contact, or zero */
} Support;

static inline Support support_on_axis(const Ground *axis)
{
    return (Support){.kind = axis->centre_is_floor ? SUPPORT_FIRM : SUPPORT_NONE,
                     .height = axis->centre,
                     .surface = axis->surface};
}

/* Where the feet may have been: here, anywhere under it down to `lowest`, or `spread` aside. */
typedef struct {
    Vec3 feet;
    double lowest, spread;
} Footing;

static inline Footing footing_at(Vec3 feet)
{
    return (Footing){feet, feet.y, 0};
}

/* The best support there. Nothing above `reach` is firm. */
Support support_find(Trace *trace, const Profile *profile, Footing footing, double reach);
/* Whether the body is against something that its engine may catch on. */
bool support_snags(Trace *trace, const Profile *profile, Footing footing);

#endif
