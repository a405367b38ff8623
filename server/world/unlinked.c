/* Lets the tree link until motion.c and sensor.c are in, which take the place of these. */
#include "world/motion.h"
#include "world/sensor.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))

WEAK bool motion_push(World *world, Object *object, Vec3 point, Vec3 delta, Id pusher, long *work)
{
    return false;
}
WEAK void motion_tick(World *world, double seconds)
{
}
WEAK void sensors_notice(World *world, const Presence *before, const Presence *after, bool swept)
{
}
