/* The trips that a trace's players made without leaving the ground, and whether a follower makes
 * them too. */
#ifndef FOOTING_TESTS_TRIPS_H
#define FOOTING_TESTS_TRIPS_H

#include "nav/followers.h"
#include "space/level.h"
#include "tune/trace.h"

/* How a follower fared. It starts where the trip did, and has a minute more than the player took.
 */
typedef enum {
    TRIP_MADE,
    TRIP_NO_ROOM, /* a body can't be spawned at its start */
    TRIP_NO_PATH,
    TRIP_LATE,
    TRIP_ELSEWHERE, /* it said that it had arrived, more than its own width from the end */
    TRIP_RESULT_COUNT
} TripResult;

typedef struct {
    const Sample *first, *last;
    TripResult result;
    Vec3 ended; /* in Footing's axes */
} Trip;

typedef ARRAY(Trip) Trips;

/* Adds each longest stretch on the ground whose ends are at least 1 m apart, and has a follower try
 * it. False without memory. */
bool trips_try(const Trace *trace, Level *level, TileCache *tiles, Trips *trips);

#endif
