/* Carries a tick's notifications to their peers. All are written in one small buffer, which stays
 * in the cache, and a peer is left with only what its transport can't take at once. A zeroed one is
 * empty, and its owner frees `out`. */
#ifndef FOOTING_STREAM_SEND_BUFFER_H
#define FOOTING_STREAM_SEND_BUFFER_H

#include "wire/peer.h"
#include "world/world.h"

typedef struct {
    Writer out;
    Peer *peer;          /* whom `out` is for, or NULL if that one has gone */
    const World *pacing; /* while a long message is written, with this world's pauses */
    bool may_wait;       /* a little may be left with the peer, for its transport's next turn */
} SendBuffer;

/* Hands over all that was written. The last call comes before any peer can go away. */
void send_buffer_deliver(SendBuffer *buffer);
/* The same, if there is enough for a write of its own. It may fall within a message. Within a
 * long one it pauses instead. */
void send_buffer_lighten(SendBuffer *buffer);
/* Until the next delivery, what is written is kept whole, since others may write to the peer in a
 * pause. */
void send_buffer_begin_long(SendBuffer *buffer, const World *world);
/* What is written from now on is for that peer. */
void send_buffer_address(SendBuffer *buffer, Peer *peer);
/* Whether at least that many bytes wait for its peer to read them. */
bool send_buffer_is_backed_up(SendBuffer *buffer, size_t most);

#endif
