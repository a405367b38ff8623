/* Finds where one MessagePack message ends, and refuses it as soon as it can't fit its limits.
 * msgpack-c allocates for whatever count a header declares, so nothing is unpacked until this has
 * passed it. A scanner holds no memory, and reads each byte at most once however it arrives. */
#ifndef FOOTING_PROTOCOL_BOUNDS_H
#define FOOTING_PROTOCOL_BOUNDS_H

#include <stddef.h>
#include <stdint.h>

/* Arrays and maps within one another. msgpack-c unpacks no more than 32. */
#define BOUNDS_MAX_DEPTH 24

typedef enum {
    BOUNDS_MORE,     /* the message isn't all there yet */
    BOUNDS_COMPLETE, /* it is the first `length` bytes */
    BOUNDS_TOO_LARGE,
    BOUNDS_TOO_DEEP,
    BOUNDS_INVALID,
} BoundsStatus;

typedef struct {
    size_t limit;                /* the largest message, in bytes */
    uint64_t length;             /* where the next value starts */
    uint64_t values;             /* declared so far; unpacking takes one msgpack_object for each */
    uint64_t owed;               /* values declared but not yet seen */
    unsigned depth, depth_limit; /* the limit may be lowered after bounds_start */
    uint64_t closes_at[BOUNDS_MAX_DEPTH]; /* `owed` once each open container is complete */
} Bounds;

/* Readies the scanner for a message. Call it again after each complete one. */
void bounds_start(Bounds *bounds, size_t limit);

/* `bytes` is all that has arrived, from the message's first byte; it may have moved, and may run
 * on into later messages. After BOUNDS_MORE, call again with more. A refusal is final, since the
 * stream can't be followed past it. */
BoundsStatus bounds_scan(Bounds *bounds, const void *bytes, size_t size);

/* A refusal in words, such as "the message is nested too deeply". */
const char *bounds_reason(BoundsStatus status);

#endif
