/* What the public header's handles and values are in Footing's own terms. A handle is the Level or
 * the World itself, under a name that shows nothing of it. */
#ifndef FOOTING_LIBRARY_HANDLES_H
#define FOOTING_LIBRARY_HANDLES_H

#include "library/footing.h"
#include "world/world.h"

static inline World *world_of(const FootingWorld *world)
{
    return (World *)world;
}

static inline Axes axes_of(const FootingWorld *world)
{
    return world_level(world_of(world))->wire_axes;
}

static inline Vec3 vector_in(Axes axes, const double outer[3])
{
    return axes_in(axes, vec3(outer[0], outer[1], outer[2]));
}

static inline void vector_out(Axes axes, Vec3 inner, double outer[3])
{
    Vec3 turned = axes_out(axes, inner);
    outer[0] = turned.x;
    outer[1] = turned.y;
    outer[2] = turned.z;
}

void give_result(Axes axes, const Row *row, const RowResult *inner, FootingResult *outer);

/* The status of a call that was `ok` or else failed with `cause`, which `error` then gets. */
FootingStatus status_of(bool ok, const Error *cause, FootingError *error);
/* A world takes negative ids too, but those are the level's, and the daemon refuses them. */
bool check_new_id(Id id, Error *error);

#endif
