#include "commands/subscription.h"

#include "commands/rpc.h"

void bulletin_free(Bulletin *bulletin)
{
    snapshot_free(&bulletin->snapshot);
    event_log_free(&bulletin->log);
    free(bulletin->near.items);
    free(bulletin->events.items);
    news_free(&bulletin->news);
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

static void write_ids(Writer *writer, const Ids *ids)
{
    write_array(writer, ids->count);
    for (size_t i = 0; i < ids->count; i++)
        write_integer(writer, ids->items[i]);
}

static bool send_positions(Subscription *subscription, Bulletin *bulletin)
{
    bool first = !subscription->told;
    if (!first && bulletin->snapshot.changed <= subscription->told)
        return true;
    const Numbers *in_range = find_in_range(subscription, bulletin);
    News *news = &bulletin->news;
    if (!in_range || !news_gather(news, &bulletin->snapshot, in_range, subscription->told,
                                  &subscription->members))
        return false;
    subscription->told = world_ticks(bulletin->instance->world);
    if (first || news->row_count || news->gone.count) {
        Map map = begin_notification(subscription, bulletin, "positions");
        write_array(map_key(&map, "rows"), news->row_count);
        write_bytes(map.writer, news->rows.items, news->rows.count);
        write_ids(map_key(&map, "gone"), &news->gone);
        write_ids(map_key(&map, "entered"), &news->entered);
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
    for (size_t i = 0; ok && i < bulletin->news.entered.count; i++)
        ok = event_log_about(log, bulletin->news.entered.items[i], found);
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
    bulletin->events.count = 0;
    news_clear(&bulletin->news);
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
