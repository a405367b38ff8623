/* The inside of a client, which the library's files share. */
#ifndef FOOTING_CLIENT_INSIDE_H
#define FOOTING_CLIENT_INSIDE_H

#include "clients/c/footing_client.h"
#include "protocol/bounds.h"

/* A call that awaits its reply. With no callback, the reply is dropped. */
typedef struct Call {
    struct Call *next;
    uint32_t id;
    FootingOnReply *on_reply;
    FootingOnResults *on_results;
    FootingOnDriveResults *on_drive_results;
    void *context;
    size_t rows;
    bool is_own; /* the client made it for itself, so it doesn't count as unanswered */
} Call;

typedef struct Subscription {
    struct Subscription *next;
    int64_t sub;
    FootingListener listener;
    FootingOnLost *on_lost;
    FootingOnEnd *on_end;
} Subscription;

/* The reply to the blocking call. */
typedef struct {
    size_t left; /* 1 until it has come */
    Call *call;  /* until then */
    FootingStatus status;
    const msgpack_object *result;
} Awaited;

/* Bytes of which the first `used` are done with. */
typedef struct {
    char *data;
    size_t used, size, capacity;
} Queue;

struct FootingClient {
    int socket;
    int timeout_ms, heartbeat_ms;
    double quiet_since_ms; /* when bytes last came, or the daemon was asked if it is there */
    bool has_asked;
    Queue input, output;
    Bounds bounds;
    msgpack_zone *zone; /* holds the latest message, and all that was made from it */

    msgpack_packer packer;
    size_t request_start; /* in `output`, of the request that is being packed */
    bool request_broke;   /* for want of memory */
    uint32_t last_id;
    Call *oldest, *newest;
    size_t unanswered;
    Awaited awaited;
    Subscription *subscriptions;
    bool in_callback;

    char error[1024], error_code[64];
};

/* Records the message, and returns the status. */
FootingStatus client_fail(FootingClient *client, FootingStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Records the daemon's error map, and returns its status. */
FootingStatus client_refusal(FootingClient *client, const msgpack_object *error);
FootingStatus client_bad_reply(FootingClient *client, const char *what);
FootingStatus client_no_memory(FootingClient *client);

/* Starts a request whose map has `key_count` keys besides `world`. Pack them, then submit. */
FootingStatus client_begin(FootingClient *client, const char *method, const char *world,
                           size_t key_count);
FootingStatus client_submit(FootingClient *client, Call call);
/* Submits, and waits for the reply. */
FootingStatus client_await(FootingClient *client, const msgpack_object **result);
/* Sends a call of the client's own, whose reply is dropped. */
void client_send_own(FootingClient *client, const char *method, const FootingKey *keys);
/* Fails if a callback is running. */
FootingStatus client_may_wait(FootingClient *client);
/* As footing_client_call, with the keys of two lists. */
FootingStatus client_call(FootingClient *client, const char *method, const char *world,
                          const FootingKey *keys, const FootingKey *more,
                          const msgpack_object **result);

void client_pack_text(FootingClient *client, const char *text);
/* Room that lasts as long as the latest message, or NULL. */
void *client_scratch(FootingClient *client, size_t count, size_t size);
/* NULL unless it is an array of at least `least` items. */
const msgpack_object_array *client_array(const msgpack_object *value, size_t least);
bool client_text_is(const msgpack_object *value, const char *text);
/* Reads three numbers that follow one another in a row. */
bool client_read_triple(const msgpack_object *items, double vector[3]);

void client_deliver_results(FootingClient *client, const Call *call, FootingStatus status,
                            const msgpack_object *result);
FootingStatus client_deliver_notification(FootingClient *client, const msgpack_object *method,
                                          const msgpack_object *params);
void client_forget_subscriptions(FootingClient *client);

/* Deadlines are on the monotonic clock, in milliseconds; infinite for a negative time-out. */
double client_deadline(int timeout_ms);
/* Waits for poll(2) events on a socket, and returns them, or 0 at the deadline. */
int client_wait(int socket, int events, double deadline);
/* Opens `client->socket`, which never blocks. */
FootingStatus client_dial(FootingClient *client, const char *address);
/* Writes what the socket will take. */
void client_flush(FootingClient *client);
/* Flushes and reads until some bytes have come, or FOOTING_TIMED_OUT, which sets no message. */
FootingStatus client_receive(FootingClient *client, double deadline);
/* The packer's way into `output`. */
int client_write(void *context, const char *bytes, size_t size);

#endif
