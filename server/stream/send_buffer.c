#include "stream/send_buffer.h"

/* In bytes: enough that a system call is little of a write's cost, and well within the cache. */
#define BATCH_SIZE (100 << 10)

static void hand_over(Writer *out, Peer *peer, bool is_long)
{
    Text all = {out->bytes.items, out->bytes.count};
    /* A peer whose stream has a hole can't be served any longer, so its transport drops it. */
    peer->out.failed |= out->failed;
    bool may_pass =
        !is_long && peer->offer && !peer->out.failed && !peer->out.bytes.count && !peer->sending;
    size_t taken = may_pass ? peer->offer(peer, all) : 0;
    if (is_long)
        writer_take(&peer->out, out);
    else if (taken < all.size)
        write_bytes(&peer->out, all.bytes + taken, all.size - taken);
    if (taken < all.size || peer->out.failed)
        peer->wake(peer);
}

void send_buffer_deliver(SendBuffer *buffer)
{
    Writer *out = &buffer->out;
    if (buffer->peer && (out->bytes.count || out->failed))
        hand_over(out, buffer->peer, buffer->pacing != NULL);
    if (buffer->pacing)
        writer_free(out);
    writer_clear(out);
    buffer->pacing = NULL;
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
        send_buffer_deliver(buffer);
    return peer_backlog(buffer->peer) >= most;
}
