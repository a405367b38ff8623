#include "commands/subscription.h"

#include "commands/rpc.h"

void bulletin_free(Bulletin *bulletin)
{
    snapshot_free(&bulletin->snapshot);
    event_log_free(&bulletin->log);
    free(bulletin->near.items);
    free(bulletin->rows.items);
    free(bulletin->events.items);
    free(bulletin->entered.items);
    free(bulletin->gone.items);
}

/* A peer whose stream has a hole can't be served any longer, so its transport drops it. */
static void give_up(Peer *peer)
{
    peer->out.failed = true;
    peer->wake(peer);
}

static Map begin_notification(const Subscription *subscription, const Bulletin *bulletin,
                              const char *method)
{
    const Instance *instance = bulletin->instance;
    Map map = rpc_notify(subscription->peer, method, instance->axes);
    map_integer(&map, "sub", subscription->id);
    map_text(&map, "world", instance->name);
    map_integer(&map, "tick", (int64_t)world_ticks(instance->world));
    return map;
}

/* The entries in range, or NULL when memory runs out. */
static const Numbers *find_in_range(const Subscription *subscription, Bulletin *bulletin)
{
    const Range *range = &subscription->range;
    if (!range->around)
        return &bulletin->snapshot.everything;
    bulletin->near.count = 0;
    if (!subscription->orphaned &&
        !spots_within(&bulletin->snapshot.spots, range->centre, range->radius, &bulletin->near))
        return NULL;
    return &bulletin->near;
}

/* An id that was removed and spawned again may have changed slots, and then it isn't gone. */
static void keep_those_that_returned(Bulletin *bulletin)
{
    ids_sort(&bulletin->entered);
    size_t count = 0;
    for (size_t i = 0; i < bulletin->gone.count; i++)
        if (!ids_contain(&bulletin->entered, bulletin->gone.items[i]))
            bulletin->gone.items[count++] = bulletin->gone.items[i];
    bulletin->gone.count = count;
}

static void mark_members(const Subscription *subscription, const Snapshot *snapshot)
{
    const Member *members = subscription->members.items;
    for (size_t i = 0, count = subscription->members.count; i < count; i++) {
        Entry *entry = snapshot_entry(snapshot, members[i].entry);
        entry->marked = entry->id == members[i].id;
    }
}

/* Fills `rows` and `entered`, and takes the mark from each member that is still in range. */
static bool find_news(const Numbers *now, uint64_t told, Bulletin *bulletin)
{
    uint32_t *rows = bulletin->rows.items;
    size_t count = 0, size = 0;
    for (const uint32_t *number = now->items; number < now->items + now->count; number++) {
        Entry *entry = snapshot_entry(&bulletin->snapshot, *number);
        if (!entry->marked && !ARRAY_PUSH(&bulletin->entered, entry->id))
            return false;
        if (!entry->marked || entry->changed > told) {
            rows[count++] = *number;
            size += entry->row_size;
        }
        entry->marked = false;
    }
    bulletin->rows.count = count;
    bulletin->rows_size = size;
    return true;
}

/* Fills `gone`, and leaves no mark, also when memory runs out. */
static bool find_gone(const Subscription *subscription, Bulletin *bulletin)
{
    bool ok = true;
    const Member *members = subscription->members.items;
    for (size_t i = 0, count = subscription->members.count; i < count; i++) {
        Entry *entry = snapshot_entry(&bulletin->snapshot, members[i].entry);
        if (entry->marked || entry->id != members[i].id) {
            entry->marked = false;
            ok = ok && ARRAY_PUSH(&bulletin->gone, members[i].id);
        }
    }
    return ok;
}

/* Fills the bulletin's `rows`, `entered` and `gone`, and makes those in range the members. It
 * compares with what the peer was last told, so skipped ticks need no other care. */
