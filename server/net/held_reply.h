/* Responses that wait for their changes to be saved, while the connection's other calls go on. */
#ifndef FOOTING_NET_HELD_REPLY_H
#define FOOTING_NET_HELD_REPLY_H

#include "net/commit_waiters.h"
#include "wire/peer.h"

typedef struct HeldReply HeldReply;
/* A zeroed one is empty. */
typedef LIST_HEAD(, HeldReply) HeldReplies;

/* Copies the result, and responds to the peer later. False without memory. */
bool held_reply_add(HeldReplies *replies, CommitWaiters *waiters, Peer *peer, int64_t msgid,
                    Ticket ticket, const Writer *result);
/* For a connection that closes. */
void held_replies_drop(HeldReplies *replies, CommitWaiters *waiters);

#endif
