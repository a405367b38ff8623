/* The C client against protocol/vectors.json. The test plays the daemon, on a Unix socket. */
#include <sys/socket.h>
#include <unistd.h>

#include "base/array.h"
#include "footing_client.h"
#include "net/address.h"
#include "tests/support/vectors.h"

static FootingClient *client;
static int peer;
static bool bytewise;
static const cJSON *step;
static int heard; /* callbacks in this step */

static void begin(void)
{
    Address address;
    const char *path = daemon_file("daemon.sock", NULL);
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    cr_assert(address_parse(path, &address, &(Error){0}) &&
              !bind(listener, &address.any, address.size) && !listen(listener, 1));
    setenv("FOOTING_ADDRESS", path, true);
    client = footing_client_create();
    cr_assert_eq(footing_client_connect(client, NULL), FOOTING_OK);
    peer = accept(listener, NULL, NULL);
    close(listener);
}

static void end(void)
{
    footing_client_close(client);
    close(peer);
    daemon_finish();
}

TestSuite(c_client_vectors, .init = begin, .fini = end);

#define EXPECT(condition) cr_expect(condition, "%s: " #condition, json_text(step, "name"))

/* What is nil or absent must come out as zero. */
static double number_at(const cJSON *root, const char *path)
{
    return cJSON_IsNumber(json_at(root, path)) ? json_number(root, path) : 0;
}

static int64_t integer_at(const cJSON *root, const char *path)
{
    return (int64_t)number_at(root, path);
}

/* `first` is the first of the numbers, or NULL for zeros. */
static bool same_numbers(const double *numbers, size_t count, const cJSON *first)
{
    for (size_t i = 0; i < count; i++, first = first ? first->next : NULL)
        if (numbers[i] != number_at(first, ""))
            return false;
    return true;
}

static bool same_ids(const int64_t *ids, size_t count, const cJSON *list)
{
    bool same = count == (size_t)cJSON_GetArraySize(list);
    for (size_t i = 0; same && i < count; i++)
        same = ids[i] == integer_at(cJSON_GetArrayItem(list, (int)i), "");
    return same;
}

static bool same_text(const char *text, const cJSON *root, const char *path)
{
    const char *wanted = json_text(root, path);
    return text && wanted ? strcmp(text, wanted) == 0 : text == wanted;
}

/* Counts a callback, and gives the notification that it must stand for. The context is the `sub`.
 */
static const cJSON *hear(const void *context, const char *method, int64_t tick)
{
    heard++;
    EACH (note, json_at(step, "notifications"))
        if (same_text(method, note, "method") && integer_at(note, "params.tick") == tick &&
            integer_at(note, "params.sub") == *(const int64_t *)context)
            return json_at(note, "params");
    cr_assert_fail("%s: no such %s were sent", json_text(step, "name"), method);
    return NULL;
}

static void on_positions(void *context, const FootingPositions *positions)
{
    const cJSON *sent = hear(context, "positions", positions->tick);
    EXPECT(same_ids(positions->gone, positions->gone_count, json_at(sent, "gone")));
    EXPECT(same_ids(positions->entered, positions->entered_count, json_at(sent, "entered")));
    cr_assert_eq(positions->count, (size_t)cJSON_GetArraySize(json_at(sent, "rows")));
    const FootingPlacement *got = positions->rows;
    EACH (row, json_at(sent, "rows")) {
        EXPECT(got->id == integer_at(row, "0") && got->parent == integer_at(row, "4"));
        EXPECT(same_numbers(got->position, 3, json_at(row, "1")));
        EXPECT(same_numbers(got->local, 3, json_at(row, "5.0")));
        EXPECT(same_numbers(got->rotation, 4, json_at(row, "6.0")));
        EXPECT(got->has_rotation == (json_at(row, "6.0") != NULL));
        got++;
    }
}

static void on_event(void *context, const FootingEvent *event)
{
    const cJSON *sent = json_at(hear(context, "events", event->tick), "events.0");
    while (sent && integer_at(sent, "number") != event->number)
        sent = sent->next;
    EXPECT(same_text(event->type, sent, "type") && event->id == integer_at(sent, "id"));
    EXPECT(same_numbers(event->position, 3, json_at(sent, "position.0")));
    EXPECT(event->other == integer_at(sent, "other"));
    vectors_expect(json_text(step, "name"), event->fields, sent);
}

static void on_lost(void *context, int64_t tick, int64_t count)
{
    const cJSON *sent = hear(context, "events", tick);
    EXPECT(count == integer_at(sent, "lost"));
}

static void on_end(void *context, int64_t tick, const char *reason)
{
    const cJSON *sent = hear(context, "unsubscribed", tick);
    EXPECT(same_text(reason, sent, "reason"));
}

