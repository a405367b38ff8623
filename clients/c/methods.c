/* The typed calls on worlds and bodies. */
#include "clients/c/client.h"

static FootingStatus read_hello(FootingClient *client, const msgpack_object *map,
                                FootingHello *hello)
{
    const msgpack_object_array *worlds = client_array(footing_client_find(map, "worlds"), 0);
    *hello = (FootingHello){
        .version = footing_client_read_text(client, footing_client_find(map, "version")),
        .clock = footing_client_read_text(client, footing_client_find(map, "clock")),
    };
    footing_client_read_number(footing_client_find(map, "tick_hz"), &hello->tick_hz);
    if (!worlds || !hello->version ||
        !footing_client_read_integer(footing_client_find(map, "boot"), &hello->boot) ||
        !footing_client_read_integer(footing_client_find(map, "protocol"), &hello->protocol))
        return client_bad_reply(client, "hello");

    const char **names = client_scratch(client, worlds->size, sizeof *names);
    if (!names)
        return client_no_memory(client);
    for (size_t i = 0; i < worlds->size; i++) {
        names[i] = footing_client_read_text(client, &worlds->ptr[i]);
        if (!names[i])
            return client_bad_reply(client, "list of worlds");
    }
    hello->worlds = names;
    hello->world_count = worlds->size;
    return FOOTING_OK;
}

FootingStatus footing_client_hello(FootingClient *client, const char *token, FootingHello *hello)
{
    const msgpack_object *result;
    token = token ? token : getenv("FOOTING_TOKEN");
    FootingStatus status = footing_client_call(
        client, "hello", NULL,
        token && *token ? FOOTING_KEYS(footing_client_text("token", token)) : NULL, &result);
    return status || !hello ? status : read_hello(client, result, hello);
}

FootingStatus footing_client_world_create(FootingClient *client, const char *name, const char *from)
{
    const FootingKey *keys =
        FOOTING_KEYS(footing_client_text("name", name), footing_client_text("from", from));
    return footing_client_call(client, "world.create", NULL, keys, NULL);
}

FootingStatus footing_client_world_remove(FootingClient *client, const char *world)
{
    return footing_client_call(client, "world.remove", world, NULL, NULL);
}

FootingStatus footing_client_world_step(FootingClient *client, const char *world, int64_t ticks)
{
    return footing_client_call(client, "world.step", world,
                               FOOTING_KEYS(footing_client_integer("ticks", ticks)), NULL);
}

static FootingStatus read_body(FootingClient *client, const msgpack_object *map, FootingBody *body)
{
    *body = (FootingBody){
        .state = footing_client_read_text(client, footing_client_find(map, "state")),
        .room = footing_client_read_text(client, footing_client_find(map, "room")),
        .user = footing_client_read_text(client, footing_client_find(map, "user")),
    };
    footing_client_read_integer(footing_client_find(map, "parent"), &body->parent);
    footing_client_read_vector(footing_client_find(map, "local"), body->local);
    footing_client_read_vector(footing_client_find(map, "velocity"), body->velocity);
    bool whole = body->state &&
                 footing_client_read_vector(footing_client_find(map, "position"), body->position) &&
                 footing_client_read_integer(footing_client_find(map, "epoch"), &body->epoch) &&
                 footing_client_read_integer(footing_client_find(map, "seq"), &body->seq);
    return whole ? FOOTING_OK : client_bad_reply(client, "body");
}

/* `vector` has no name where the method takes none, and so ends the list. */
static FootingStatus call_body(FootingClient *client, const char *method, const char *world,
                               int64_t id, FootingKey vector, const FootingKey *keys,
                               FootingBody *body)
{
    const msgpack_object *result;
    FootingStatus status =
        client_call(client, method, world, FOOTING_KEYS(footing_client_integer("id", id), vector),
                    keys, &result);
    return status || !body ? status : read_body(client, result, body);
}

FootingStatus footing_client_body_spawn(FootingClient *client, const char *world, int64_t id,
                                        const double position[3], const FootingKey *keys,
                                        FootingBody *body)
{
    return call_body(client, "body.spawn", world, id, footing_client_vector("position", position),
                     keys, body);
}

FootingStatus footing_client_body_get(FootingClient *client, const char *world, int64_t id,
                                      FootingBody *body)
{
    return call_body(client, "body.get", world, id, (FootingKey){0}, NULL, body);
}

FootingStatus footing_client_body_set(FootingClient *client, const char *world, int64_t id,
                                      const FootingKey *keys, FootingBody *body)
{
    return call_body(client, "body.set", world, id, (FootingKey){0}, keys, body);
}

FootingStatus footing_client_body_teleport(FootingClient *client, const char *world, int64_t id,
                                           const double position[3], const FootingKey *keys,
                                           FootingBody *body)
{
    return call_body(client, "body.teleport", world, id,
                     footing_client_vector("position", position), keys, body);
}

FootingStatus footing_client_body_impulse(FootingClient *client, const char *world, int64_t id,
                                          const double velocity[3], const FootingKey *keys,
                                          FootingBody *body)
{
    return call_body(client, "body.impulse", world, id, footing_client_vector("velocity", velocity),
                     keys, body);
}

FootingStatus footing_client_body_remove(FootingClient *client, const char *world, int64_t id)
{
    return call_body(client, "body.remove", world, id, (FootingKey){0}, NULL, NULL);
}
