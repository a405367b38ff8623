/* Holds what a driver achieved to the bounds of docs/driving.md. It sees only poses and times, and
 * shares only vector arithmetic with the rules. */
#ifndef FOOTING_ADVERSARY_DRIVERS_ORACLE_H
#define FOOTING_ADVERSARY_DRIVERS_ORACLE_H

#include "tests/adversary/drivers/tracks.h"

typedef enum {
    DRIVER_WALL,
    DRIVER_DEPTH,
    DRIVER_SPEED,
    DRIVER_ACCELERATION,
    DRIVER_TURN,
    DRIVER_HEIGHT,
    DRIVER_HANG,
    DRIVER_SHORE,
    DRIVER_BOUND_COUNT
} DriverBound;

extern const char *const DRIVER_BOUNDS[DRIVER_BOUND_COUNT];

/* What it remembers of one vehicle. */
typedef struct {
    Pose pose;
    double now, seconds;     /* the world's clock, and the time in its rows */
    double ahead, turned;    /* of its limits, in metres and degrees */
    double touched;          /* when it was last near a slab */
    double highest, fastest; /* the second is the most that its limit of speed has been */
    double dived;            /* metres, in all */
    bool has_dropped;        /* which gives speed that it doesn't follow */
    bool has_tilted;
    double tumble; /* the most by which tilting has lifted its middle */
    /* By how much it broke each bound at the last look; how near it came, if negative. */
    double excess[DRIVER_BOUND_COUNT];
} Watch;

Watch watch_begin(const Track *track, Pose pose);
/* `seconds` are those of the row that took it there, as far as the bank can have had them. */
void watch_look(Watch *watch, const Track *track, Pose pose, double now, double seconds);
double lowest_point(const Pose *pose);

#endif
