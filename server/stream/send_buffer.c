#include "stream/send_buffer.h"

/* In bytes: enough that a system call is little of a write's cost, and well within the cache. */
#define BATCH_SIZE (100 << 10)

void send_buffer_deliver(SendBuffer *buffer)
{
    Writer *out = &buffer->out;
    Peer *peer = buffer->peer;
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

void send_buffer_lighten(SendBuffer *buffer)
{
    if (buffer->out.bytes.count >= BATCH_SIZE)
        send_buffer_deliver(buffer);
}

void send_buffer_address(SendBuffer *buffer, Peer *peer)
{
    if (peer != buffer->peer)
        send_buffer_deliver(buffer);
    buffer->peer = peer;
    send_buffer_lighten(buffer);
}

bool send_buffer_is_backed_up(SendBuffer *buffer, size_t most)
{
    if (peer_backlog(buffer->peer) + buffer->out.bytes.count >= most)
        send_buffer_deliver(buffer);
    return peer_backlog(buffer->peer) >= most;
}
