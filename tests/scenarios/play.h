/* What the scenarios share: the stage with the default body and gravity, a ship, the demo's inn,
 * and players who claim through the world's public calls alone. */
#ifndef FOOTING_TESTS_PLAY_H
#define FOOTING_TESTS_PLAY_H

#include "tests/support/house.h"

#define GRAVITY DEFAULT_GRAVITY
/* The highest that a claim gets above the last floor with nothing to touch, in metres. */
#define JUMP_BOUND 1.52
/* And the highest that steep faces, trims and other bodies may lead. */
#define CLIMB_BOUND 6.0

#define PLAY_SUITE(suite) TestSuite(suite, .init = play_begin, .fini = stage_end)

/* Runs the next statement with `name` as each of these numbers in turn. */
#define FOR_EACH(name, ...)                                                                        \
    for (double name##_all[] = {__VA_ARGS__, 0}, *name##_at = name##_all, name = *name##_at;       \
         name##_at + 1 < name##_all + COUNT_OF(name##_all); name = *++name##_at)

void play_begin(void);
/* A new world on the same level, at time 0. */
void play_again(void);
/* Changes one of the stage's settings, which the next spawn or `apply_settings` gives the player.
 */
void use_setting(const char *name, double value);
/* A new player. With a parent, the place is local to it. */
void spawn_in(Id parent, Vec3 place);
Vec3 place_of(Id id);
/* Where a jump at the default speed has got to, which goes on below its start. */
double jump_height(double seconds);

/* Waits for the row's time, and claims. The player takes each new epoch at once. */
Verdict claim_after(double dt_ms, Vec3 place, Id parent);
/* The same, and whether the claim stood and nothing has moved the player since its last row. */
bool claim_stands(double dt_ms, Vec3 place, Id parent);
/* The last row's verdict and the last correction, for a failure's message. */
const char *last_fault(void);

/* The demo, and its inn's elevator. */
Id open_demo(void);

#define SHIP HOUSE
/* A plain at `ground_y`, and a model whose deck is at its local height 0, `half_length` each way
 * along x and 4 m along z. It has a door 6 m wide in its -z side, and its -x end is open. */
void open_shipyard(double ground_y, double half_length);
/* Starts a new world with the ship there. */
void ship_launch(Vec3 position);
void ship_move(Vec3 position);

#endif
