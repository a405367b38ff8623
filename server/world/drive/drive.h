/* Vehicles that players drive: their settings, their rows, and what the ticks do without rows. */
#ifndef FOOTING_WORLD_DRIVE_DRIVE_H
#define FOOTING_WORLD_DRIVE_DRIVE_H

#include "world/body/resume.h"
#include "world/state/driver.h"

/* One row of `drive`, which has no parent. Any values are safe: wrong ones get VERDICT_INVALID. */
typedef struct {
    Row row;
    Quat rotation;
} DriveRow;

typedef struct {
    RowResult row;
    Quat rotation;
} DriveResult;

/* The defaults, for one that has never been set or driven. */
DriverSettings vehicle_settings(const Frame *vehicle);
/* Its score of broken rules, as it has decayed by now. */
double vehicle_score(const World *world, const Frame *vehicle);

/* Hands it to a driver, with those settings from its next row on. `velocity` is one that the game
 * has given it, which its driver may take up at any time within the bank; or NULL. */
bool vehicle_set(World *world, Id id, const DriverSettings *settings, const Vec3 *velocity,
                 Error *error);

typedef struct {
    bool exists, has_wheel;
    DriverSettings settings;
} SavedDriver;

/* Gives a vehicle that has just been added the driver that it had before a restart or a reload. */
bool vehicle_resume(World *world, Id id, const SavedDriver *saved, int64_t epoch, Play play,
                    Error *error);

/* A vehicle's first row gives it the default settings, if it has none. No other allocates. */
DriveResult world_drive(World *world, const DriveRow *row);

/* Lets each car and boat fall that has been in the air for too long without rows. */
void drivers_tick(World *world);

#endif
