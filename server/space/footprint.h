/* The ground that a building takes up: its model's footprint at an upright pose. Nothing here
 * allocates. Edges that are within a tenth of a millimetre of each other only touch. */
#ifndef FOOTING_SPACE_FOOTPRINT_H
#define FOOTING_SPACE_FOOTPRINT_H

#include "space/model.h"

/* Whether all of the footprint lies inside the zone. It may touch the zone's outline. */
bool footprint_within(const Model *model, const Pose *pose, const Zone *zone);
/* Whether two footprints share area. */
bool footprints_overlap(const Model *a, const Pose *pose_a, const Model *b, const Pose *pose_b);

#endif
