/* Whether a body can have got from one claimed position to the next without passing through
 * anything. Only its core is tested, since the player's engine never quite agrees with a cylinder.
 */
#ifndef FOOTING_WORLD_PATH_H
#define FOOTING_WORLD_PATH_H

#include "world/figure.h"
#include "world/probe.h"

/* What a row may spend on each look along a line, beside its own work. */
#define SIGHT_WORK (ROW_WORK / 8)

/* Whether the core is clear where it stands. */
bool path_has_room(Surroundings *around, const Figure *figure, Vec3 feet, Obstacle *obstacle);

/* Whether there is a clear way, and room at its end. Where the straight one is blocked, a bent one
 * counts if it is no longer than `longest` across and the centre can still see along the straight.
 */
bool path_is_clear(Surroundings *around, const Figure *figure, Vec3 from, Vec3 to, double longest,
                   Obstacle *obstacle);

/* About the furthest that the core gets along a straight way that is blocked. */
Vec3 path_last_clear(Surroundings *around, const Figure *figure, Vec3 from, Vec3 to);

/* Whether the straight line between the body's two centres crosses anything. */
bool path_crosses(Surroundings *around, const Figure *figure, Vec3 from, Vec3 to);

/* Nobody is pushed at a vehicle's door. So since the last row, a doorpost may have run into the
 * place where the body was, or the vehicle have carried that place into something outside. */
bool path_was_run_into(Surroundings *around, const Figure *figure, Vec3 from);

#endif
