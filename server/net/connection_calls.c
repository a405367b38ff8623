/* Runs the messages that a connection has received, and ends its calls when one is refused. */
#include "commands/rpc.h"
#include "net/connection_state.h"

/* After this long, a connection's other calls wait for everyone else's turn and for the tick. */
#define TURN_MS 1.0

static void end_calls(Connection *connection)
{
    connection->phase = PHASE_ENDING;
    service_forget(connection->owner->service, &connection->peer);
    inbox_free(&connection->inbox);
}

void connection_refuse(Connection *connection, Text message, const Error *error)
{
    /* It may have been lost during a pause in unpacking, and must not then be closed again. */
    if (connection->phase == PHASE_CLOSING)
        return;
    connection_warn(connection, "closing", error->message);
    connection->owner->service->meters.dropped++;
    /* First, so that no notification follows the refusal. */
    service_forget(connection->owner->service, &connection->peer);
    rpc_refuse(&connection->peer, message.bytes, message.size, error);
    end_calls(connection);
}

static void end_at_last_byte(Connection *connection)
{
    Text rest = inbox_rest(&connection->inbox);
    if (!rest.size) {
        end_calls(connection);
        return;
    }
    Error error;
    error_set(&error, ERROR_BAD_MESSAGE, "the message was cut off after %zu bytes", rest.size);
    connection_refuse(connection, rest, &error);
}

void connection_turn_away(Connection *connection, const char *limit)
{
    Error error;
    error_set(&error, ERROR_UNAUTHORIZED, "hello with the token must come first, within limits.%s",
              limit);
    connection_refuse(connection, inbox_rest(&connection->inbox), &error);
}

static void count_try(Connection *connection)
{
    const Limits *limits = &connection->owner->service->limits;
    if (!connection->peer.is_stranger) {
        uv_timer_stop(&connection->linger);
        inbox_start(&connection->inbox, limits->message_bytes, limits->message_depth);
    } else if (++connection->tries == limits->hello_tries) {
        connection_turn_away(connection, "hello_tries");
    }
}

static void run_message(Connection *connection)
{
    Scratch *scratch = connection->scratch;
    Value message;
    Error error;
    if (!inbox_take(&connection->inbox, &scratch->zone, &connection->owner->service->jobs.pacer,
                    &message, &error)) {
        connection_refuse(connection, inbox_rest(&connection->inbox), &error);
        return;
    }
    bool was_stranger = connection->peer.is_stranger;
    RpcOutcome outcome = rpc_receive(connection->owner->service, &connection->peer, &message,
                                     &scratch->result, &error);
    if (outcome == RPC_NOT_RPC)
        connection_refuse(connection, text_of(""), &error);
    if (outcome == RPC_UNHEARD && !connection->warned) {
        connection->warned = true;
        connection_warn(connection, "a notification failed (only the first is logged)",
                        error.message);
    }
    if (was_stranger && connection->phase == PHASE_OPEN)
        count_try(connection);
}

/* False if there was no message to run. */
static bool run_next_message(Connection *connection)
{
    Service *service = connection->owner->service;
    Error error;
    InboxStatus status = inbox_scan(&connection->inbox, &error);
    if (status == INBOX_BROKEN && connection->peer.is_stranger && error.code == ERROR_LIMIT)
        connection_turn_away(connection, "hello_bytes");
    else if (status == INBOX_BROKEN)
        connection_refuse(connection, inbox_rest(&connection->inbox), &error);
    if (status == INBOX_WAITING && connection->heard_end)
        end_at_last_byte(connection);
    if (status != INBOX_MESSAGE)
        return false;
    if (!connection_take_scratch(connection)) {
        connection->peer.out.failed = true;
        return false;
    }
    /* It may have been lost while it waited for the scratch. */
    if (connection->phase == PHASE_OPEN)
        run_message(connection);
    connection_return_scratch(connection);
    job_unlock_all(&service->jobs);
    connection->progress_ms = service->now_ms;
    return true;
}

bool connection_is_backed_up(const Connection *connection)
{
    const Service *service = connection->owner->service;
    return peer_backlog(&connection->peer) >=
           streams_backlog_limit(&service->streams, service->limits.reply_backlog_bytes);
}

bool connection_run_calls(Connection *connection)
{
    const Ticker *clock = connection->owner->clock;
    double deadline = ticker_read(clock) + TURN_MS;
    while (connection->phase == PHASE_OPEN) {
        bool must_yield = connection_is_backed_up(connection) || clock->service->now_ms > deadline;
        if (must_yield && inbox_rest(&connection->inbox).size)
            return true;
        double began_ms = clock->service->now_ms;
        if (!run_next_message(connection))
            break;
        histogram_add(&clock->service->meters.calls, ticker_read(clock) - began_ms);
    }
    return false;
}
