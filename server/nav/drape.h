/* Lays a path on the floor, for whoever draws it or moves along it without the mover. */
#ifndef FOOTING_NAV_DRAPE_H
#define FOOTING_NAV_DRAPE_H

#include "nav/contents.h"
#include "nav/nav_path.h"

/* Gives each point its floor's height, and adds points where a leg would be more than half a step
 * from the floor. False without memory, and then the path is as it was. */
bool path_drape(const NavView *view, NavPath *path);

#endif
