/* Boarding and leaving what moves. A rider is in the vehicle's or the elevator's frame, so it is
 * carried without any work, and everything aboard works as it does on the ground. */
#ifndef FOOTING_WORLD_FRAME_TRANSFER_H
#define FOOTING_WORLD_FRAME_TRANSFER_H

#include "world/mode/modes.h"

/* A player who says that it is still aboard may be this far out from it, in metres. */
#define RIDE_LEEWAY 6.0

/* Runs a row whose coordinates may be in another frame than the body's, and then lets the body
 * board or leave. */
Verdict ride_row(World *world, Body *body, const Row *row, double seconds, RowRule *rule);

/* Lets a body board what it stands on, or leave what it is no longer over. */
void ride_follow(World *world, Body *body);

/* Puts the body in another frame, where it is. In the air it keeps the velocity that it had in the
 * world. The caller then calls body_moved. */
void ride_transfer(const World *world, Body *body, Frame *to);
/* The same into its frame's parent, and to `feet` there. */
void ride_leave_at(const World *world, Body *body, Vec3 feet);

#endif
