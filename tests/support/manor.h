/* A model with a cellar, a loft, two flights and a wing without a roof, as a table of cells. The
 * table is both what is baked and all that the oracle knows. Points are in the model's axes. */
#ifndef FOOTING_TESTS_MANOR_H
#define FOOTING_TESTS_MANOR_H

#include "tests/support/house.h"

#define MANOR_ROOF 5.5

/* Opens a stage with the model, and an L-shaped zone: 100 m each way, less x > 50 and z > 50. */
void manor_open(bool fixed);
/* The same with no door and no zone. */
void manor_open_shut(void);
/* At a place on the stage. */
bool manor_place(Id id, Vec3 position, double yaw, Error *error);

/* The middle of a cell's floor, for any number. */
Vec3 manor_spot(uint64_t number);
/* Whether a body's centre passes a wall of its storey, or the outline other than by the door. */
bool manor_crosses(Vec3 from, Vec3 to);
/* Whether a point is well within the footprint but in no room: on the roof, or under a floor. */
bool manor_excludes(Vec3 point);

#endif
