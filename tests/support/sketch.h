/* An OBJ file that a test draws from boxes and domes, in the folder of level_files.h. */
#ifndef FOOTING_TESTS_SKETCH_H
#define FOOTING_TESTS_SKETCH_H

#include "tests/support/level_files.h"

/* One with no height is a single face, which faces up. */
void sketch_box(Box box, bool is_inward);
/* One face, which rises along x. */
void sketch_ramp(Box box);
/* Round the origin, from the top down to this angle. */
void sketch_dome(double radius, int degrees, bool is_inward);
/* A floor at y = 0 that reaches 10 m each way, on a slab 2.5 m thick. It has walls of 3 m round it,
 * and crates of 1 m on it. */
void sketch_yard(void);

/* Writes what was drawn, returns the path, and begins anew. */
const char *sketch_save(const char *name);

#endif
