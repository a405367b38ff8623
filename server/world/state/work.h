/* What a row or a call may spend on geometry, and the prices. The unit is a look at one block of 16
 * boxes in a grid's cell, which takes a few nanoseconds. An honest row spends about 100. */
#ifndef FOOTING_WORLD_STATE_WORK_H
#define FOOTING_WORLD_STATE_WORK_H

/* Prices. */
#define TURN_WORK 3         /* bringing a triangle into another frame */
#define SEARCH_START_WORK 6 /* starting a trace */
#define EXACT_WORK 12       /* an exact test of a triangle */
#define OVERLAP_WORK 100    /* an exact test of two shapes */

/* Caps. When one is reached the body stops: it is never let through. */
#define ROW_WORK 48000L           /* judging a row, and as much again for its correction */
#define SIGHT_WORK (ROW_WORK / 8) /* each look along a line beside that */
#define CLEARING_WORK 2000000L    /* finding one body a free place */
#define EVICTION_WORK 40000000L   /* and all the bodies that one call displaces */
#define VEHICLE_MOVE_WORK 4000000L

#endif
