/* A record of what a thing's own record leaves out: its velocity, its bounds, where it has just
 * been. With these, a world goes on in another process as if it had only been held up. */
#ifndef FOOTING_STORE_MOTION_H
#define FOOTING_STORE_MOTION_H

#include "base/pacer.h"
#include "store/records.h"
#include "world/world.h"

/* Adds one for each body, object and frame of a world that is about to end. It takes the settings
 * that wait off each body, so that its own record has those with which it fits where it is. False
 * without memory. */
bool motion_capture(World *world, Pacer *pacer, Records *records);
/* It comes after the thing's own record. One that is gone or was moved, since the level has
 * changed, is left as it is. */
bool motion_restore(World *world, Record record, Error *error);

#endif
