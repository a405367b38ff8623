/* Holds a car or a boat under the best flight that the ground, or a crash, can have given it. */
#ifndef FOOTING_WORLD_DRIVE_TRAJECTORY_H
#define FOOTING_WORLD_DRIVE_TRAJECTORY_H

#include "world/drive/terrain.h"

/* A stretch of a row's way, short enough that no ramp lies between its ends. */
typedef struct {
    Attitude to;
    Vec3 delta;
    double speed;                 /* across, in m/s */
    double thrown;                /* the upward speed that something else may give it, in m/s */
    double seconds, seconds_left; /* its own, and the row's after it */
    double below;                 /* how far under the straight way its true one may have run */
    bool is_last;
    bool tumbles; /* a blow has just set it spinning */
} Stretch;

void trajectory_age(Trajectory *trajectory, double gravity, double seconds);
/* A blow that may send it upward at that speed, though no higher than that takes it from its last
 * floor, or than it could be already. */
void trajectory_kick(Trajectory *trajectory, double gravity, double rise);
/* Takes what support there is at the end of a stretch, for which it has been aged. Gives the metres
 * by which the vehicle is too high there; if any, it takes nothing. */
double trajectory_follow(Trajectory *trajectory, Chassis *chassis, const Terrain *terrain,
                         const Stretch *stretch);
/* The same for a boat and the shore: the metres by which it is too far inland. */
double trajectory_keep_afloat(Trajectory *trajectory, const Chassis *chassis,
                              const Terrain *terrain, const Stretch *stretch);

#endif
