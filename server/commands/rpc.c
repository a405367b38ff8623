#include "commands/rpc.h"

#include "commands/table.h"
#include "service/token.h"
#include "wire/message.h"

void rpc_respond(Peer *peer, int64_t msgid, const Error *error, Text result)
{
    Writer *out = &peer->out;
    write_array(out, 4);
    write_integer(out, MESSAGE_RESPONSE);
    write_integer(out, msgid);
    if (error)
        write_error(out, error);
    write_nil(out);
    if (!error)
        write_bytes(out, result.bytes, result.size);
}

/* No parameters at all are taken as an empty map. */
static bool read_keys(const Value *params, msgpack_object_map *keys)
{
    msgpack_object_array list = {0};
    if (!value_is_nil(params) && !value_list(params, &list))
        return false;
    return list.size == 0 ||
           (list.size == 1 && (value_is_nil(list.ptr) || value_map(list.ptr, keys)));
}

static bool admit(Peer *peer, const char *token, Text method, msgpack_object_map keys, Error *error)
{
    bool is_hello = text_is(method, "hello");
    for (size_t i = 0; is_hello && i < keys.size; i++) {
        Text key, given;
        if (value_text(&keys.ptr[i].key, &key) && text_is(key, "token") &&
            value_text(&keys.ptr[i].val, &given)) {
            peer->is_stranger = !token_matches(token, given);
            return !peer->is_stranger || FAIL(error, ERROR_UNAUTHORIZED, "the token is wrong");
        }
    }
    return FAIL(error, ERROR_UNAUTHORIZED, "call hello with the key \"token\" first");
}

/* `parts` are the method and the parameters. */
static bool run(Service *service, Peer *peer, const Value *parts, Writer *result, Error *error)
{
    Text method;
    msgpack_object_map keys = {0};
    if (!value_text(&parts[0], &method))
        return FAIL(error, ERROR_BAD_MESSAGE, "the method must be a string");
    if (!read_keys(&parts[1], &keys))
        return FAIL(error, ERROR_INVALID, "params must be an array that holds one map");
    if (peer->is_stranger && !admit(peer, service->game_token, method, keys, error))
        return false;
    return method_call(service, peer, method, keys, result, error);
}

RpcOutcome rpc_receive(Service *service, Peer *peer, const Value *message, Writer *scratch,
                       Error *error)
{
    msgpack_object_array parts = {0};
    int64_t type = -1, msgid;
    if (value_list(message, &parts) && parts.size >= 2)
        value_integer(&parts.ptr[0], &type);

    if (type == MESSAGE_NOTIFICATION && parts.size == 3) {
        if (run(service, peer, parts.ptr + 1, scratch, error))
            return RPC_DONE;
        service->meters.errors[error->code]++;
        return RPC_UNHEARD;
    }
    if (type != MESSAGE_REQUEST || !value_integer(&parts.ptr[1], &msgid)) {
        error_set(error, ERROR_BAD_MESSAGE,
                  "not MessagePack-RPC: expected [0, msgid, method, params] or "
                  "[2, method, params]");
        return RPC_NOT_RPC;
    }
    bool ok = parts.size == 4
                  ? run(service, peer, parts.ptr + 2, scratch, error)
                  : FAIL(error, ERROR_BAD_MESSAGE, "a request must be [0, msgid, method, params]");
    if (!ok)
        service->meters.errors[error->code]++;
    if (ok && service->unsaved) {
        peer->out.failed |= !peer->hold(peer, msgid, service->unsaved, scratch);
        return RPC_DONE;
    }
    rpc_respond(peer, msgid, ok ? NULL : error, (Text){0});
    if (ok)
        writer_take(&peer->out, scratch);
    return RPC_DONE;
}

/* The three forms of an array's header. */
bool rpc_may_begin(char byte)
{
    unsigned tag = (unsigned char)byte;
    return (tag & 0xf0) == 0x90 || tag == 0xdc || tag == 0xdd;
}

static int64_t msgid_in(const char *bytes, size_t size)
{
    /* An array of four, and MESSAGE_REQUEST; then a fixint or a uint of 8 to 64 bits. */
    if (size < 3 || memcmp(bytes, "\x94\0", 2) != 0)
        return 0;
    unsigned tag = (unsigned char)bytes[2];
    if (tag < 0x80)
        return tag;
    if (tag < 0xcc || tag > 0xcf || size < 3 + (1U << (tag - 0xcc)))
        return 0;
    uint64_t msgid = 0;
    for (unsigned i = 0; i < 1U << (tag - 0xcc); i++)
        msgid = msgid << 8 | (unsigned char)bytes[3 + i];
    return msgid <= MAX_ID ? (int64_t)msgid : 0;
}

void rpc_refuse(Peer *peer, const char *bytes, size_t size, const Error *error)
{
    rpc_respond(peer, msgid_in(bytes, size), error, (Text){0});
}
