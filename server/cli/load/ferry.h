/* A ferry that plies between two berths, and its passengers. Each has a twin that `walk` leads in
 * a scratch instance, as a player's own machine would, and claims where the twin went. */
#ifndef FOOTING_CLI_LOAD_FERRY_H
#define FOOTING_CLI_LOAD_FERRY_H

#include "cli/load/report.h"

typedef struct Ferry Ferry;

/* Borrows all that it is given. Close `*ferry` even after a failure. */
bool ferry_open(Ferry **ferry, Load *load, FootingClient *client, Tally *tally, Error *error);
/* Moves it on by a beat, in which a manual clock went `ticks`, and waits for the answers. */
bool ferry_beat(Ferry *ferry, int64_t ticks, Error *error);
/* Sends the removal of what it added, without waiting, and frees it. NULL is fine. */
void ferry_close(Ferry *ferry);

#endif
