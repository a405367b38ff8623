/* What operators are told of connections. */
#include <inttypes.h>

#include "net/connection_state.h"
#include "net/log.h"

#define MAX_CONNECTIONS_SHOWN 2000
/* So that a broken client that keeps reconnecting can't fill the disk through the log. */
#define WARNINGS_PER_MINUTE 60

void connection_warn(const Connection *connection, const char *what, const char *why)
{
    Connections *owner = connection->owner;
    if (owner->service->now_ms - owner->warnings_since_ms > 60000) {
        owner->warnings_since_ms = owner->service->now_ms;
        owner->warnings = 0;
    }
    log_line(++owner->warnings <= WARNINGS_PER_MINUTE ? LOG_WARNING : LOG_DEBUG,
             "connection %" PRIu64 ": %s: %s", connection->number, what, why);
    if (owner->warnings == WARNINGS_PER_MINUTE)
        log_line(LOG_WARNING,
                 "for up to a minute, further faults of connections are logged as debug");
}

void connections_describe(const Connections *connections, uint64_t after, size_t limit, Map *page)
{
    /* The list has the newest first, so the page is the end of those that follow `after`. */
    const Connection *shown[MAX_CONNECTIONS_SHOWN];
    size_t later = 0;
    limit = limit < MAX_CONNECTIONS_SHOWN ? limit : MAX_CONNECTIONS_SHOWN;
    for (const Connection *connection = LIST_FIRST(&connections->all);
         connection && connection->number > after; connection = LIST_NEXT(connection, among_all))
        shown[later++ % limit] = connection;
    size_t count = later < limit ? later : limit;
    write_array(map_key(page, "connections"), count);
    for (size_t i = 1; i <= count; i++) {
        const Connection *connection = shown[(later - i) % limit];
        Map map = write_map(page->writer, AXES_IDENTITY);
        map_integer(&map, "id", (int64_t)connection->number);
        map_text(&map, "transport", connection->socket.handle.type == UV_TCP ? "tcp" : "unix");
        map_flag(&map, "open", connection->phase == PHASE_OPEN);
        map_integer(&map, "subscriptions", (int64_t)connection->peer.subscriptions);
        map_integer(&map, "unsent_bytes", (int64_t)peer_backlog(&connection->peer));
    }
    map_flag(page, "more", count < later);
}
