/* The C client for Footing's daemon. A client is one connection, for one thread at a time. In a
 * cluster it has one for each node that it needs, and follows each world with its subscriptions.
 *
 * The client owns all that it hands out. What a callback is given lasts until it returns, and what
 * a blocking call gives lasts until the next blocking call or poll. Callbacks run within those two,
 * and on disconnecting; they may send, but not block, poll, disconnect or close. */
#ifndef FOOTING_CLIENT_H
#define FOOTING_CLIENT_H

#include <msgpack.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "footing_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct FootingClient FootingClient;

/* ---- The connection ---- */

/* NULL without memory. */
FootingClient *footing_client_create(void);
/* Disconnects, and frees the client. NULL is fine. */
void footing_client_close(FootingClient *client);
/* How long connecting and each blocking call may take: 5000 at first, negative for no limit. */
void footing_client_set_timeout(FootingClient *client, int timeout_ms);
/* A poll asks a daemon that has been quiet this long whether it is there. If nothing comes for as
 * long again, or for the time-out if that is longer, the connection ends. 5000 at first; 0 turns it
 * off. */
void footing_client_set_heartbeat(FootingClient *client, int heartbeat_ms);
/* To "HOST:PORT", "[IPV6]:PORT", "unix:PATH" or a path with a slash. NULL stands for the
 * environment's FOOTING_ADDRESS, or else 127.0.0.1:7400. Of several with commas between them, it
 * takes the first that answers. It may be called again after a
 * disconnection. */
FootingStatus footing_client_connect(FootingClient *client, const char *address);
/* Fails the calls that are still unanswered, and ends the subscriptions. */
void footing_client_disconnect(FootingClient *client);
/* A cluster's world has come back from its saved state, since its node died. */
typedef void FootingOnRestart(void *context, const char *world);
void footing_client_on_restart(FootingClient *client, FootingOnRestart *on_restart, void *context);
/* The last failure in words, and the daemon's code for it, or "" if it wasn't a refusal. */
const char *footing_client_error(const FootingClient *client);
const char *footing_client_error_code(const FootingClient *client);

/* Sends what is queued, and runs the callbacks for all that has arrived. If nothing has, it waits
 * up to `timeout_ms` for something (negative: without limit). Silence is a failure only
 * once it outlasts the heartbeat. */
FootingStatus footing_client_poll(FootingClient *client, int timeout_ms);
/* Polls until every call has been answered, within the client's time-out. */
FootingStatus footing_client_drain(FootingClient *client);
size_t footing_client_unanswered(const FootingClient *client);
/* For an event loop: poll when the socket is readable, when it is writable while bytes are unsent,
 * after a blocking call, and once a second for the heartbeat. The socket is -1 while disconnected.
 * It changes once the client has learned that it is in a cluster, as from hello.
 */
int footing_client_socket(const FootingClient *client);
size_t footing_client_unsent(const FootingClient *client);

/* ---- Any method ---- */

/* One key of a call. Make it with the functions below; it borrows what they are given. */
typedef struct {
    const char *name;
    msgpack_object value;
    const double *vector; /* in place of `value`, if not NULL */
} FootingKey;

/* A list of keys ends with one that has no name. NULL is an empty list. */
#define FOOTING_KEYS(...) ((const FootingKey[]){__VA_ARGS__, {0}})

FootingKey footing_client_integer(const char *name, int64_t value);
FootingKey footing_client_number(const char *name, double value);
FootingKey footing_client_flag(const char *name, bool value);
FootingKey footing_client_text(const char *name, const char *value);
FootingKey footing_client_vector(const char *name, const double value[3]);
FootingKey footing_client_object(const char *name, msgpack_object value);

/* `result` is NULL unless the status is FOOTING_OK. */
typedef void FootingOnReply(void *context, FootingStatus status, const msgpack_object *result);

/* `world` is NULL for a method that takes none. Here and below, an output may be NULL. */
FootingStatus footing_client_call(FootingClient *client, const char *method, const char *world,
                                  const FootingKey *keys, const msgpack_object **result);
/* Never waits. If it returns FOOTING_OK, `on_reply` (which may be NULL) will run exactly once. */
FootingStatus footing_client_send(FootingClient *client, const char *method, const char *world,
                                  const FootingKey *keys, FootingOnReply *on_reply, void *context);

/* These read results. Each takes NULL, and gives NULL or false for what is absent or another type.
 */
const msgpack_object *footing_client_find(const msgpack_object *map, const char *key);
bool footing_client_read_integer(const msgpack_object *value, int64_t *integer);
bool footing_client_read_number(const msgpack_object *value, double *number);
bool footing_client_read_vector(const msgpack_object *value, double vector[3]);
const char *footing_client_read_text(FootingClient *client, const msgpack_object *value);

/* ---- Worlds and bodies ---- */

typedef struct {
    int64_t protocol;
    const char *version;
    int64_t boot; /* differs after a restart */
    const char *const *worlds;
    size_t world_count;
    const char *clock; /* "realtime" or "manual" */
    double tick_hz;
} FootingHello;

