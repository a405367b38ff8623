/* What an elevator's car does to the bodies in its way. It allocates nothing. */
#ifndef FOOTING_WORLD_FRAME_ELEVATOR_CAR_H
#define FOOTING_WORLD_FRAME_ELEVATOR_CAR_H

#include "world/frame/frame.h"

/* Call it once the car is shut. Whoever is in its edge's line goes to the side that their centre is
 * on. */
void shaft_clear_gates(World *world, Frame *car);
/* Call it once the car has docked. It passes through objects that don't ride it, so riders that it
 * has brought into one are moved clear, as from any object that appears on them. */
void shaft_clear_riders(World *world, Frame *car);
/* How far towards a height the car gets before it comes down on a body, or squeezes a rider against
 * what is above. Each such body gets a `crush`. */
double shaft_press(World *world, Frame *car, double height);
/* Moves it, and picks up whoever its floor rises to. */
void shaft_move(World *world, Frame *car, double height);

#endif
