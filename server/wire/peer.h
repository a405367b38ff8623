/* A caller that can be sent notifications, as the methods see it. The transport owns it, and calls
 * service_forget before it frees it. */
#ifndef FOOTING_WIRE_PEER_H
#define FOOTING_WIRE_PEER_H

#include "wire/writer.h"

typedef struct Peer Peer;
struct Peer {
    Writer out;           /* whole messages that wait for the transport */
    size_t sending;       /* bytes that the transport took from `out` and has not yet sent */
    size_t held;          /* bytes of responses that wait for their changes to be saved */
    size_t subscriptions; /* how many it holds, in all worlds */
    size_t untold;        /* of those, how many have yet to hear of their world's last tick */
    bool is_stranger;     /* it has yet to show the game token */
    /* Responds with the result once that commit is done. False without memory. */
    bool (*hold)(Peer *, int64_t msgid, uint64_t ticket, const Writer *result);
    void (*wake)(Peer *); /* told when `out` has grown; it must not call back at once */
    /* Told why a row got the verdict "invalid", for the log. It may be NULL. */
    void (*hear_invalid_row)(Peer *, const char *reason);
    /* Sends what it can of `out` and then of `bytes` without waiting, and returns how much of the
     * latter. It comes only while `sending` is 0, and must not call back. It may be NULL. */
    size_t (*offer)(Peer *, Text bytes);
};

static inline size_t peer_backlog(const Peer *peer)
{
    return peer->out.bytes.count + peer->sending + peer->held;
}

#endif
