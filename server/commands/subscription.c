#include "commands/subscription.h"

#include "commands/rpc.h"

/* [id, x, y, z, parent, local], and then a rotation if it has one */
enum {
    ROW_LENGTH = 6,
    ROW_SIZE = 1 + 5 * NUMBER_SIZE + VECTOR_SIZE + ROTATION_SIZE
};

/* Rows that are written between two looks at the courier's load. */
#define ROWS_AT_ONCE 128
/* Beyond these, the processor sees for itself that a list is being read in order. */
#define MEMBERS_PREPARED 128

void bulletin_free(Bulletin *bulletin)
{
    snapshot_free(&bulletin->snapshot);
    event_log_free(&bulletin->log);
    free(bulletin->events.items);
    news_free(&bulletin->news);
    writer_free(&bulletin->courier.out);
}

/* `more_keys` is how many the caller adds. */
static Map begin_notification(const Subscription *subscription, Bulletin *bulletin,
                              const char *method, uint16_t more_keys)
{
    const Instance *instance = bulletin->instance;
    Map map = rpc_notify(&bulletin->courier.out, method, instance->axes, 3 + more_keys);
    map_integer(&map, "sub", subscription->id);
    map_text(&map, "world", instance->name);
    map_integer(&map, "tick", (int64_t)world_ticks(instance->world));
    return map;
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

static void write_rows(Writer *writer, Bulletin *bulletin)
{
    Numbers rows = bulletin->news.rows;
    write_array(writer, rows.count);
    for (size_t first = 0; first < rows.count; first += ROWS_AT_ONCE) {
        size_t count = rows.count - first < ROWS_AT_ONCE ? rows.count - first : ROWS_AT_ONCE;
        courier_lighten(&bulletin->courier);
        char *at = writer_room(writer, count * ROW_SIZE);
        if (!at)
            return;
        writer_advance(writer, put_rows(at, &bulletin->snapshot, rows.items + first, count));
    }
}

static void write_id(Courier *courier, Id id)
{
    courier_lighten(courier);
    write_integer(&courier->out, id);
}

static bool send_positions(Subscription *subscription, Bulletin *bulletin)
{
    Picture *picture = &subscription->picture;
    News *news = &bulletin->news;
    bool first = !picture->told;
    if ((first || bulletin->snapshot.changed > picture->told) &&
        !news_gather(news, &bulletin->snapshot, subscription->range, picture))
        return false;
    picture->told = bulletin->snapshot.tick;
    if (!first && !news->rows.count && !news->gone.count)
        return true;
    Map map = begin_notification(subscription, bulletin, "positions", 3);
    write_rows(map_key(&map, "rows"), bulletin);
    write_array(map_key(&map, "gone"), news->gone.count);
    for (size_t i = 0; i < news->gone.count; i++)
        write_id(&bulletin->courier, news->gone.items[i]);
    write_array(map_key(&map, "entered"), news->entered_count);
    for (size_t i = 0; i < news->entered_count; i++)
        write_id(&bulletin->courier, news_entered(&bulletin->news, &bulletin->snapshot, i));
    return true;
}

static int compare_numbers(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/* Those in range, and those of the centre and of whoever crossed the edge; unsorted, with
 * repeats. */
static bool gather_near_events(const Range *range, Bulletin *bulletin)
{
    const EventLog *log = &bulletin->log;
    Numbers *found = &bulletin->events;
    bool ok = spots_near(&log->spots, range->centre, range->radius, found);
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (range_holds(range, log->events.items[found->items[i]].position))
            found->items[kept++] = found->items[i];
    found->count = kept;
    ok = ok && event_log_about(log, range->around, found);
    for (size_t i = 0; ok && i < bulletin->news.entered_count; i++)
        ok = event_log_about(log, news_entered(&bulletin->news, &bulletin->snapshot, i), found);
    for (size_t i = 0; ok && i < bulletin->news.gone.count; i++)
        ok = event_log_about(log, bulletin->news.gone.items[i], found);
    return ok;
}

/* Fills the bulletin's `events`, in the order in which they happened. */
static bool select_events(const Subscription *subscription, Bulletin *bulletin)
{
    Numbers *events = &bulletin->events;
    size_t next = subscription->events_before, count = bulletin->log.events.count;
    if (!subscription->range.around) {
        for (; next < count; next++)
            if (!ARRAY_PUSH(events, (uint32_t)next))
                return false;
        return true;
    }
    if (count && !gather_near_events(&subscription->range, bulletin))
        return false;
    if (events->count)
        qsort(events->items, events->count, sizeof *events->items, compare_numbers);
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++)
        if (events->items[i] >= next) {
            events->items[kept++] = events->items[i];
            next = (size_t)events->items[i] + 1;
        }
    events->count = kept;
    return true;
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

static void send_events(Subscription *subscription, Bulletin *bulletin)
{
    if (!bulletin->events.count && !subscription->lost_events)
        return;
    Map map = begin_notification(subscription, bulletin, "events", 2);
    Writer *writer = map_key(&map, "events");
    write_array(writer, bulletin->events.count);
    for (size_t i = 0; i < bulletin->events.count; i++) {
        courier_lighten(&bulletin->courier);
        Map event = write_map(writer, map.axes);
        event_describe(&event, &bulletin->log.events.items[bulletin->events.items[i]]);
        map_integer(&event, "number", ++subscription->last_event);
    }
    map_integer(&map, "lost", subscription->lost_events);
    subscription->lost_events = 0;
}

void subscription_prepare(const Subscription *subscription)
{
    __builtin_prefetch(subscription->peer);
    __builtin_prefetch(&subscription->peer->offer);
    Numbers members = subscription->picture.members;
    for (size_t i = 0; i < members.count && i < MEMBERS_PREPARED; i += 64 / sizeof *members.items)
        __builtin_prefetch(&members.items[i]);
}

bool subscription_update(Subscription *subscription, Bulletin *bulletin, size_t most_backlog)
{
    Courier *courier = &bulletin->courier;
    courier_address(courier, subscription->peer);
    bool skips = courier_is_backed_up(courier, most_backlog);
    bulletin->events.count = 0;
    news_clear(&bulletin->news);
    if (!news_note_departures(&bulletin->news, &bulletin->snapshot, &subscription->picture) ||
        (!skips && !send_positions(subscription, bulletin)) ||
        !select_events(subscription, bulletin))
        courier->out.failed = true;
    if (skips)
        lose_events(subscription, bulletin->events.count);
    else
        send_events(subscription, bulletin);
    lose_dropped_events(subscription, &bulletin->log);
    return !skips;
}

void subscription_announce_end(Subscription *subscription, Bulletin *bulletin, const char *reason)
{
    courier_address(&bulletin->courier, subscription->peer);
    Map map = begin_notification(subscription, bulletin, "unsubscribed", 1);
    map_text(&map, "reason", reason);
}
