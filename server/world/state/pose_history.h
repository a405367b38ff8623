/* Where a moving frame has been lately. Players see it late, so a claim that crosses between it and
 * another frame is judged against a pose from here. The frame owns it. */
#ifndef FOOTING_WORLD_STATE_POSE_HISTORY_H
#define FOOTING_WORLD_STATE_POSE_HISTORY_H

#include <stddef.h>

#include "geometry/pose.h"

/* Poses closer together than the first replace one another, so a history reaches back for the last.
 */
#define POSE_SPACING_MS 20.0
#define HISTORY_POSES 80
#define HISTORY_MS (POSE_SPACING_MS * HISTORY_POSES)

typedef struct {
    double ms;
    Vec3 position;
    Quat rotation;
} PastPose;

/* How a frame was moving at the pose of that time: in m/s, and radians a second about the up axis.
 */
typedef struct {
    double ms;
    float x, y, z, spin;
} PastMotion;

/* A zeroed one is empty. */
typedef struct {
    PastPose poses[HISTORY_POSES];
    unsigned count, newest;
    /* One for each pose, or NULL. When a driver's rows arrive says nothing of its speed. */
    const PastMotion *motions;
} PoseHistory;

void pose_history_add(PoseHistory *history, PastPose pose);
double pose_history_last_ms(const PoseHistory *history);
/* Between two poses it blends them, and beyond its ends it gives the nearer. It isn't empty. */
Pose pose_history_at(const PoseHistory *history, double ms);
/* Whether its last move took it somewhere, so that the next may only be late. */
bool pose_history_is_under_way(const PoseHistory *history);
/* Where it has got to by a time after its last move, if it has kept on. */
Pose pose_history_ahead(const PoseHistory *history, double ms);
/* Of a point in the frame, in the parent's coordinates. It is 0 once the frame has stood still. */
Vec3 pose_history_velocity(const PoseHistory *history, double now_ms, Vec3 local);
/* How far the point is, at that time, under where its velocity of so many seconds before would have
 * taken it. */
double pose_history_drop(const PoseHistory *history, Vec3 local, double ms, double seconds);
/* Those that the point had at each pose since then. Gives their number, up to HISTORY_POSES. */
unsigned pose_history_velocities(const PoseHistory *history, double since_ms, Vec3 local,
                                 Vec3 *velocities);

/* Where it has been, from now back to the last pose before then. Gives their number too. */
unsigned pose_history_positions(const PoseHistory *history, double since_ms, Vec3 *positions);

#endif
