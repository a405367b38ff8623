/* Unpacks one message of MessagePack-RPC. The rows of `move` and `walk` are nearly all of a game's
 * traffic, and are read once, so they stay where they are, as a VALUE_PACKED_LIST. */
#ifndef FOOTING_WIRE_MESSAGE_H
#define FOOTING_WIRE_MESSAGE_H

#include "base/error.h"
#include "base/pacer.h"
#include "wire/value.h"

enum {
    MESSAGE_REQUEST,
    MESSAGE_RESPONSE,
    MESSAGE_NOTIFICATION
};

/* `bytes` are exactly what bounds_scan found complete. The message points into them and the zone.
 */
bool message_unpack(Text bytes, msgpack_zone *zone, Pacer *pacer, Value *message, Error *error);

#endif
