#include "protocol/bounds.h"

#include <stdbool.h>

/* What follows a first byte from 0xc0 to 0xdf. */
typedef struct {
    uint8_t fixed;       /* bytes that it always has, with the first; 0 if there is no such value */
    uint8_t count_bytes; /* width of the big-endian count after the first byte */
    uint8_t values_each; /* 1 for an array, 2 for a map, 0 where the count is of bytes */
} Format;

static const Format FORMATS[32] = {
    {1, 0, 0}, {0, 0, 0}, {1, 0, 0}, {1, 0, 0},              /* nil, unused, false, true */
    {2, 1, 0}, {3, 2, 0}, {5, 4, 0},                         /* bin */
    {3, 1, 0}, {4, 2, 0}, {6, 4, 0},                         /* ext */
    {5, 0, 0}, {9, 0, 0},                                    /* float */
    {2, 0, 0}, {3, 0, 0}, {5, 0, 0}, {9, 0, 0},              /* uint */
    {2, 0, 0}, {3, 0, 0}, {5, 0, 0}, {9, 0, 0},              /* int */
    {3, 0, 0}, {4, 0, 0}, {6, 0, 0}, {10, 0, 0}, {18, 0, 0}, /* fixext */
    {2, 1, 0}, {3, 2, 0}, {5, 4, 0},                         /* str */
    {3, 2, 1}, {5, 4, 1},                                    /* array */
    {3, 2, 2}, {5, 4, 2},                                    /* map */
};

typedef struct {
    uint64_t bytes; /* without the children's */
    uint64_t children;
    bool container;
} Value;

static BoundsStatus measure(const uint8_t *at, size_t available, Value *value)
{
    uint8_t first = *at;
    *value = (Value){.bytes = 1};
    if (first < 0x80 || first >= 0xe0)
        return BOUNDS_COMPLETE;
    if (first < 0xa0) {
        value->container = true;
        value->children = (uint64_t)(first & 0x0f) * (first < 0x90 ? 2 : 1);
        return BOUNDS_COMPLETE;
    }
    if (first < 0xc0) {
        value->bytes += first & 0x1f;
        return BOUNDS_COMPLETE;
    }

    Format format = FORMATS[first - 0xc0];
    if (!format.fixed)
        return BOUNDS_INVALID;
    if (available <= format.count_bytes)
        return BOUNDS_MORE;
    uint64_t count = 0;
    for (unsigned i = 1; i <= format.count_bytes; i++)
        count = count << 8 | at[i];
    value->container = format.values_each > 0;
    value->children = count * format.values_each;
    value->bytes = format.fixed + (value->container ? 0 : count);
    return BOUNDS_COMPLETE;
}

void bounds_start(Bounds *bounds, size_t limit)
{
    *bounds = (Bounds){.limit = limit, .depth_limit = BOUNDS_MAX_DEPTH, .values = 1, .owed = 1};
}

static BoundsStatus open_container(Bounds *bounds, uint64_t owed_outside, uint64_t children)
{
    /* Containers are closed only here, so that plain values pay nothing for depth. An open one
     * has kept `owed` at or above its mark, and opening a child is the only way that it rises. */
    while (bounds->depth && owed_outside < bounds->closes_at[bounds->depth - 1])
        bounds->depth--;
    if (bounds->depth == bounds->depth_limit)
        return BOUNDS_TOO_DEEP;
    bounds->closes_at[bounds->depth++] = owed_outside;
    bounds->values += children;
    return BOUNDS_COMPLETE;
}

/* Passes the numbers that rows are made of. Branches beat the table here: the processor guesses
 * them, and so needn't wait for one value's first byte to find the next. */
static inline void pass_numbers(const uint8_t *bytes, size_t size, uint64_t *length, uint64_t *owed)
{
    for (; *owed && *length < size; --*owed) {
        uint8_t first = bytes[*length];
        if (first == 0xcb)
            *length += 9;
        else if (first < 0x80)
            *length += 1;
        else if (first == 0xcd)
            *length += 3;
        else if (first == 0xca || first == 0xce)
            *length += 5;
        else if (first == 0xcc)
            *length += 2;
        else
            return;
    }
}

/* Passes short arrays of numbers, such as rows, without opening them. `depth` may be too high,
 * since containers are closed late, but then the array only takes the long way. */
static void pass_rows(Bounds *bounds, const uint8_t *bytes, size_t size, uint64_t *length,
                      uint64_t *owed)
{
    if (bounds->depth == bounds->depth_limit)
        return;
    for (; *owed && *length < size && bytes[*length] >> 4 == 9; --*owed) {
        uint64_t end = *length + 1, count = bytes[*length] & 0x0f, left = count;
        pass_numbers(bytes, size, &end, &left);
        if (left)
            return;
        bounds->values += count;
        *length = end;
    }
}

BoundsStatus bounds_scan(Bounds *bounds, const void *bytes, size_t size)
{
    uint64_t length = bounds->length, owed = bounds->owed;
    for (;;) {
        pass_numbers(bytes, size, &length, &owed);
        pass_rows(bounds, bytes, size, &length, &owed);
        /* Every value still to come takes at least a byte. The sum never falls. */
        if (length + owed > bounds->limit)
            return BOUNDS_TOO_LARGE;
        if (!owed || length >= size)
            break;
        Value value;
        BoundsStatus status = measure((const uint8_t *)bytes + length, size - length, &value);
        if (status == BOUNDS_COMPLETE && value.container)
            status = open_container(bounds, owed - 1, value.children);
        if (status == BOUNDS_MORE)
            break;
        if (status != BOUNDS_COMPLETE)
            return status;
        length += value.bytes;
        owed = owed - 1 + value.children;
    }
    bounds->length = length;
    bounds->owed = owed;
    return owed || length > size ? BOUNDS_MORE : BOUNDS_COMPLETE;
}

const char *bounds_reason(BoundsStatus status)
{
    static const char *const reasons[] = {
        [BOUNDS_MORE] = "the message is cut off",
        [BOUNDS_COMPLETE] = "the message is complete",
        [BOUNDS_TOO_LARGE] = "the message is larger than the limit",
        [BOUNDS_TOO_DEEP] = "the message is nested too deeply",
        [BOUNDS_INVALID] = "the message is not MessagePack",
    };
    return reasons[status];
}
