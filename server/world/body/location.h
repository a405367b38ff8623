/* The surface that a body is on or over, and the rooms and walkways that it enters and leaves. */
#ifndef FOOTING_WORLD_BODY_LOCATION_H
#define FOOTING_WORLD_BODY_LOCATION_H

#include "world/body/draft.h"

/* The surface that a body belongs to where its draft has got to, having been on `before`. */
SurfaceRef location_surface(const Draft *draft, SurfaceRef before);
/* The baked floor that a standing body is on, or 0 if it is on something else. */
SurfaceRef location_floor(const Draft *draft);
/* Tells of a change from one surface to another. Either may be 0. */
void location_announce(World *world, const Body *body, SurfaceRef from, SurfaceRef to);

#endif
