/* The way that a vehicle took between two rows. It is followed in short stretches, each of which
 * must be clear, under the trajectory and, for a boat, on the water. */
#ifndef FOOTING_WORLD_DRIVE_COURSE_H
#define FOOTING_WORLD_DRIVE_COURSE_H

#include "world/drive/pace.h"
#include "world/drive/trajectory.h"

typedef struct {
    Chassis *chassis;
    Attitude from, to;
    double seconds;
    double speed, thrown; /* as a stretch's */
    bool tumbles;         /* likewise */
} Course;

/* Whether some way leads there: the straight one over the ground, or else a bent one that is no
 * more than `*spare` metres longer, which it takes from that. Only then is `trajectory` changed. */
DriveFault course_judge(const Course *course, Trajectory *trajectory, double *spare);

/* Goes as far along the straight way as is allowed, and gives what stopped it, if anything did. */
DriveFault course_follow(const Course *course, Trajectory *trajectory, Attitude *reached);

#endif
