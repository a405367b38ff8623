#include "stream/send_buffer.h"

/* In bytes: enough that a system call is little of a write's cost, and well within the cache. */
#define BATCH_SIZE (100 << 10)
/* Less than this may wait for the peer's other worlds, so that one write serves them all. */
#define SHARED_SIZE (48 << 10)

static bool is_worth_offering(const Peer *peer, size_t size, bool may_wait)
{
    size_t waiting = peer->out.bytes.count;
    if (!peer->offer || peer->out.failed || peer->sending || waiting >= SHARED_SIZE)
        return false;
    return may_wait && peer->subscriptions > 1 ? waiting + size >= SHARED_SIZE : waiting + size > 0;
}

static void deliver(SendBuffer *buffer, bool may_wait)
{
    Writer *out = &buffer->out;
    Text all = {out->bytes.items, out->bytes.count};
    Peer *peer = buffer->peer;
    if (peer) {
        /* A peer whose stream has a hole can't be served any longer, so its transport drops it. */
        peer->out.failed |= out->failed;
        bool is_offered = !buffer->pacing && is_worth_offering(peer, all.size, may_wait);
        size_t taken = is_offered ? peer->offer(peer, all) : 0;
        if (buffer->pacing)
            writer_take(&peer->out, out);
        else if (taken < all.size)
            write_bytes(&peer->out, all.bytes + taken, all.size - taken);
        if (taken < all.size || peer->out.failed)
            peer->wake(peer);
    }
    if (buffer->pacing)
        writer_free(out);
    writer_clear(out);
    buffer->pacing = NULL;
}

void send_buffer_deliver(SendBuffer *buffer)
{
    /* Without anything for it, its peer may be gone. */
    if (buffer->out.bytes.count || buffer->out.failed || buffer->pacing)
        deliver(buffer, buffer->may_wait);
}

void send_buffer_lighten(SendBuffer *buffer)
{
    if (buffer->pacing)
        world_pause(buffer->pacing);
    else if (buffer->out.bytes.count >= BATCH_SIZE)
        send_buffer_deliver(buffer);
}

void send_buffer_begin_long(SendBuffer *buffer, const World *world)
{
    if (buffer->pacing)
        return;
    send_buffer_deliver(buffer);
    buffer->pacing = world;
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
        deliver(buffer, false);
    return peer_backlog(buffer->peer) >= most;
}
