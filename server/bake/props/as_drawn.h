/* Gives a hull the triangles that it is wrapped round, so that an object can be solid as drawn. */
#ifndef FOOTING_BAKE_PROPS_AS_DRAWN_H
#define FOOTING_BAKE_PROPS_AS_DRAWN_H

#include "bake/soup.h"
#include "geometry/shape.h"

/* `faces` are in the world, and `owner` is the pose there of the shape's owner. If none of them has
 * any area, the shape stays a plain hull. */
bool shape_take_mesh(Shape *shape, const Soup *faces, const Pose *owner, Error *error);

#endif
