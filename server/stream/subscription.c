#include "stream/subscription.h"

#include "geometry/simd.h"
#include "wire/message.h"

/* [id, x, y, z, parent, local], and then a rotation if it has one */
enum {
    ROW_LENGTH = 6,
    ROW_SIZE = 1 + 5 * NUMBER_SIZE + VECTOR_SIZE + ROTATION_SIZE
};

/* The most bytes of a notification before its world's name. */
#define HEADING_SIZE 64
/* Rows that are written between two looks at the send buffer's load. */
#define ROWS_AT_ONCE 128
/* A message of more rows and ids than this takes over 5 ms to write. */
#define LONG_MESSAGE 250000
/* Beyond these, the processor sees for itself that a list is being read in order. */
#define MEMBERS_PREPARED 128

void tick_data_free(TickData *tick_data)
{
    snapshot_free(&tick_data->snapshot);
    event_log_free(&tick_data->log);
    free(tick_data->events.items);
    delta_free(&tick_data->delta);
    visibility_free(&tick_data->visibility);
    writer_free(&tick_data->buffer.out);
}

static inline Writer *write_key(Writer *out, const char *key)
{
    char *at = writer_room(out, 1 + strlen(key));
    if (at)
        writer_advance(out, put_word(at, key));
    return out;
}

/* The caller adds that many more keys to the map, which may be sent off before it is complete. */
INLINE Writer *begin_notification(const Subscription *subscription, TickData *tick_data,
                                  const char *method, unsigned more_keys)
{
    Writer *out = &tick_data->buffer.out;
    char *at = writer_room(out, HEADING_SIZE);
    if (at) {
        at = put_word(put_integer(put_short_array(at, 3), MESSAGE_NOTIFICATION), method);
        at = put_tagged(put_short_array(at, 1), 0xde, 3 + more_keys, 2);
        writer_advance(out, put_word(put_integer(put_word(at, "sub"), subscription->id), "world"));
    }
    write_text(out, text_of(tick_data->channel->name));
    write_integer(write_key(out, "tick"), (int64_t)world_ticks(tick_data->channel->world));
    return out;
}

static inline char *put_position(char *at, const Entry *entry, unsigned length)
{
    const double *position = entry->position;
    at = put_integer(put_short_array(at, length), entry->id);
    return put_number(put_number(put_number(at, position[0]), position[1]), position[2]);
}

static char *put_whole_row(char *at, const Entry *entry, const Placement *whole, Axes axes)
{
    at = put_position(at, entry, ROW_LENGTH + whole->has_rotation);
    at = put_vector(put_integer(at, whole->parent), axes, whole->parent ? &whole->local : NULL);
    return whole->has_rotation ? put_rotation(at, axes, whole->rotation) : at;
}

static char *put_rows(char *at, const Snapshot *snapshot, const uint32_t *numbers, size_t count)
{
    const Entry *entries = snapshot->entries.items;
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = &entries[numbers[i]];
        if (__builtin_expect(!entry->whole, true))
            at = put_nil(put_integer(put_position(at, entry, ROW_LENGTH), 0));
        else
            at =
                put_whole_row(at, entry, &snapshot->wholes.items[entry->whole - 1], snapshot->axes);
    }
    return at;
}

static void write_rows(Writer *writer, TickData *tick_data)
{
    Numbers rows = tick_data->delta.rows;
    write_array(writer, rows.count);
    for (size_t first = 0; first < rows.count; first += ROWS_AT_ONCE) {
        size_t count = rows.count - first < ROWS_AT_ONCE ? rows.count - first : ROWS_AT_ONCE;
        send_buffer_lighten(&tick_data->buffer);
        char *at = writer_room(writer, count * ROW_SIZE);
        if (!at)
            return;
        writer_advance(writer, put_rows(at, &tick_data->snapshot, rows.items + first, count));
    }
}

static void write_id(SendBuffer *buffer, Id id)
{
    send_buffer_lighten(buffer);
    write_integer(&buffer->out, id);
}

static bool send_positions(Subscription *subscription, TickData *tick_data)
{
    KnownSet *known = &subscription->known;
    Delta *delta = &tick_data->delta;
    bool first = !known->told;
    if ((first || subscription->range.visible || tick_data->snapshot.changed > known->told) &&
        !delta_gather(delta, &tick_data->snapshot, subscription->range, known))
        return false;
    known->told = tick_data->snapshot.tick;
    if (!first && !delta->rows.count && !delta->gone.count)
        return true;
    if (delta->rows.count + delta->gone.count + delta->entered_count > LONG_MESSAGE)
        send_buffer_begin_long(&tick_data->buffer, tick_data->channel->world);
    Writer *out = begin_notification(subscription, tick_data, "positions", 3);
    write_rows(write_key(out, "rows"), tick_data);
    write_array(write_key(out, "gone"), delta->gone.count);
    for (size_t i = 0; i < delta->gone.count; i++)
        write_id(&tick_data->buffer, delta->gone.items[i]);
    write_array(write_key(out, "entered"), delta->entered_count);
    for (size_t i = 0; i < delta->entered_count; i++)
        write_id(&tick_data->buffer, delta_entered(&tick_data->delta, &tick_data->snapshot, i));
    return true;
}

