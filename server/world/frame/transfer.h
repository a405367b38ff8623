/* Boarding and leaving what moves. A rider is in the vehicle's or the elevator's frame, so it is
 * carried without any work, and everything aboard works as it does on the ground. A body joins a
 * frame only by standing on it, so a flight leaves one once and gains nothing from any other. */
#ifndef FOOTING_WORLD_FRAME_TRANSFER_H
#define FOOTING_WORLD_FRAME_TRANSFER_H

#include "world/body/draft.h"

/* Lets it board what it stands on, or leave what it is no longer over. */
void frame_follow(Draft *draft);
/* Puts it in another frame, where it is. In the air it keeps the velocity that it had. */
void frame_transfer(Draft *draft, Frame *to);

/* Whether a body outside a vehicle may get from one place in its coordinates to another: it ends
 * over the floor without passing a wall, or at a way in, or clear of the hull. */
bool vehicle_lets_by(const Draft *draft, const Frame *vehicle, Vec3 from, Vec3 to);
/* The same for one that stays where it is while the vehicle goes from one pose to another. */
bool vehicle_admits(const Draft *draft, const Frame *vehicle, const Pose *from, const Pose *to);
/* Whether feet in its coordinates are over its floor. */
bool vehicle_is_under(const Frame *vehicle, const Profile *profile, Vec3 feet);

/* The vehicle of its sighting, or NULL; and that one's pose as its last row saw it. */
const Frame *sighted_vehicle(const World *world, const Movement *move);
Pose sighted_pose(const Frame *vehicle, const Movement *move);

/* Whether feet in a frame's coordinates are beside a vehicle, held up by no more than its rim. */
bool is_on_rim(const Frame *frame, Vec3 feet);
/* Whether a body gets from one place ashore to another with nothing but the vehicle between. */
bool vehicle_way_is_open(const Draft *draft, const Frame *vehicle, Vec3 from, Vec3 to);

#endif