static bool compare_members(Subscription *subscription, Bulletin *bulletin)
{
    const Numbers *now = find_in_range(subscription, bulletin);
    if (!now || !ARRAY_RESERVE(&bulletin->rows, now->count) ||
        !ARRAY_RESERVE(&subscription->members, now->count))
        return false;
    mark_members(subscription, &bulletin->snapshot);
    bool ok = !now->count || find_news(now, subscription->told, bulletin);
    if (ok && !bulletin->entered.count && now->count == subscription->members.count)
        return true;
    if (!find_gone(subscription, bulletin) || !ok)
        return false;
    if (bulletin->gone.count)
        keep_those_that_returned(bulletin);

    Member *members = subscription->members.items;
    for (size_t i = 0; i < now->count; i++)
        members[i] =
            (Member){snapshot_entry(&bulletin->snapshot, now->items[i])->id, now->items[i]};
    subscription->members.count = now->count;
    return true;
}

static void write_ids(Writer *writer, const Ids *ids)
{
    write_array(writer, ids->count);
    for (size_t i = 0; i < ids->count; i++)
        write_integer(writer, ids->items[i]);
}

static void write_rows(Writer *writer, const Bulletin *bulletin)
{
    write_array(writer, bulletin->rows.count);
    char *at = writer_room(writer, bulletin->rows_size + SHORT_POSITION_SIZE);
    if (!at)
        return;
    const uint32_t *rows = bulletin->rows.items;
    for (size_t i = 0, count = bulletin->rows.count; i < count; i++)
        at = put_entry(at, snapshot_entry(&bulletin->snapshot, rows[i]));
    writer_advance(writer, at);
}

static bool send_positions(Subscription *subscription, Bulletin *bulletin)
{
    bool first = !subscription->told;
    if (!first && bulletin->snapshot.changed <= subscription->told)
        return true;
    if (!compare_members(subscription, bulletin))
        return false;
    subscription->told = world_ticks(bulletin->instance->world);
    if (first || bulletin->rows.count || bulletin->gone.count) {
        Map map = begin_notification(subscription, bulletin, "positions");
        write_rows(map_key(&map, "rows"), bulletin);
        write_ids(map_key(&map, "gone"), &bulletin->gone);
        write_ids(map_key(&map, "entered"), &bulletin->entered);
    }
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
    bool ok = spots_within(&log->spots, range->centre, range->radius, found) &&
              event_log_about(log, range->around, found);
    for (size_t i = 0; ok && i < bulletin->entered.count; i++)
        ok = event_log_about(log, bulletin->entered.items[i], found);
    for (size_t i = 0; ok && i < bulletin->gone.count; i++)
        ok = event_log_about(log, bulletin->gone.items[i], found);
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

static void send_events(Subscription *subscription, const Bulletin *bulletin)
{
    if (!bulletin->events.count && !subscription->lost_events)
        return;
    Map map = begin_notification(subscription, bulletin, "events");
    Writer *writer = map_key(&map, "events");
    write_array(writer, bulletin->events.count);
    for (size_t i = 0; i < bulletin->events.count; i++) {
        Map event = write_map(writer, map.axes);
        event_describe(&event, &bulletin->log.events.items[bulletin->events.items[i]]);
        map_integer(&event, "number", ++subscription->last_event);
    }
    map_integer(&map, "lost", subscription->lost_events);
    subscription->lost_events = 0;
}

static void clear_scratch(Bulletin *bulletin)
{
    bulletin->rows.count = bulletin->rows_size = bulletin->events.count = 0;
    bulletin->entered.count = bulletin->gone.count = 0;
}

void subscription_update(Subscription *subscription, Bulletin *bulletin)
{
    clear_scratch(bulletin);
    if (!send_positions(subscription, bulletin) || !select_events(subscription, bulletin))
        give_up(subscription->peer);
    send_events(subscription, bulletin);
    lose_dropped_events(subscription, &bulletin->log);
}

void subscription_skip(Subscription *subscription, Bulletin *bulletin)
{
    clear_scratch(bulletin);
    if (!select_events(subscription, bulletin))
        give_up(subscription->peer);
    lose_events(subscription, bulletin->events.count);
    lose_dropped_events(subscription, &bulletin->log);
}

void subscription_announce_end(Subscription *subscription, const Bulletin *bulletin,
                               const char *reason)
{
    Map map = begin_notification(subscription, bulletin, "unsubscribed");
    map_text(&map, "reason", reason);
}