static int callbacks_due(void)
{
    int count = 0;
    EACH (note, json_at(step, "notifications"))
        count += same_text("positions", note, "method") +
                 same_text("unsubscribed", note, "method") +
                 cJSON_GetArraySize(json_at(note, "params.events")) +
                 (integer_at(note, "params.lost") > 0);
    return count;
}

/* The step's keys after the world and `skipped` more. */
static const FootingKey *keys_after(int skipped)
{
    static FootingKey keys[32];
    size_t count = 0;
    EACH (key, json_at(step, "params"))
        if (strcmp(key->string, "world") != 0 && skipped-- <= 0)
            keys[count++] = footing_client_object(key->string, vectors_value(key));
    keys[count] = (FootingKey){0};
    return keys;
}

static bool is(const char *method)
{
    return same_text(method, step, "method");
}

static void read_vector(const cJSON *first, double vector[3])
{
    for (int axis = 0; first && axis < 3; axis++, first = first->next)
        vector[axis] = first->valuedouble;
}

static FootingStatus call_hello(const cJSON *result)
{
    FootingHello hello = {0};
    FootingStatus status = footing_client_hello(client, json_text(step, "params.token"), &hello);
    EXPECT(hello.protocol == integer_at(result, "protocol"));
    EXPECT(hello.boot == integer_at(result, "boot") && same_text(hello.version, result, "version"));
    EXPECT(hello.tick_hz == number_at(result, "tick_hz") &&
           same_text(hello.clock, result, "clock"));
    EXPECT(hello.world_count == 1 && same_text(hello.worlds[0], result, "worlds.0"));
    return status;
}

static FootingStatus call_body(const char *world, const cJSON *result)
{
    int64_t id = integer_at(step, "params.id");
    double vector[3] = {0};
    read_vector(json_at(step, is("body.impulse") ? "params.velocity.0" : "params.position.0"),
                vector);
    FootingBody body = {0};
    FootingStatus status;
    if (is("body.get"))
        status = footing_client_body_get(client, world, id, &body);
    else if (is("body.set"))
        status = footing_client_body_set(client, world, id, keys_after(1), &body);
    else
        status = (is("body.spawn")      ? footing_client_body_spawn
                  : is("body.teleport") ? footing_client_body_teleport
                                        : footing_client_body_impulse)(client, world, id, vector,
                                                                       keys_after(2), &body);
    if (status)
        return status;
    EXPECT(same_numbers(body.position, 3, json_at(result, "position.0")));
    EXPECT(same_numbers(body.velocity, 3, json_at(result, "velocity.0")));
    EXPECT(same_numbers(body.local, 3, json_at(result, "local.0")));
    EXPECT(body.epoch == integer_at(result, "epoch") && body.seq == integer_at(result, "seq"));
    EXPECT(body.parent == integer_at(result, "parent") && same_text(body.state, result, "state"));
    EXPECT(same_text(body.room, result, "room") && same_text(body.user, result, "user"));
    return status;
}

static FootingStatus call_rows(const char *world, const cJSON *result)
{
    FootingRow rows[8];
    FootingResult results[COUNT_OF(rows)] = {0};
    size_t count = 0;
    EACH (row, json_at(step, "params.rows")) {
        cr_assert_lt(count, COUNT_OF(rows));
        rows[count] = (FootingRow){integer_at(row, "0"), integer_at(row, "1"), integer_at(row, "2"),
                                   number_at(row, "3"), .parent = integer_at(row, "7")};
        read_vector(json_at(row, "4"), rows[count++].vector);
    }
    FootingStatus status = (is("move") ? footing_client_move
                                       : footing_client_walk)(client, world, rows, count, results);
    const FootingResult *got = results;
    EACH (row, json_at(result, "rows")) {
        EXPECT(got->id == integer_at(row, "0") && got->seq == integer_at(row, "1"));
        EXPECT(got->verdict == integer_at(row, "2") && got->epoch == integer_at(row, "6"));
        EXPECT(same_numbers(got->position, 3, json_at(row, "3")));
        EXPECT(got->parent == integer_at(row, "7") &&
               same_numbers(got->local, 3, json_at(row, "8.0")));
        EXPECT(same_numbers(got->velocity, 3, json_at(row, "9.0")));
        EXPECT(got->has_velocity == (json_at(row, "9.0") != NULL));
        got++;
    }
    return status;
}

static FootingStatus call_subscribe(const char *world, const cJSON *result)
{
    static int64_t subs[16];
    static size_t count;
    cr_assert_lt(count, COUNT_OF(subs));
    int64_t *sub = &subs[count++];
    FootingStatus status = footing_client_subscribe(
        client, world, keys_after(0), (FootingListener){on_positions, on_event, sub}, sub);
    EXPECT(*sub == integer_at(result, "sub"));
    return status ? status : footing_client_watch(client, *sub, on_lost, on_end);
}

