/* The inside of a client, which the library's files share. */
#ifndef FOOTING_CLIENT_INSIDE_H
#define FOOTING_CLIENT_INSIDE_H

#include "clients/c/footing_client.h"
#include "protocol/bounds.h"

#define ADDRESS_SIZE 512

enum {
    REQUEST,
    RESPONSE,
    NOTIFICATION
};

typedef struct Link Link;
typedef struct Route Route;
typedef struct Routes Routes;

/* What it takes to send a request again, in one allocation. */
typedef struct {
    const char *world; /* "" for none */
    size_t size;
    char bytes[]; /* all that follow its id */
} KeptRequest;

/* A call that awaits its reply. With no callback, the reply is dropped. */
typedef struct Call {
    struct Call *next;
    uint32_t id;
    FootingOnReply *on_reply;
    FootingOnResults *on_results;
    FootingOnDriveResults *on_drive_results;
    void *context;
    size_t rows;
    bool is_own;          /* the client made it for itself, so it doesn't count as unanswered */
    KeptRequest *request; /* NULL once hello has shown a daemon that is in no cluster */
    /* In a cluster. */
    Route *route;    /* NULL once nobody waits for it */
    Link *link;      /* on which it is under way, or NULL while it waits to be sent */
    double deadline; /* for that wait */
} Call;

typedef struct Subscription {
    struct Subscription *next;
    int64_t sub;    /* by which the game knows it */
    int64_t number; /* and its present node; 0 while it has none */
    KeptRequest *request;
    uint32_t asked; /* the id of the call that is making it again, or 0 */
    bool resets;
    FootingListener listener;
    FootingOnLost *on_lost;
    FootingOnEnd *on_end;
} Subscription;

/* The reply to the blocking call. */
typedef struct {
    size_t left;         /* 1 until it has come */
    Call *call;          /* until then */
    KeptRequest **keeps; /* where a copy of the request is wanted, or NULL */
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
    size_t request_start, method_start; /* in `output`, of the request that is being packed */
    const char *request_world;
    bool request_broke; /* for want of memory */
    uint32_t last_id;
    const Call *answered; /* whose callback is running */
    Call *oldest, *newest;
    size_t unanswered, kept_bytes;
    Awaited awaited;
    Subscription *subscriptions;
    bool in_callback;

    char *addresses, *token;    /* as they were last given */
    char address[ADDRESS_SIZE]; /* that answered */
    bool is_lone;               /* hello has shown a daemon that is in no cluster */
    Routes *routes;             /* in a cluster */
    Link *link;                 /* whose connection this client is, or NULL */
    FootingOnRestart *on_restart;
    void *restart_context;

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
void client_send_own(FootingClient *client, const char *method, const char *world,
                     const FootingKey *keys);
/* Says hello as a call of its own, with the environment's token. A link has its owner's instead. */
void client_greet(FootingClient *client, FootingOnReply *on_reply, void *context);
/* Of the request that has just been packed. NULL without memory. */
KeptRequest *client_keep_request(const FootingClient *client);
/* Submits a copy of a kept request as a call of the client's own, and gives its id, or 0. */
uint32_t client_repeat(FootingClient *client, const KeptRequest *request, FootingOnReply *on_reply);
/* Writes another client's call to this one's socket. False without memory. */
bool client_forward(FootingClient *client, const Call *call);
/* Takes the call that follows `before`, or the oldest, off the list, and answers it. */
void client_finish(FootingClient *client, Call *before, FootingStatus status,
                   const msgpack_object *result);
/* Takes a message or, if none is whole, reads while `*reads` lasts. Any failure but a time-out ends
 * the connection. */
FootingStatus client_advance(FootingClient *client, double deadline, size_t *reads, bool *took);
FootingStatus client_check_heartbeat(FootingClient *client);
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
/* These are for one world of a cluster. The last tells the game that they could not be restored. */
void client_suspend_subscriptions(FootingClient *client, const char *world);
void client_restore_subscriptions(FootingClient *client, const char *world);
void client_end_subscriptions(FootingClient *client, const char *world);

/* Deadlines are on the monotonic clock, in milliseconds; infinite for a negative time-out. */
double client_deadline(int timeout_ms);
/* Waits for poll(2) events on a socket, and returns them, or 0 at the deadline. */
int client_wait(int socket, int events, double deadline);
/* Takes the next of a list with commas. False after the last. */
bool client_next_address(const char **list, char address[ADDRESS_SIZE]);
/* Opens `client->socket`, which never blocks, at the first of the addresses that answers. */
FootingStatus client_dial(FootingClient *client, const char *addresses);
/* Writes what the socket will take. */
void client_flush(FootingClient *client);
/* Flushes and reads until some bytes have come, or FOOTING_TIMED_OUT, which sets no message. */
FootingStatus client_receive(FootingClient *client, double deadline);
/* The packer's way into `output`. */
int client_write(void *context, const char *bytes, size_t size);

#endif
