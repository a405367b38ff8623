#include "net/framing.h"

#include <stdlib.h>

#include "commands/rpc.h"
#include "wire/message.h"

/* The least room that is offered to a read, in bytes. */
#define READ_SIZE 4096
/* And the most by which a large message's room runs ahead of it. */
#define LARGEST_READ (64 << 10)

void inbox_start(Inbox *inbox, size_t message_bytes, size_t message_depth)
{
    bounds_start(&inbox->bounds, message_bytes);
    inbox->bounds.depth_limit = (unsigned)message_depth;
}

void inbox_free(Inbox *inbox)
{
    free(inbox->bytes.items);
    inbox->bytes.items = NULL;
    inbox->bytes.count = inbox->bytes.capacity = inbox->taken = 0;
}

uv_buf_t inbox_room(Inbox *inbox)
{
    /* It doubles while reads fill it, so that quiet connections hold little. */
    size_t filled = inbox->bytes.count == inbox->bytes.capacity ? 2 * inbox->bytes.count : 0;
    filled = filled < LARGEST_READ ? filled : LARGEST_READ;
    size_t wanted = filled > READ_SIZE ? filled : READ_SIZE;
    if (inbox->taken) {
        Text rest = inbox_rest(inbox);
        memmove(inbox->bytes.items, rest.bytes, rest.size);
        inbox->bytes.count = rest.size;
        inbox->taken = 0;
    }
    if (!ARRAY_RESERVE(&inbox->bytes, inbox->bytes.count + wanted))
        return (uv_buf_t){0};
    return (uv_buf_t){.base = inbox->bytes.items + inbox->bytes.count,
                      .len = inbox->bytes.capacity - inbox->bytes.count};
}

bool inbox_has_plenty(const Inbox *inbox)
{
    /* What is known of a large message then doubles with each turn. */
    return inbox_rest(inbox).size >= 2 * (LARGEST_READ + inbox->bounds.length);
}

static void explain(const Inbox *inbox, BoundsStatus status, Error *error)
{
    if (status == BOUNDS_TOO_LARGE)
        error_set(error, ERROR_LIMIT, "%s: the most is %zu bytes (limits.message_bytes)",
                  bounds_reason(status), inbox->bounds.limit);
    else if (status == BOUNDS_TOO_DEEP)
        error_set(error, ERROR_LIMIT, "%s: the most is %u levels (limits.message_depth)",
                  bounds_reason(status), inbox->bounds.depth_limit);
    else
        error_set(error, ERROR_BAD_MESSAGE, "%s", bounds_reason(status));
}

InboxStatus inbox_scan(Inbox *inbox, Error *error)
{
    Text rest = inbox_rest(inbox);
    if (!rest.size)
        return INBOX_WAITING;
    if (!rpc_may_begin(rest.bytes[0])) {
        error_set(error, ERROR_BAD_MESSAGE,
                  "not MessagePack-RPC: a message is an array, and this begins with byte 0x%02x",
                  (unsigned char)rest.bytes[0]);
        return INBOX_BROKEN;
    }
    BoundsStatus status = bounds_scan(&inbox->bounds, rest.bytes, rest.size);
    if (status == BOUNDS_MORE)
        return INBOX_WAITING;
    if (status != BOUNDS_COMPLETE) {
        explain(inbox, status, error);
        return INBOX_BROKEN;
    }
    return INBOX_MESSAGE;
}

bool inbox_take(Inbox *inbox, msgpack_zone *zone, Pacer *pacer, Value *message, Error *error)
{
    size_t length = inbox->bounds.length;
    if (!message_unpack((Text){inbox_rest(inbox).bytes, length}, zone, pacer, message, error))
        return false;
    inbox->taken += length;
    inbox_start(inbox, inbox->bounds.limit, inbox->bounds.depth_limit);
    return true;
}
