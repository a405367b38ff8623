/* An envelope as nothing but triangles, for Recast. */
#ifndef FOOTING_NAV_SOLIDS_H
#define FOOTING_NAV_SOLIDS_H

#include "geometry/shape.h"
#include "space/height_field.h"

/* Shows those that may touch the box. `upright` is the least upward part of a floor's normal. */
void solids_show_triangles(const Envelope *envelope, const Pose *pose, const Box *box,
                           double upright, SpaceVisitor *visit, void *context);

#endif
