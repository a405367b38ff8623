/* A client that tries to get its body through the level, with one trick after another. It takes
 * every correction and new epoch, so that its rows count. It owns no memory. */
#ifndef FOOTING_TESTS_CHEATER_H
#define FOOTING_TESTS_CHEATER_H

#include "base/random.h"
#include "tests/support/oracle.h"
#include "world/world.h"

typedef struct {
    Id id;
    BodySettings settings;
    Vec3 feet;
    int64_t seq, epoch;
    size_t trick;
    int rows_left;
    Vec3 aim; /* of length 1 */
} Cheater;

typedef struct {
    Row row;
    bool walks; /* the row is for world_walk, not world_move */
    const char *trick;
} Attempt;

/* One of several sizes of body, which passes through other bodies. */
BodySettings cheater_settings(Random *random);
Cheater cheater_begin(const BodyView *body);
/* The oracle shows it where the nearby walls are. */
Attempt cheater_attempt(Cheater *cheater, const Oracle *oracle, Random *random);
void cheater_learn(Cheater *cheater, const RowResult *result);
Vec3 cheater_centre(const Cheater *cheater);

#endif
