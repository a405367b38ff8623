/* A call's keys, and calls of any method. */
#include "clients/c/routes.h"

FootingKey footing_client_object(const char *name, msgpack_object value)
{
    return (FootingKey){.name = name, .value = value};
}

FootingKey footing_client_integer(const char *name, int64_t value)
{
    msgpack_object_type type =
        value < 0 ? MSGPACK_OBJECT_NEGATIVE_INTEGER : MSGPACK_OBJECT_POSITIVE_INTEGER;
    return footing_client_object(name, (msgpack_object){type, {.i64 = value}});
}

FootingKey footing_client_number(const char *name, double value)
{
    return footing_client_object(name, (msgpack_object){MSGPACK_OBJECT_FLOAT64, {.f64 = value}});
}

FootingKey footing_client_flag(const char *name, bool value)
{
    return footing_client_object(name,
                                 (msgpack_object){MSGPACK_OBJECT_BOOLEAN, {.boolean = value}});
}

FootingKey footing_client_text(const char *name, const char *value)
{
    msgpack_object_str text = {(uint32_t)strlen(value), value};
    return footing_client_object(name, (msgpack_object){MSGPACK_OBJECT_STR, {.str = text}});
}

FootingKey footing_client_vector(const char *name, const double value[3])
{
    return (FootingKey){.name = name, .vector = value};
}

void client_pack_text(FootingClient *client, const char *text)
{
    msgpack_pack_str_with_body(&client->packer, text, strlen(text));
}

static size_t count_keys(const FootingKey *keys)
{
    size_t count = 0;
    while (keys && keys[count].name)
        count++;
    return count;
}

/* The other nodes of a cluster want it too. */
static void keep_token(FootingClient *client, const msgpack_object *token)
{
    free(client->token);
    client->token = strndup(token->via.str.ptr, token->via.str.size);
}

static void pack_keys(FootingClient *client, const FootingKey *keys)
{
    for (const FootingKey *key = keys; key && key->name; key++) {
        if (key->value.type == MSGPACK_OBJECT_STR && strcmp(key->name, "token") == 0 &&
            !client->link)
            keep_token(client, &key->value);
        client_pack_text(client, key->name);
        if (!key->vector) {
            msgpack_pack_object(&client->packer, key->value);
            continue;
        }
        msgpack_pack_array(&client->packer, 3);
        for (int axis = 0; axis < 3; axis++)
            msgpack_pack_double(&client->packer, key->vector[axis]);
    }
}

FootingStatus client_call(FootingClient *client, const char *method, const char *world,
                          const FootingKey *keys, const FootingKey *more,
                          const msgpack_object **result)
{
    if (result)
        *result = NULL;
    FootingStatus status = client_may_wait(client);
    if (!status)
        status = client_begin(client, method, world, count_keys(keys) + count_keys(more));
    if (status)
        return status;
    pack_keys(client, keys);
    pack_keys(client, more);
    return client_await(client, result);
}

FootingStatus footing_client_call(FootingClient *client, const char *method, const char *world,
                                  const FootingKey *keys, const msgpack_object **result)
{
    return client_call(client, method, world, keys, NULL, result);
}

FootingStatus footing_client_send(FootingClient *client, const char *method, const char *world,
                                  const FootingKey *keys, FootingOnReply *on_reply, void *context)
{
    FootingStatus status = client_begin(client, method, world, count_keys(keys));
    if (status)
        return status;
    pack_keys(client, keys);
    return client_submit(client, (Call){.on_reply = on_reply, .context = context});
}

void client_send_own(FootingClient *client, const char *method, const char *world,
                     const FootingKey *keys)
{
    if (client_begin(client, method, world, count_keys(keys)))
        return;
    pack_keys(client, keys);
    client_submit(client, (Call){.is_own = true});
}

void client_greet(FootingClient *client, FootingOnReply *on_reply, void *context)
{
    const char *given = client->link ? client->link->owner->token : NULL;
    const char *token = given ? given : getenv("FOOTING_TOKEN");
    const FootingKey *keys =
        token && *token ? FOOTING_KEYS(footing_client_text("token", token)) : NULL;
    if (client_begin(client, "hello", NULL, count_keys(keys)))
        return;
    pack_keys(client, keys);
    client_submit(client, (Call){.on_reply = on_reply, .context = context, .is_own = true});
}
