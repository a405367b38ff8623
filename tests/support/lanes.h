/* A level in which things stand across lanes that run along x, and a player who walks them. */
#ifndef FOOTING_TESTS_LANES_H
#define FOOTING_TESTS_LANES_H

#include "tests/support/level_files.h"
#include "tests/support/stage.h"

/* Where a walk from x = 0 ends if nothing is in its way. */
#define FREE 9.0

/* For a suite's `.init` and `.fini`. */
void lanes_begin(void);
void lanes_end(void);

/* Writes a manifest that has the file, with those keys. */
const char *lanes_manifest(const char *file, const char *keys);
/* Opens the stage on a level, which lasts until the next. */
const Level *lanes_enter(const char *path);

/* Where the front of a body comes to rest. */
double lanes_walk(double lane);
#define expect_lane(lane, x) assert_near(lanes_walk(lane), x, 0.03)
/* Where a ray along a lane ends: for what a body would slide round. */
double lanes_cast(const Level *level, double height, double lane);

/* What the survey says of a node, and one of its texts. */
const NodeRuling *lanes_ruling(const Level *level, const char *name);
const char *lanes_word(const Level *level, uint32_t at);

#endif
