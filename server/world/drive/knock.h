/* What a crash may do to a vehicle beyond its own limits: turn it back, spin it, and throw it up.
 */
#ifndef FOOTING_WORLD_DRIVE_KNOCK_H
#define FOOTING_WORLD_DRIVE_KNOCK_H

#include "world/drive/chassis.h"
#include "world/drive/pace.h"

/* Allows for whatever it was heading into, by as much speed as the leg shows that it lost to that.
 */
void knock_by_world(Driving *driving, Chassis *chassis, Attitude at, const Leg *leg);

/* Allows for another vehicle near enough to have hit it or been hit. False if there is none. */
bool knock_by_vehicles(Driving *driving, Chassis *chassis, const Leg *leg);

#endif