/* A NULL `token` stands for the environment's FOOTING_TOKEN, if that is set. */
FootingStatus footing_client_hello(FootingClient *client, const char *token, FootingHello *hello);
FootingStatus footing_client_world_create(FootingClient *client, const char *name,
                                          const char *from);
FootingStatus footing_client_world_remove(FootingClient *client, const char *world);
FootingStatus footing_client_world_step(FootingClient *client, const char *world, int64_t ticks);

/* `keys` are the method's optional ones: settings, `parent`, `from_seq` and `duration_ms`. */
FootingStatus footing_client_body_spawn(FootingClient *client, const char *world, int64_t id,
                                        const double position[3], const FootingKey *keys,
                                        FootingBody *body);
FootingStatus footing_client_body_get(FootingClient *client, const char *world, int64_t id,
                                      FootingBody *body);
FootingStatus footing_client_body_set(FootingClient *client, const char *world, int64_t id,
                                      const FootingKey *keys, FootingBody *body);
FootingStatus footing_client_body_teleport(FootingClient *client, const char *world, int64_t id,
                                           const double position[3], const FootingKey *keys,
                                           FootingBody *body);
FootingStatus footing_client_body_impulse(FootingClient *client, const char *world, int64_t id,
                                          const double velocity[3], const FootingKey *keys,
                                          FootingBody *body);
FootingStatus footing_client_body_remove(FootingClient *client, const char *world, int64_t id);

/* ---- Moving ---- */

/* Each fills one result for each row. */
FootingStatus footing_client_move(FootingClient *client, const char *world, const FootingRow *rows,
                                  size_t count, FootingResult *results);
FootingStatus footing_client_walk(FootingClient *client, const char *world, const FootingRow *rows,
                                  size_t count, FootingResult *results);

/* `count` is 0 unless the status is FOOTING_OK. */
typedef void FootingOnResults(void *context, FootingStatus status, int64_t tick,
                              const FootingResult *results, size_t count);

/* As footing_client_send. The rows are copied at once. */
FootingStatus footing_client_send_move(FootingClient *client, const char *world,
                                       const FootingRow *rows, size_t count,
                                       FootingOnResults *on_results, void *context);
FootingStatus footing_client_send_walk(FootingClient *client, const char *world,
                                       const FootingRow *rows, size_t count,
                                       FootingOnResults *on_results, void *context);

/* The same for drivers. */
FootingStatus footing_client_drive(FootingClient *client, const char *world,
                                   const FootingDriveRow *rows, size_t count,
                                   FootingDriveResult *results);
typedef void FootingOnDriveResults(void *context, FootingStatus status, int64_t tick,
                                   const FootingDriveResult *results, size_t count);
FootingStatus footing_client_send_drive(FootingClient *client, const char *world,
                                        const FootingDriveRow *rows, size_t count,
                                        FootingOnDriveResults *on_results, void *context);

/* ---- Subscriptions ---- */

typedef struct {
    int64_t id, parent;
    double position[3], local[3];
    bool has_rotation;  /* a body has none */
    double rotation[4]; /* xyzw */
} FootingPlacement;

typedef struct {
    int64_t tick;
    const FootingPlacement *rows; /* all in range at first, then what changed */
    size_t count;
    const int64_t *gone;
    size_t gone_count;
    const int64_t *entered; /* those of `rows` that came into range */
    size_t entered_count;
    bool reset; /* the world has moved: `rows` has all in range, so forget the rest */
} FootingPositions;

typedef struct {
    int64_t tick;
    const char *type;
    int64_t id;                   /* whom it happened to, or 0 */
    const msgpack_object *fields; /* the whole event, for footing_client_find */
    double position[3];
    int64_t other;  /* what it met, for the types that tell, or 0 */
    int64_t number; /* from 1 in each subscription; it skips where events were lost */
} FootingEvent;

/* Either callback may be NULL. */
typedef struct {
    void (*on_positions)(void *context, const FootingPositions *positions);
    void (*on_event)(void *context, const FootingEvent *event);
    void *context;
} FootingListener;

/* `keys` are `around`, `radius` and perhaps `visible`, or NULL for the whole world. It ends with
 * the connection, except in a cluster. */
FootingStatus footing_client_subscribe(FootingClient *client, const char *world,
                                       const FootingKey *keys, FootingListener listener,
                                       int64_t *sub);

/* `count` events were left out before those of this tick, since the client or the world fell
 * behind. */
typedef void FootingOnLost(void *context, int64_t tick, int64_t count);
/* The daemon ended the subscription, as for "around_removed" or "world_removed". */
typedef void FootingOnEnd(void *context, int64_t tick, const char *reason);

/* Gives a subscription these further callbacks, which get its listener's context. Either may be
 * NULL. Call it before the next blocking call or poll, to miss nothing. */
FootingStatus footing_client_watch(FootingClient *client, int64_t sub, FootingOnLost *on_lost,
                                   FootingOnEnd *on_end);
/* The listener is not called again, even if this fails. */
FootingStatus footing_client_unsubscribe(FootingClient *client, const char *world, int64_t sub);

#ifdef __cplusplus
}
#endif

#endif
