/* A way for one body, as the corners of a line. A zeroed one is empty; its owner frees `items`. */
#ifndef FOOTING_NAV_NAV_PATH_H
#define FOOTING_NAV_NAV_PATH_H

#include "base/array.h"
#include "geometry/vec.h"

typedef struct {
    Vec3 at;
    bool by_ladder; /* the leg that ends here is one */
} Waypoint;

typedef ARRAY(Waypoint) NavPath;

typedef enum {
    PATH_FOUND,
    PATH_PARTIAL, /* the search reached its bounds, and this is the way to where it got nearest */
    PATH_NONE,
    PATH_LATER, /* tiles are being built */
    PATH_NO_MEMORY,
} PathOutcome;

/* Where a follower got stuck, and the way in which it was going; or all zero. */
typedef struct {
    Vec3 at;
    Vec2 heading;
} Snag;

static inline double nav_path_length(const NavPath *path, size_t first)
{
    double length = 0;
    for (size_t i = first + 1; i < path->count; i++)
        length += vec3_distance(path->items[i - 1].at, path->items[i].at);
    return length;
}

#endif
