#include "service/limits.h"

#include <string.h>

#include "protocol/bounds.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define DAY_MS ((size_t)86400000)
#define FIELD(name) #name, offsetof(Limits, name)

const Limit LIMITS[] = {
    {FIELD(message_bytes), KIB, GIB, 8 * MIB},
    {FIELD(message_depth), 8, BOUNDS_MAX_DEPTH, BOUNDS_MAX_DEPTH},
    {FIELD(hello_bytes), 2 * KIB, MIB, 4 * KIB},
    {FIELD(hello_ms), 1, 3600000, 5000},
    {FIELD(hello_tries), 1, 1000000, 16},
    {FIELD(admin_connections), 1, 100000, 256},
    {FIELD(rows_per_call), 1, 10000000, 100000},
    {FIELD(ticks_per_step), 1, 10000000, 100000},
    {FIELD(bodies_per_list), 1, 1000000, 100000},
    {FIELD(objects_per_call), 1, 1000000, 10000},
    {FIELD(connections), 1, 1000000, 10000},
    {FIELD(worlds), 1, 1000000, 10000},
    {FIELD(bodies_per_world), 1, 10000000, 1000000},
    {FIELD(objects_per_world), 1, 10000000, 1000000},
    {FIELD(buildings_per_world), 1, 1000000, 100000},
    {FIELD(vehicles_per_world), 1, 1000000, 100000},
    {FIELD(subscriptions), 1, 1000000, 10000},
    {FIELD(events_per_tick), 1, 10000000, 250000},
    {FIELD(stream_backlog_bytes), KIB, GIB, 8 * MIB},
    {FIELD(reply_backlog_bytes), KIB, GIB, 16 * MIB},
    {FIELD(buffer_bytes), MIB, 1024 * GIB, 256 * MIB},
    {FIELD(recording_bytes), KIB, 1024 * GIB, 4 * GIB},
    {FIELD(recording_folder_bytes), KIB, 65536 * GIB, 16 * GIB},
    {FIELD(correction_bytes), 4 * KIB, 1024 * GIB, 128 * MIB},
    {FIELD(correction_keep_ms), 0, 3650 * DAY_MS, 7 * DAY_MS},
    {FIELD(correction_backlog_bytes), KIB, GIB, MIB},
    {0},
};

size_t limit_get(const Limits *limits, const Limit *limit)
{
    size_t value;
    memcpy(&value, (const char *)limits + limit->offset, sizeof value);
    return value;
}

void limit_put(Limits *limits, const Limit *limit, size_t value)
{
    memcpy((char *)limits + limit->offset, &value, sizeof value);
}

Limits limits_default(void)
{
    Limits limits = {0};
    for (const Limit *limit = LIMITS; limit->name; limit++)
        limit_put(&limits, limit, limit->usual);
    return limits;
}
