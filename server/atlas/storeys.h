/* Numbers a space's floors by storey, from its geometry alone. The ground is 0, whatever its hills,
 * and a floor is a storey above any that it covers. Its owner calls storeys_free. */
#ifndef FOOTING_ATLAS_STOREYS_H
#define FOOTING_ATLAS_STOREYS_H

#include "atlas/floor_graph.h"

typedef struct {
    int number;
    double area, height; /* of its floors together, and of the largest */
    double low, high;    /* the heights that its larger floors span */
} Storey;

typedef struct {
    FloorGraph floors;
    Box frame;          /* round what is worth looking at */
    ARRAY(Storey) list; /* from the lowest up */
} Storeys;

/* Both are false without memory. `play_bounds` may be empty. */
bool storeys_of_level(Storeys *storeys, const Space *space, Box play_bounds);
/* A model's ground is the floor nearest to its origin. */
bool storeys_of_model(Storeys *storeys, const Space *space);
void storeys_free(Storeys *storeys);

/* That of the highest floor under a point, or 0. */
int storey_under(const Storeys *storeys, Vec3 point);
int storey_near_height(const Storeys *storeys, double height);

#endif
