/* A ferry on the stage, for the tests of riders. Its id is HOUSE. */
#ifndef FOOTING_TESTS_FERRY_H
#define FOOTING_TESTS_FERRY_H

#include "tests/support/house.h"
#include "world/frame/frame.h"

#define FERRY_DROP 20.0 /* metres from the deck to the ground, where a test needs a long fall */

extern Frame *ferry;
extern Vec3 ferry_velocity;
extern double ferry_spin; /* degrees a second */

/* A deck of 20 m by 8 at local height 1, with a door in its -z side and an open stern. */
void ferry_launch(double ground_y, double ground_to, Vec3 position);

/* Lets one row's time pass, and moves the ferry by that. */
void ferry_sail(void);

void ferry_board_at(double x, double z);

/* A claim or a walk. With no parent, a position is relative to the stage. */
Verdict ferry_row(bool claims, Vec3 vector, Id parent);

#endif
