/* Elevators as they run. Each is a frame within its building or vehicle, and comes and goes with
 * it. The frame owns its ElevatorState. */
#ifndef FOOTING_WORLD_FRAME_ELEVATOR_H
#define FOOTING_WORLD_FRAME_ELEVATOR_H

#include "world/frame/frame.h"

/* Gives a new frame those of its model. After a failure the caller removes the frame. */
bool elevators_add(World *world, Frame *owner, Error *error);
/* Sets the riders of a frame's elevators down, and removes those. */
void elevators_remove(World *world, const Frame *owner);
/* Brings them all up to the world's clock. */
void elevators_tick(World *world);

/* The one in a slot of ENTITY_FRAME, or NULL. */
const Frame *elevator_in_slot(const World *world, size_t slot);
Frame *elevator_find(const World *world, Id id, Error *error);
/* Stops count from 0, upwards. */
bool elevator_call(World *world, Id id, int64_t stop, Error *error);
bool elevator_set(World *world, Id id, Running running, Error *error);
/* For a world that predicts another: takes the car to the height of that place in the world, where
 * it stays until the next such call. */
bool elevator_follow(World *world, Id id, Vec3 position, Error *error);

/* Where a car is in its round, for saved state. */
typedef struct {
    Running running;
    uint32_t stop, last_stop;
    uint64_t calls;
    bool descends, docked;
    double height;
} SavedElevator;

SavedElevator elevator_state(const Frame *car);
/* For a car that nobody rides yet. One whose stops have changed takes only the settings. */
bool elevator_resume(World *world, Id id, const SavedElevator *state, Error *error);

#endif
