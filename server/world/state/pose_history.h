/* Where a moving frame has been lately. Players see it late, so a claim that crosses between it and
 * another frame is judged against a pose from here. The frame owns it. */
#ifndef FOOTING_WORLD_STATE_POSE_HISTORY_H
#define FOOTING_WORLD_STATE_POSE_HISTORY_H

#include "geometry/pose.h"

/* Poses closer together than the first replace one another, so a wake reaches back for the last. */
#define WAKE_SPACING_MS 20.0
#define WAKE_POSES 80
#define WAKE_MS (WAKE_SPACING_MS * WAKE_POSES)

typedef struct {
    double ms;
    Vec3 position;
    Quat rotation;
} WakePose;

/* A zeroed one is empty. */
typedef struct {
    WakePose poses[WAKE_POSES];
    unsigned count, newest;
} Wake;

void wake_add(Wake *wake, WakePose pose);
double wake_last_ms(const Wake *wake);
/* Between two poses it blends them, and beyond its ends it gives the nearer. It isn't empty. */
Pose wake_at(const Wake *wake, double ms);
/* Of a point in the frame, in the parent's coordinates. It is 0 once the frame has stood still. */
Vec3 wake_velocity(const Wake *wake, double now_ms, Vec3 local);
/* Those that the point had at each pose since then. Gives their number, up to WAKE_POSES. */
unsigned wake_velocities(const Wake *wake, double since_ms, Vec3 local, Vec3 *velocities);

#endif
