/* Tells who enters and leaves sensors. It keeps no lists of who is inside: each change of anything
 * is shown to it as before and after. It allocates nothing. */
#ifndef FOOTING_WORLD_SENSOR_H
#define FOOTING_WORLD_SENSOR_H

#include "world/frame.h"
#include "world/world.h"

/* A body or an object, as sensors see it. */
typedef struct {
    Id id;
    const Frame *frame;
    Pose pose; /* in the frame */
    const Shape *shapes;
    size_t shape_count;
    uint16_t group, mask;
    bool is_sensor;
} Presence;

/* `before` is NULL for one that has come, and `after` for one that has gone. With `swept`, it went
 * straight from one to the other; without, it jumped. */
void sensors_notice(World *world, const Presence *before, const Presence *after, bool swept);

#endif
