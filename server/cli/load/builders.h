/* Two bots that build a hut from boxes, each piece only if its place is free. They walk in and out
 * of it, tear it down, and begin again. */
#ifndef FOOTING_CLI_LOAD_BUILDERS_H
#define FOOTING_CLI_LOAD_BUILDERS_H

#include "cli/load/report.h"

typedef struct Builders Builders;

/* Borrows all that it is given. Close `*builders` even after a failure. */
bool builders_open(Builders **builders, Load *load, FootingClient *client, Tally *tally,
                   Error *error);
/* Moves them on by a beat, and waits for the answers. */
bool builders_beat(Builders *builders, Error *error);
/* Sends the removal of what they added, without waiting, and frees them. NULL is fine. */
void builders_close(Builders *builders);

#endif
