/* A scene's shapes as parts of an envelope, which its caller frees, even after a failure. */
#ifndef FOOTING_BAKE_PROPS_ENVELOPE_H
#define FOOTING_BAKE_PROPS_ENVELOPE_H

#include "bake/siting.h"
#include "bake/soup.h"

/* In metres: above any margin that tools offer. */
#define MAX_MARGIN 10.0

/* The turn of a pose. */
Quat pose_rotation(const Pose *pose);

/* Adds a shape that is not a hull at `pose` in its owner. A flat one is made as thin as can be. */
bool envelope_add_plain(Envelope *envelope, ShapeKind kind, Vec3 half, const Pose *pose,
                        Error *error);

/* Adds an exact shape where there is one, unless `as_hull`, and else a hull. One with no points
 * adds nothing. `owner` is the pose of the envelope's owner. */
bool envelope_add_shape(Envelope *envelope, const Siting *siting, const SceneShape *shape,
                        const Pose *owner, bool as_hull, Error *error);

/* Adds a hull round triangles in the world, with those as its mesh. */
bool envelope_add_mesh(Envelope *envelope, const Soup *faces, const Pose *owner, Medium medium,
                       Error *error);

/* A shape's margin in the world's metres. Fails beyond MAX_MARGIN. */
bool siting_margin(const Siting *siting, const SceneShape *shape, double *margin, Error *error);

#endif
