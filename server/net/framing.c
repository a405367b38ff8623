#include "net/framing.h"

#include <stdlib.h>

#include "commands/rpc.h"
#include "wire/message.h"

/* In bytes: the least room offered to a read, and the most that a trimmed inbox keeps. */
#define READ_SIZE (64 << 10)
#define KEPT_CAPACITY (1 << 20)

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

void inbox_trim(Inbox *inbox)
{
    if (inbox->bytes.capacity > KEPT_CAPACITY && !inbox_rest(inbox).size)
        inbox_free(inbox);
}

uv_buf_t inbox_room(Inbox *inbox)
{
    if (inbox->taken) {
        Text rest = inbox_rest(inbox);
        memmove(inbox->bytes.items, rest.bytes, rest.size);
        inbox->bytes.count = rest.size;
        inbox->taken = 0;
    }
    if (!ARRAY_RESERVE(&inbox->bytes, inbox->bytes.count + READ_SIZE))
        return (uv_buf_t){0};
    return (uv_buf_t){.base = inbox->bytes.items + inbox->bytes.count,
                      .len = inbox->bytes.capacity - inbox->bytes.count};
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

InboxStatus inbox_take(Inbox *inbox, msgpack_zone *zone, Value *message, Error *error)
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
    size_t length = inbox->bounds.length;
    if (!message_unpack((Text){rest.bytes, length}, zone, message, error))
        return INBOX_BROKEN;
    inbox->taken += length;
    inbox_start(inbox, inbox->bounds.limit, inbox->bounds.depth_limit);
    return INBOX_MESSAGE;
}
