/* Bots that drive carts round a circle, with their wheels on whatever ground is there. */
#ifndef FOOTING_CLI_LOAD_CARTS_H
#define FOOTING_CLI_LOAD_CARTS_H

#include "cli/load/report.h"

typedef struct Carts Carts;

/* Borrows all that it is given. Close `*carts` even after a failure. */
bool carts_open(Carts **carts, Load *load, FootingClient *client, Tally *tally, Error *error);
/* Moves them on by a beat, and waits for the answers. */
bool carts_beat(Carts *carts, Error *error);
/* Sends the removal of what it added, without waiting, and frees it. NULL is fine. */
void carts_close(Carts *carts);

#endif
