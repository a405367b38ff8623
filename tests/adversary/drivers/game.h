/* A game server with cheating drivers on one track. There is one at a time, since its world is in
 * the arena. */
#ifndef FOOTING_ADVERSARY_DRIVERS_GAME_H
#define FOOTING_ADVERSARY_DRIVERS_GAME_H

#include "tests/adversary/arena.h"
#include "tests/adversary/drivers/oracle.h"

/* A row, and the time that really passes before it. With a negative `dt_ms` there is no row. */
typedef struct {
    int driver;
    double after_ms, dt_ms;
    Vec3 move; /* of its middle, about which it turns */
    Quat rotation;
} Attempt;

/* All that changes outside the world, as a plain value. */
typedef struct {
    double now_ms;
    int64_t seq;
    double banks[2]; /* the most time that each can have, in ms */
    Vec3 velocities[2];
    Watch watches[2];
    bool accepted; /* the last row was */
} Race;

typedef struct {
    const Track *track;
    World *world;
    Race race;
    size_t rows;
} DriverGame;

void driver_game_open(DriverGame *game, const Track *track, Level *level, bool observes);
void driver_game_play(DriverGame *game, const Attempt *attempt);
const Frame *driver_game_vehicle(const DriverGame *game, int driver);

#endif
