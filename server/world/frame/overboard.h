/* Players in the air beside a vehicle, who are in its frame because they claim in it. Its move
 * carries them as it does any rider, but nothing of the vehicle clears their way. */
#ifndef FOOTING_WORLD_FRAME_OVERBOARD_H
#define FOOTING_WORLD_FRAME_OVERBOARD_H

#include "world/body/body.h"

/* Call it once a vehicle has moved on from `was`. Each such body that it took through something
 * ashore is left where it was, in the vehicle's parent. */
void overboard_leave_behind(World *world, Frame *vehicle, const Pose *was);

#endif
