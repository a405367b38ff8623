/* What lies under a vehicle, from a look down at its middle and at each corner. */
#ifndef FOOTING_WORLD_DRIVE_TERRAIN_H
#define FOOTING_WORLD_DRIVE_TERRAIN_H

#include "world/drive/chassis.h"

typedef struct {
    /* A floor or, for a boat, water: under its middle, or the lower under two opposite corners. */
    bool has_floor;
    bool is_firm; /* it is near enough to stand on */
    bool is_driven;
    double floor;
    double slope;   /* the share of its speed across that the ground may turn upward */
    bool is_afloat; /* water is under its middle */
    bool is_wet;    /* or under any of it */
} Terrain;

/* `way` is where it is going, of length 1 or 0. Floors are sought up to `below` metres further down
 * than it could stand on them. `sea` is the trajectory's. */
Terrain terrain_under(Chassis *chassis, Attitude at, Vec2 way, double below, double sea);

#endif
