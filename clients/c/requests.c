/* Packs a call, and sends it or hands it to its route. */
#include "clients/c/routes.h"

#define MAX_UNSENT_BYTES ((size_t)64 << 20)
#define MAX_UNANSWERED ((size_t)1 << 20)

static FootingStatus check_connected(FootingClient *client)
{
    if (client->socket < 0)
        return client_fail(client, FOOTING_DISCONNECTED, "the client is not connected");
    return FOOTING_OK;
}

FootingStatus client_may_wait(FootingClient *client)
{
    if (client->in_callback)
        return client_fail(client, FOOTING_MISUSE, "a callback may send, but not wait or poll");
    return check_connected(client);
}

static void pack_start(FootingClient *client, uint32_t id)
{
    client->request_start = client->output.size;
    client->request_broke = false;
    msgpack_pack_array(&client->packer, 4);
    msgpack_pack_int(&client->packer, REQUEST);
    msgpack_pack_uint32(&client->packer, id);
    client->method_start = client->output.size;
}

/* Id 0 is left for errors that belong to no call. A link's calls share its owner's ids. */
static void start_request(FootingClient *client, const char *world)
{
    FootingClient *counter = client->link ? client->link->owner : client;
    client->last_id = counter->last_id = counter->last_id % UINT32_MAX + 1;
    client->request_world = world ? world : "";
    pack_start(client, client->last_id);
}

FootingStatus client_begin(FootingClient *client, const char *method, const char *world,
                           size_t key_count)
{
    if (check_connected(client))
        return FOOTING_DISCONNECTED;
    if ((client->routes ? client->kept_bytes : footing_client_unsent(client)) > MAX_UNSENT_BYTES ||
        client->unanswered >= MAX_UNANSWERED)
        return client_fail(client, FOOTING_BACKLOGGED, "%zu calls are unanswered",
                           client->unanswered);
    start_request(client, world);
    client_pack_text(client, method);
    msgpack_pack_array(&client->packer, 1);
    msgpack_pack_map(&client->packer, key_count + (world != NULL));
    if (world) {
        client_pack_text(client, "world");
        client_pack_text(client, world);
    }
    return FOOTING_OK;
}

KeptRequest *client_keep_request(const FootingClient *client)
{
    size_t size = client->output.size - client->method_start,
           name_size = strlen(client->request_world) + 1;
    KeptRequest *request =
        client->request_broke ? NULL : malloc(sizeof *request + size + name_size);
    if (!request)
        return NULL;
    request->world = memcpy(request->bytes + size, client->request_world, name_size);
    request->size = size;
    memcpy(request->bytes, client->output.data + client->method_start, size);
    return request;
}

uint32_t client_repeat(FootingClient *client, const KeptRequest *request, FootingOnReply *on_reply)
{
    start_request(client, request->world);
    client_write(client, request->bytes, request->size);
    uint32_t id = client->last_id;
    return client_submit(client, (Call){.on_reply = on_reply, .context = client, .is_own = true})
               ? 0
               : id;
}

bool client_forward(FootingClient *client, const Call *call)
{
    pack_start(client, call->id);
    client_write(client, call->request->bytes, call->request->size);
    if (client->request_broke)
        client->output.size = client->request_start;
    client_flush(client);
    return !client->request_broke;
}

FootingStatus client_submit(FootingClient *client, Call call)
{
    bool may_repeat = !client->is_lone && !client->link;
    call.request = may_repeat ? client_keep_request(client) : NULL;
    call.route = client->routes && call.request ? route_for(client, call.request->world) : NULL;
    call.deadline = may_repeat ? client_deadline(client->timeout_ms) : 0;
    bool is_whole = !client->request_broke && may_repeat == (call.request != NULL) &&
                    !client->routes == !call.route;
    Call *kept = is_whole ? malloc(sizeof *kept) : NULL;
    if (!kept || client->routes)
        client->output.size = client->request_start;
    if (!kept) {
        free(call.request);
        return client_no_memory(client);
    }
    *kept = call;
    kept->id = client->last_id;
    *(client->newest ? &client->newest->next : &client->oldest) = kept;
    client->newest = kept;
    client->unanswered += !call.is_own;
    client->kept_bytes += call.request ? call.request->size : 0;
    if (client->routes) {
        route_send(kept);
        links_arm(client);
    } else {
        client_flush(client);
    }
    return FOOTING_OK;
}
