/* What the drivers' scenarios share: a level drawn with sketch.h, three models, and one driver who
 * takes each new epoch at once. */
#ifndef FOOTING_TESTS_GARAGE_H
#define FOOTING_TESTS_GARAGE_H

#include "tests/scenarios/play.h"
#include "tests/support/sketch.h"
#include "world/drive/drive.h"
#include "world/frame/vehicle.h"

#define CAR 70

#define GARAGE_SUITE(suite) TestSuite(suite, .init = play_begin, .fini = garage_end)

extern DriveResult driven; /* of the last row */

/* Opens the stage with what has been sketched. Each model is 4 m along x and 2 m across. The "car"
 * is a box 1.5 m high. The "van" is 3 m high, with a floor at 0.5 m and a door at its front. The
 * "raft" is a floor with no walls. */
void garage_open(void);
void garage_end(void);
/* A floor at y = 0, 2 km each way. */
void sketch_plain(void);

/* Starts a new world, with CAR there. */
void car_begin(const char *model, Vec3 at, DriveMedium medium, double speed, double acceleration,
               double turn_rate);
void add_vehicle(Id id, const char *model, Vec3 at);
/* An object that is solid as drawn, from a piece.obj that was sketched before the level. */
void add_piece(Id id);
void add_water(Id id, Box box);
const Frame *car(void);
Vec3 car_at(void);

/* The first sends a row at once, and the second waits for its time. */
Verdict drive_now(double dt_ms, Vec3 place, Quat rotation);
Verdict drive_after(double dt_ms, Vec3 place, Quat rotation);
/* Claims a pose, which must stand. */
void drive_honestly(double dt_ms, Vec3 place, Quat rotation);
/* Speeds up along x at `acceleration`, and goes on at `speed` until it has passed `x`. */
void drive_up_to(double x, double speed, double acceleration);
/* For that long, claims to have gone on at a velocity from where it was last put. Gives the number
 * of rows that were refused. */
int drive_on(double seconds, double dt_ms, Vec3 velocity);

/* Nose up, for a vehicle that faces along x. */
Quat pitched(double slope);
Rule last_rule(void);

#endif
