/* Vehicles: a model's envelope outside, and its interior as a frame that moves. */
#ifndef FOOTING_WORLD_FRAME_VEHICLE_H
#define FOOTING_WORLD_FRAME_VEHICLE_H

#include "world/frame/frame.h"
#include "world/object/object_move.h"

typedef struct {
    const Model *model; /* the level's */
    Vec3 position;
    Quat rotation;
    uint16_t group, mask;
} VehicleSpec;

/* Adding and teleporting go where the game says, whatever is there, and push bodies clear. */
bool vehicle_add(World *world, Id id, const VehicleSpec *spec, Error *error);
bool vehicle_teleport(World *world, Id id, Vec3 position, Quat rotation, Error *error);
/* Sweeps it toward a pose, with what is attached to it, and stops at the level, a building, an
 * object or another vehicle. Bodies are pushed aside. One that already overlaps something turns
 * freely. It takes the wheel from a driver. */
bool vehicle_move(World *world, Id id, Vec3 position, Quat rotation, MotionResult *result,
                  Error *error);
/* The end of a move whose way has been checked. */
void vehicle_arrive(World *world, Frame *vehicle, Vec3 position, Quat rotation);
/* Sends a `contact` if it has just begun to be stopped. */
void vehicle_tell_contact(World *world, Frame *vehicle, bool is_stopped, Id other);
/* Its riders are set down on the nearest floor, and its objects stay where they are. */
bool vehicle_remove(World *world, Id id, Error *error);
/* The id of the body in a slot if it is aboard, in an elevator or not; else 0. */
Id vehicle_rider_in_slot(const World *world, const Frame *vehicle, size_t slot);
/* NULL, with an error, if there is none. */
Frame *vehicle_find(const World *world, Id id, Error *error);

#endif
