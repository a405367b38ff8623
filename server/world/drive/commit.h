/* The one place where a driver's row or fall is stored, and its fault told of. */
#ifndef FOOTING_WORLD_DRIVE_COMMIT_H
#define FOOTING_WORLD_DRIVE_COMMIT_H

#include "world/drive/judge.h"

/* Moves the vehicle with its riders, and pushes bodies out of its way. */
void driver_commit(World *world, Frame *vehicle, const Judgement *judgement, double seconds);

/* Raises its epoch unless it is only observed, scores the fault unless that is excused, and sends
 * the `correction` event, of which `row` has `claimed`, `from`, `seconds` and `excused`. */
void driver_report(World *world, Frame *vehicle, DriveFault fault, Event row);

#endif
