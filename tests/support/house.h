/* Draws one model as OBJ text, and opens a stage with it on a plain. */
#ifndef FOOTING_TESTS_HOUSE_H
#define FOOTING_TESTS_HOUSE_H

#include "tests/support/stage.h"

#define HOUSE 50

/* `tags` is what stands in the brackets, such as "room=hall,ceiling=2.4". */
void house_quad(const char *tags, Vec3 a, Vec3 b, Vec3 c, Vec3 d);
void house_floor(const char *tags, double y, double min_x, double max_x, double min_z,
                 double max_z);
/* `kind` is wall, door or open. */
void house_edge(const char *kind, Vec3 from, Vec3 to);

/* The model is called "house". With `fixed`, it stands at the stage's origin with the id HOUSE. The
 * plain lies at `ground_y`, and reaches `ground_to` along x. */
void house_open(bool fixed, double ground_y, double ground_to);

#endif
