/* The gaps that line up with two reaches: a loophole, a corridor, the space between two planks. One
 * sees through such a gap only from its plane, which a few eyes would miss. */
#ifndef FOOTING_WORLD_SIGHT_SLITS_H
#define FOOTING_WORLD_SIGHT_SLITS_H

#include "world/sight/reach.h"

#define MAX_SLITS 16

/* The plane down the middle of a gap. */
typedef struct {
    Vec3 point, normal;
    double width;
} Slit;

/* Its maker sets the reaches, and zeroes the count. */
typedef struct {
    const Reach *reaches[2];
    int count; /* above MAX_SLITS once there are too many */
    Slit items[MAX_SLITS];
} Slits;

/* For a face that a look has met at that point, from the side of `front`. */
void slits_notice(Slits *slits, CoverSearch *search, Vec3 point, Vec3 front);
/* Where a body would put its eye to look through. False if it can't get there. */
bool slit_eye(const Slit *slit, CoverSearch *search, const Reach *reach, Vec3 *eye);

#endif
