#include "cli/load/load.h"

#include <stdio.h>

bool load_check(FootingClient *client, FootingStatus status, const char *doing, Error *error)
{
    return !status || FAIL(error, ERROR_SYSTEM, "%s: %s", doing, footing_client_error(client));
}

FootingClient *load_connect(const Load *load, Error *error)
{
    FootingClient *client = footing_client_create();
    if (!client) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    footing_client_set_timeout(client, (int)(load->timeout * 1000));
    FootingStatus status = footing_client_connect(client, load->address);
    if (!status)
        status = footing_client_hello(client, load->token, NULL);
    if (!status)
        return client;
    error_set(error, status == FOOTING_MISUSE ? ERROR_INVALID : ERROR_SYSTEM, "%s",
              footing_client_error(client));
    footing_client_close(client);
    return NULL;
}

static bool survey_daemon(Load *load, FootingClient *client, Error *error)
{
    const FootingKey *keys =
        load->token ? FOOTING_KEYS(footing_client_text("token", load->token)) : NULL;
    const msgpack_object *hello;
    if (!load_check(client, footing_client_call(client, "hello", NULL, keys, &hello), "hello",
                    error))
        return false;
    const char *clock = footing_client_read_text(client, footing_client_find(hello, "clock"));
    if (clock && strcmp(clock, "manual") == 0)
        footing_client_read_number(footing_client_find(hello, "tick_hz"), &load->manual_tick_hz);
    if (load->world)
        return true;

    FootingHello daemon;
    if (!load_check(client, footing_client_hello(client, load->token, &daemon), "hello", error))
        return false;
    size_t own = 0;
    const char *name = NULL;
    for (size_t i = 0; i < daemon.world_count; i++)
        if (strncmp(daemon.worlds[i], SCRATCH_PREFIX, strlen(SCRATCH_PREFIX)) != 0 && !own++)
            name = daemon.worlds[i];
    if (!name)
        return FAIL(error, ERROR_NOT_FOUND, "the daemon serves no world");
    if (own > 1)
        return FAIL(error, ERROR_NOT_FOUND,
                    "the daemon serves %zu worlds; name one, as in --world %s", own, name);
    snprintf(load->only_world, sizeof load->only_world, "%s", name);
    load->world = load->only_world;
    return true;
}

bool load_survey(Load *load, FootingClient *client, Error *error)
{
    const msgpack_object *world;
    if (!survey_daemon(load, client, error) ||
        !load_check(client, footing_client_call(client, "world.get", load->world, NULL, &world),
                    "world.get", error))
        return false;
    const msgpack_object *bounds = footing_client_find(world, "play_bounds");
    bounds = bounds ? bounds : footing_client_find(world, "bounds");
    double min[3], max[3], up[3];
    if (!footing_client_read_vector(footing_client_find(bounds, "min"), min) ||
        !footing_client_read_vector(footing_client_find(bounds, "max"), max) ||
        !footing_client_read_vector(footing_client_find(world, "up"), up))
        return FAIL(error, ERROR_NOT_FOUND, "world \"%s\" has nothing to walk on", load->world);
    load->bounds = (Box){load_vector(min), load_vector(max)};
    load->up = load_vector(up);
    return true;
}

FootingStatus load_create_scratch(const Load *load, FootingClient *client, const char *name)
{
    const FootingKey *keys = FOOTING_KEYS(footing_client_text("name", name),
                                          footing_client_text("from", load->world), TRANSIENT);
    return footing_client_call(client, "world.create", NULL, keys, NULL);
}

FootingStatus load_send_spawn(FootingClient *client, const char *world, int64_t id, Vec3 position,
                              FootingKey setting, FootingOnReply *on_reply, void *context)
{
    double at[3] = {position.x, position.y, position.z};
    const FootingKey *keys =
        FOOTING_KEYS(footing_client_integer("id", id), footing_client_vector("position", at),
                     footing_client_number("speed", BOT_SPEED), footing_client_integer("mask", 0),
                     TRANSIENT, setting);
    return footing_client_send(client, "body.spawn", world, keys, on_reply, context);
}

Vec3 load_any_heading(Load *load)
{
    /* Up is along an axis, so turning its coordinates round gives a level one. */
    Vec3 east = vec3(load->up.y, load->up.z, load->up.x), north = vec3_cross(load->up, east);
    double angle = random_between(&load->random, 0, 2 * M_PI);
    return vec3_add(vec3_scale(east, cos(angle)), vec3_scale(north, sin(angle)));
}
