/* The bytes that a connection has received, and the messages in them. A zeroed one needs
 * inbox_start, and its owner calls inbox_free. */
#ifndef FOOTING_NET_FRAMING_H
#define FOOTING_NET_FRAMING_H

#include <uv.h>

#include "base/array.h"
#include "base/error.h"
#include "base/pacer.h"
#include "protocol/bounds.h"
#include "wire/value.h"

typedef struct {
    ARRAY(char) bytes;
    size_t taken; /* where the next message begins */
    Bounds bounds;
} Inbox;

typedef enum {
    INBOX_MESSAGE,
    INBOX_WAITING, /* the next message isn't all there, or hasn't begun */
    INBOX_BROKEN,  /* the stream can't be followed any further */
} InboxStatus;

/* Sets the limits, at the start or between two messages. */
void inbox_start(Inbox *inbox, size_t message_bytes, size_t message_depth);
void inbox_free(Inbox *inbox);

/* Room to read into, empty without memory. Add what was read to `bytes.count`. */
uv_buf_t inbox_room(Inbox *inbox);
/* Whether what has arrived should be looked at before more is read. */
bool inbox_has_plenty(const Inbox *inbox);

/* Finds the next message's end. After INBOX_MESSAGE, `bounds` describes it until it is taken. */
InboxStatus inbox_scan(Inbox *inbox, Error *error);
/* That message points into the zone and the inbox, and lasts until the next call on either. If it
 * can't be unpacked, the stream is broken. */
bool inbox_take(Inbox *inbox, msgpack_zone *zone, Pacer *pacer, Value *message, Error *error);

/* What has arrived and was not taken. */
static inline Text inbox_rest(const Inbox *inbox)
{
    size_t size = inbox->bytes.count - inbox->taken;
    return (Text){size ? inbox->bytes.items + inbox->taken : "", size};
}

#endif
