#include "commands/courier.h"

/* In bytes: enough that a system call is little of a write's cost, and well within the cache. */
#define BATCH_SIZE (100 << 10)

void courier_deliver(Courier *courier)
{
    Writer *out = &courier->out;
    Peer *peer = courier->peer;
    if (!out->bytes.count && !out->failed)
        return;
    Text all = {out->bytes.items, out->bytes.count};
    /* A peer whose stream has a hole can't be served any longer, so its transport drops it. */
    peer->out.failed |= out->failed;
    bool may_pass = peer->offer && !peer->out.failed && !peer->out.bytes.count && !peer->sending;
    size_t taken = may_pass ? peer->offer(peer, all) : 0;
    if (taken < all.size)
        write_bytes(&peer->out, all.bytes + taken, all.size - taken);
    if (taken < all.size || peer->out.failed)
        peer->wake(peer);
    writer_clear(out);
}

void courier_lighten(Courier *courier)
{
    if (courier->out.bytes.count >= BATCH_SIZE)
        courier_deliver(courier);
}

void courier_address(Courier *courier, Peer *peer)
{
    if (peer != courier->peer)
        courier_deliver(courier);
    courier->peer = peer;
    courier_lighten(courier);
}

bool courier_is_backed_up(Courier *courier, size_t most)
{
    if (peer_backlog(courier->peer) + courier->out.bytes.count >= most)
        courier_deliver(courier);
    return peer_backlog(courier->peer) >= most;
}
