/* The random choices of a player who attacks the manor, on the ground or under way. */
#ifndef FOOTING_TESTS_SIEGE_H
#define FOOTING_TESTS_SIEGE_H

#include "base/random.h"
#include "tests/support/manor.h"

/* Within `across` of the up axis, and between two heights. */
Vec3 siege_scatter(Random *dice, double across, double low, double high);
/* Gives the stage's settings another size and jump, and sometimes flight. */
void siege_choose_body(Random *dice);

/* Fails the test if a row crossed a wall, or too few tried to. A long run prints its counts. */
void siege_report(const char *name, size_t rows, size_t crossings, size_t stopped);

#endif