static int compare_numbers(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/* Those in range, and those of the centre and of whoever crossed the edge; unsorted, with
 * repeats. */
static bool gather_near_events(const Range *range, TickData *tick_data)
{
    const EventLog *log = &tick_data->log;
    Numbers *found = &tick_data->events;
    bool ok = interest_grid_near(&log->grid, range->centre, range->radius, found);
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (range_holds(range, log->events.items[found->items[i]].position))
            found->items[kept++] = found->items[i];
    found->count = kept;
    ok = ok && event_log_about(log, range->around, found);
    for (size_t i = 0; ok && i < tick_data->delta.entered_count; i++)
        ok = event_log_about(log, delta_entered(&tick_data->delta, &tick_data->snapshot, i), found);
    for (size_t i = 0; ok && i < tick_data->delta.gone.count; i++)
        ok = event_log_about(log, tick_data->delta.gone.items[i], found);
    return ok;
}

/* Fills the tick data's `events`, in the order in which they happened. */
static bool select_events(const Subscription *subscription, TickData *tick_data)
{
    Numbers *events = &tick_data->events;
    size_t next = subscription->events_before, count = tick_data->log.events.count;
    if (!subscription->range.around) {
        for (; next < count; next++)
            if (!ARRAY_PUSH(events, (uint32_t)next))
                return false;
        return true;
    }
    if (!count)
        return true;
    if (!gather_near_events(&subscription->range, tick_data))
        return false;
    if (events->count > 1)
        qsort(events->items, events->count, sizeof *events->items, compare_numbers);
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++)
        if (events->items[i] >= next) {
            events->items[kept++] = events->items[i];
            next = (size_t)events->items[i] + 1;
        }
    events->count = kept;
    return !subscription->range.visible ||
           visibility_screen(&tick_data->visibility, &tick_data->snapshot, &tick_data->log,
                             subscription->range.around, &subscription->known,
                             tick_data->delta.gone, events);
}

static void lose_events(Subscription *subscription, size_t count)
{
    subscription->lost_events += (int64_t)count;
    subscription->last_event += (int64_t)count;
}

/* Those that the log had no room for. It can't say where they happened, so they count for all. */
static void lose_dropped_events(Subscription *subscription, const EventLog *log)
{
    size_t all = log->events.count + log->dropped;
    size_t since = all - subscription->events_before;
    lose_events(subscription, since < log->dropped ? since : log->dropped);
    subscription->events_before = 0;
}

static void send_events(Subscription *subscription, TickData *tick_data)
{
    if (!tick_data->events.count && !subscription->lost_events)
        return;
    if (tick_data->events.count * ROWS_PER_EVENT > LONG_MESSAGE)
        send_buffer_begin_long(&tick_data->buffer, tick_data->channel->world);
    Writer *out = begin_notification(subscription, tick_data, "events", 2);
    write_array(write_key(out, "events"), tick_data->events.count);
    for (size_t i = 0; i < tick_data->events.count; i++) {
        send_buffer_lighten(&tick_data->buffer);
        Map event = write_map(out, tick_data->channel->axes);
        event_describe(&event, &tick_data->log.events.items[tick_data->events.items[i]]);
        map_integer(&event, "number", ++subscription->last_event);
    }
    write_integer(write_key(out, "lost"), subscription->lost_events);
    subscription->lost_events = 0;
}

void subscription_prepare(const Subscription *subscription)
{
    __builtin_prefetch(subscription->peer);
    __builtin_prefetch(&subscription->peer->offer);
    Numbers members = subscription->known.members;
    for (size_t i = 0; i < members.count && i < MEMBERS_PREPARED; i += 64 / sizeof *members.items)
        __builtin_prefetch(&members.items[i]);
}

bool subscription_update(Subscription *subscription, TickData *tick_data, size_t most_backlog)
{
    SendBuffer *buffer = &tick_data->buffer;
    send_buffer_address(buffer, subscription->peer);
    bool skips = send_buffer_is_backed_up(buffer, most_backlog);
    tick_data->events.count = 0;
    delta_clear(&tick_data->delta);
    if (!delta_note_departures(&tick_data->delta, &tick_data->snapshot, &subscription->known) ||
        (!skips && !send_positions(subscription, tick_data)) ||
        !select_events(subscription, tick_data))
        buffer->out.failed = true;
    if (skips)
        lose_events(subscription, tick_data->events.count);
    else
        send_events(subscription, tick_data);
    lose_dropped_events(subscription, &tick_data->log);
    if (buffer->pacing)
        send_buffer_deliver(buffer);
    return !skips;
}

void subscription_announce_end(Subscription *subscription, TickData *tick_data, const char *reason)
{
    send_buffer_address(&tick_data->buffer, subscription->peer);
    Writer *out = begin_notification(subscription, tick_data, "unsubscribed", 1);
    write_text(write_key(out, "reason"), text_of(reason));
}
