/* Bots that go round a ring of waypoints, through whatever water and pads lie on the way. Each has
 * a twin that `walk` leads in a scratch instance, and claims where the twin went. */
#ifndef FOOTING_CLI_LOAD_TOUR_H
#define FOOTING_CLI_LOAD_TOUR_H

#include "cli/load/report.h"

typedef struct Tour Tour;

/* Borrows all that it is given. Close `*tour` even after a failure. */
bool tour_open(Tour **tour, Load *load, FootingClient *client, Tally *tally, Error *error);
/* Moves it on by a beat, in which a manual clock went `ticks`, and waits for the answers. */
bool tour_beat(Tour *tour, int64_t ticks, Error *error);
/* Sends the removal of what it added, without waiting, and frees it. NULL is fine. */
void tour_close(Tour *tour);

#endif
