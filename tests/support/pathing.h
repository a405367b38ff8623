/* Paths and followers on the stage, with its settings and in its coordinates. */
#ifndef FOOTING_TESTS_PATHING_H
#define FOOTING_TESTS_PATHING_H

#include "nav/followers.h"
#include "nav/planner.h"
#include "tests/support/stage.h"

extern TileCache *stage_tiles;

/* For a test's `.init` and `.fini`. The stage is 10 km from the origin, and its bodies are of the
 * default size and meet objects and each other. */
void pathing_begin(void);
void pathing_end(void);

/* As the method gives it, or empty. It lasts until the next. */
const NavPath *path_between(Vec3 from, Vec3 to);
static inline bool has_path(Vec3 from, Vec3 to)
{
    return path_between(from, to)->count > 0;
}

void put_body(Id id, Vec3 position);
void put_box(Id id, Vec3 min, Vec3 max, bool solid);
Vec3 body_place(Id id);
void send_to(Id id, Vec3 position);
void send_after(Id id, Id target);
void follow_for(int ticks);
/* Until `reached` or `no_path` has been sent that often in all. It gives the seconds that it took,
 * and fails the test after `most`. */
double follow_until(int events, double most);
/* Fails the test unless the body gets there. */
double assert_reaches(Id id, Vec3 position, double most_seconds);

#endif
