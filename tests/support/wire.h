/* A raw MessagePack-RPC client for tests. Messages are written as printf formats of JSON, in which
 * an apostrophe stands for a double quote, and come back as cJSON trees. Clients and trees are kept
 * until the test's process ends, unless it closes or forgets them. */
#ifndef FOOTING_TESTS_WIRE_H
#define FOOTING_TESTS_WIRE_H

#include <cjson/cJSON.h>
#include <criterion/criterion.h>
#include <msgpack.h>
#include <sys/queue.h>

#include "tests/support/daemon.h"

#define PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

typedef struct Wire {
    int socket, msgid;
    size_t bytes_read;
    msgpack_unpacker unpacker;
    cJSON *heard; /* notifications that came before a response */
    LIST_ENTRY(Wire) among_open;
} Wire;

Wire *wire_open(const char *address);
void wire_close(Wire *wire);
/* Frees every tree so far. No client may have any left in `heard`. */
void wire_forget(void);
void wire_send_bytes(Wire *wire, const void *bytes, size_t size);
/* Sends any value as it is. */
void wire_send(Wire *wire, const char *format, ...) PRINTF(2);
/* Waits for the next message. NULL once the daemon has closed the connection. */
const cJSON *wire_receive(Wire *wire);

/* The whole response, whether the call succeeds or fails. */
const cJSON *wire_try(Wire *wire, const char *method, const char *format, ...) PRINTF(3);
/* The result of a call that must succeed, and the error of one that must fail. */
const cJSON *wire_call(Wire *wire, const char *method, const char *format, ...) PRINTF(3);
const cJSON *wire_fail(Wire *wire, const char *method, const char *format, ...) PRINTF(3);
/* The map of the oldest such notification that came during a call and wasn't taken, or NULL. */
const cJSON *wire_heard(Wire *wire, const char *method);

/* A whole number is packed as an integer. */
void json_pack(msgpack_packer *packer, const cJSON *value);
/* Follows a path of keys and indices, such as "rows.0.2". NULL if it leads nowhere. */
const cJSON *json_at(const cJSON *root, const char *path);
double json_number(const cJSON *root, const char *path);
/* The string at a path, or NULL. */
const char *json_text(const cJSON *root, const char *path);
/* Whether all that the pattern says is so: maps may have more keys, numbers may be 5 mm off, a
 * string need only be contained, and '*' is anything. */
bool json_matches(const cJSON *value, const char *format, ...) PRINTF(2);

#define ASSERT_JSON(value, ...)                                                                    \
    do {                                                                                           \
        const cJSON *got = (value);                                                                \
        cr_assert(json_matches(got, __VA_ARGS__), "got %s",                                        \
                  got ? cJSON_PrintUnformatted(got) : "nothing");                                  \
    } while (0)

/* Shorthand for the world that daemon_serve_yard serves. */
#define YARD "'world': 'yard'"
void yard_spawn(Wire *wire, int id, double x, double z);
void yard_teleport(Wire *wire, int id, double x, double z);
void yard_step(Wire *wire);

#endif
