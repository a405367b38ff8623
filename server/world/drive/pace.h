/* Holds a driver's rows to the vehicle's speed, acceleration and turn rate. It knows no geometry.
 */
#ifndef FOOTING_WORLD_DRIVE_PACE_H
#define FOOTING_WORLD_DRIVE_PACE_H

#include "world/state/driver.h"

/* A rule that a row broke. A zeroed one is none. */
typedef struct {
    bool found;
    Rule rule;
    double excess;
    Id other; /* what stopped it, or 0 */
} DriveFault;

/* What a row says, and what it is held to. */
typedef struct {
    const DriverSettings *settings;
    double gravity, seconds;
    Vec3 from, delta;
    Quat rotation;
    double share; /* of each reserve that it may use */
} Leg;

/* Each counts the leg in `pace`, whether or not it fits. The move comes last, as it spends the
 * time. */
DriveFault pace_turn(Pace *pace, const Leg *leg);
DriveFault pace_move(Pace *pace, const Leg *leg);

/* The metres across that it has in reserve. */
double pace_spare(const Pace *pace, const DriverSettings *settings);
/* Its fastest across just now, in m/s. */
double pace_top(const Pace *pace, const DriverSettings *settings);
/* The velocity at the end of a leg that `pace` has counted: the leg's own, as far as that is
 * plausible. */
Vec3 pace_velocity(const Pace *pace, const Leg *leg);

#endif
