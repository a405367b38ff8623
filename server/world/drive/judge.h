/* Judges where a driver claims to be. A possible pose is taken unchanged; otherwise the vehicle
 * goes toward it as far as it honestly can. docs/driving.md states the rules. It reads the world,
 * and writes only to the judgement. */
#ifndef FOOTING_WORLD_DRIVE_JUDGE_H
#define FOOTING_WORLD_DRIVE_JUDGE_H

#include "world/drive/pace.h"

typedef struct {
    Driving driving;
    Vec3 position, velocity;
    Quat rotation;
    DriveFault fault;
} Judgement;

static inline bool driver_is_observed(const World *world, const Driver *driver)
{
    return world->observe || driver->settings.observe;
}

/* `driving` has spent the row's time, which is `seconds`. */
Judgement drive_judge(const World *world, const Frame *vehicle, const Driving *driving,
                      Vec3 position, Quat rotation, double seconds);

#endif