/* Through the method's own function, where it has one. */
static FootingStatus call(const char *world, const cJSON *result)
{
    if (is("hello"))
        return call_hello(result);
    if (is("body.spawn") || is("body.get") || is("body.set") || is("body.teleport") ||
        is("body.impulse"))
        return call_body(world, result);
    if (is("move") || is("walk"))
        return call_rows(world, result);
    if (is("subscribe"))
        return call_subscribe(world, result);
    if (is("unsubscribe"))
        return footing_client_unsubscribe(client, world, integer_at(step, "params.sub"));
    if (is("body.remove"))
        return footing_client_body_remove(client, world, integer_at(step, "params.id"));
    if (is("world.create"))
        return footing_client_world_create(client, json_text(step, "params.name"),
                                           json_text(step, "params.from"));
    if (is("world.remove"))
        return footing_client_world_remove(client, world);
    if (is("world.step"))
        return footing_client_world_step(client, world, integer_at(step, "params.ticks"));
    const msgpack_object *got;
    FootingStatus status =
        footing_client_call(client, json_text(step, "method"), world, keys_after(0), &got);
    if (!status)
        vectors_expect(json_text(step, "name"), got, result);
    return status;
}

static void expect_status(FootingStatus status)
{
    static const struct {
        const char *code;
        FootingStatus status;
    } known[] = {{NULL, FOOTING_OK},
                 {"invalid", FOOTING_INVALID},
                 {"not_found", FOOTING_NOT_FOUND},
                 {"exists", FOOTING_EXISTS},
                 {"blocked", FOOTING_BLOCKED},
                 {"limit", FOOTING_LIMIT},
                 {"unknown_method", FOOTING_UNKNOWN_METHOD},
                 {"system", FOOTING_SYSTEM},
                 {"moved", FOOTING_MOVED},
                 {"unavailable", FOOTING_UNAVAILABLE},
                 {"unknown_outcome", FOOTING_UNKNOWN_OUTCOME}};
    FootingStatus wanted = FOOTING_REFUSED;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (same_text(known[i].code, step, "error.code"))
            wanted = known[i].status;
    EXPECT(status == wanted);
    EXPECT(!status || (same_text(footing_client_error_code(client), step, "error.code") &&
                       same_text(footing_client_error(client), step, "error.message")));
}

/* The last byte waits in the socket, so a response can be sent before its blocking call is made. */
static void say(const cJSON *holder, const char *key)
{
    Text text = vectors_bytes(holder, key);
    for (; bytewise && text.size > 1; text.bytes++, text.size--)
        cr_assert(write(peer, text.bytes, 1) == 1 && footing_client_poll(client, 0) == FOOTING_OK);
    cr_assert_eq(write(peer, text.bytes, text.size), (ssize_t)text.size);
}

static void expect_request(void)
{
    char bytes[4096];
    ssize_t size = recv(peer, bytes, sizeof bytes, MSG_DONTWAIT);
    cr_assert_gt(size, 0);
    cr_expect_str_eq(vectors_hex((Text){bytes, (size_t)size}), json_text(step, "request"));
}

static void play_step(void)
{
    heard = 0;
    EACH (note, json_at(step, "notifications"))
        say(note, "bytes");
    say(step, "response");
    expect_status(call(json_text(step, "params.world"), json_at(step, "result")));
    expect_request();
    EXPECT(heard == callbacks_due());
}

static void on_overtaken(void *context, FootingStatus status, const msgpack_object *result)
{
    EXPECT(status == FOOTING_OK);
    vectors_expect(json_text(context, "name"), result, json_at(context, "result"));
}

/* Plays the step after it too. */
static void play_overtaken(void)
{
    const cJSON *slow = step;
    cr_assert(!footing_client_send(client, json_text(slow, "method"),
                                   json_text(slow, "params.world"), keys_after(0), on_overtaken,
                                   (void *)slow));
    expect_request();
    step = step->next;
    play_step();
    EXPECT(footing_client_unanswered(client) == 1);
    say(slow, "response");
    EXPECT(footing_client_drain(client) == FOOTING_OK);
}

static void play(const char *list, bool in_single_bytes)
{
    bytewise = in_single_bytes;
    for (step = vectors_at(list)->child; step; step = step->next)
        (json_at(step, "overtaken") ? play_overtaken : play_step)();
}

Test(c_client_vectors, each_call_sends_its_bytes_and_reads_its_meaning)
{
    play("steps", false);
}

Test(c_client_vectors, replies_may_be_split_at_every_byte)
{
    play("steps", true);
}

Test(c_client_vectors, a_later_server_is_understood)
{
    play("later", false);
    cr_expect_eq(footing_client_watch(client, 1, NULL, NULL), FOOTING_MISUSE, "it has ended");
}

Test(c_client_vectors, a_later_servers_replies_may_be_split_too)
{
    play("later", true);
}
