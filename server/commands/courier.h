/* Carries a tick's notifications to their peers. All are written in one small buffer, which stays
 * in the cache, and a peer is left with only what its transport can't take at once. A zeroed one is
 * empty, and its owner frees `out`. */
#ifndef FOOTING_COMMANDS_COURIER_H
#define FOOTING_COMMANDS_COURIER_H

#include "commands/peer.h"

typedef struct {
    Writer out;
    Peer *peer; /* whom `out` is for */
} Courier;

/* Hands over all that was written. The last call comes before any peer can go away. */
void courier_deliver(Courier *courier);
/* The same, if there is enough for a write of its own. It may fall within a message. */
void courier_lighten(Courier *courier);
/* What is written from now on is for that peer. */
void courier_address(Courier *courier, Peer *peer);
/* Whether at least that many bytes wait for its peer to read them. */
bool courier_is_backed_up(Courier *courier, size_t most);

#endif
