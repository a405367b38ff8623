/* The rows of `move`, `walk` and `drive`, and their results. */
#include "clients/c/client.h"

enum {
    ID,
    SEQ,
    VERDICT,
    X,
    Y,
    Z,
    EPOCH,
    PARENT,
    LOCAL,
    VELOCITY,
    RESULT_FIELDS,
    ROTATION = RESULT_FIELDS
};

static FootingStatus begin_rows(FootingClient *client, const char *method, const char *world,
                                size_t count)
{
    FootingStatus status = client_begin(client, method, world, 1);
    if (status)
        return status;
    client_pack_text(client, "rows");
    msgpack_pack_array(&client->packer, count);
    return FOOTING_OK;
}

static void pack_row(msgpack_packer *packer, const FootingRow *row, size_t length)
{
    msgpack_pack_array(packer, length);
    msgpack_pack_int64(packer, row->id);
    msgpack_pack_int64(packer, row->seq);
    msgpack_pack_int64(packer, row->epoch);
    msgpack_pack_double(packer, row->dt_ms);
    for (int axis = 0; axis < 3; axis++)
        msgpack_pack_double(packer, row->vector[axis]);
    if (row->parent)
        msgpack_pack_int64(packer, row->parent);
}

static FootingStatus pack_rows(FootingClient *client, const char *method, const char *world,
                               const FootingRow *rows, size_t count)
{
    FootingStatus status = begin_rows(client, method, world, count);
    for (size_t i = 0; !status && i < count; i++)
        pack_row(&client->packer, &rows[i], rows[i].parent ? 8 : 7);
    return status;
}

static FootingStatus pack_drive_rows(FootingClient *client, const char *world,
                                     const FootingDriveRow *rows, size_t count)
{
    FootingStatus status = begin_rows(client, "drive", world, count);
    for (size_t i = 0; !status && i < count; i++) {
        const FootingDriveRow *row = &rows[i];
        const double *at = row->position;
        pack_row(&client->packer,
                 &(FootingRow){row->id, row->seq, row->epoch, row->dt_ms, {at[0], at[1], at[2]}, 0},
                 11);
        for (int part = 0; part < 4; part++)
            msgpack_pack_double(&client->packer, row->rotation[part]);
    }
    return status;
}

static bool read_result(const msgpack_object *value, FootingResult *result)
{
    const msgpack_object_array *row = client_array(value, RESULT_FIELDS);
    int64_t verdict;
    if (!row || !footing_client_read_integer(&row->ptr[VERDICT], &verdict))
        return false;
    *result = (FootingResult){.verdict = (FootingVerdict)verdict};
    footing_client_read_integer(&row->ptr[ID], &result->id);
    footing_client_read_integer(&row->ptr[SEQ], &result->seq);
    footing_client_read_integer(&row->ptr[EPOCH], &result->epoch);
    footing_client_read_integer(&row->ptr[PARENT], &result->parent);
    footing_client_read_vector(&row->ptr[LOCAL], result->local);
    result->has_velocity = footing_client_read_vector(&row->ptr[VELOCITY], result->velocity);
    return client_read_triple(&row->ptr[X], result->position) || verdict >= FOOTING_VERDICT_INVALID;
}

static bool read_drive_result(const msgpack_object *value, FootingDriveResult *result)
{
    const msgpack_object_array *row = client_array(value, ROTATION + 1),
                               *rotation = row ? client_array(&row->ptr[ROTATION], 4) : NULL;
    *result = (FootingDriveResult){0};
    for (int part = 0; rotation && part < 4; part++)
        footing_client_read_number(&rotation->ptr[part], &result->rotation[part]);
    return row && read_result(value, &result->row);
}

/* `results` are FootingDriveResults if `drives`, and otherwise FootingResults. */
static FootingStatus read_results(FootingClient *client, const msgpack_object *map, void *results,
                                  size_t count, bool drives)
{
    const msgpack_object_array *rows = client_array(footing_client_find(map, "rows"), count);
    bool whole = rows && rows->size == count;
    for (size_t i = 0; whole && i < count; i++)
        whole = drives ? read_drive_result(&rows->ptr[i], (FootingDriveResult *)results + i)
                       : read_result(&rows->ptr[i], (FootingResult *)results + i);
    return whole ? FOOTING_OK : client_bad_reply(client, "list of results");
}

void client_deliver_results(FootingClient *client, const Call *call, FootingStatus status,
                            const msgpack_object *result)
{
    bool drives = call->on_drive_results;
    void *results = NULL;
    int64_t tick = 0;
    if (!status) {
        footing_client_read_integer(footing_client_find(result, "tick"), &tick);
        results = client_scratch(client, call->rows,
                                 drives ? sizeof(FootingDriveResult) : sizeof(FootingResult));
        status = results ? read_results(client, result, results, call->rows, drives)
                         : client_no_memory(client);
    }
    if (drives)
        call->on_drive_results(call->context, status, tick, results, status ? 0 : call->rows);
    else
        call->on_results(call->context, status, tick, results, status ? 0 : call->rows);
}

static FootingStatus call_rows(FootingClient *client, const char *method, const char *world,
                               const FootingRow *rows, size_t count, FootingResult *results)
{
    const msgpack_object *result = NULL;
    FootingStatus status = client_may_wait(client);
    if (!status)
        status = pack_rows(client, method, world, rows, count);
    if (!status)
        status = client_await(client, &result);
    return status || !results ? status : read_results(client, result, results, count, false);
}

static FootingStatus send_rows(FootingClient *client, const char *method, const char *world,
                               const FootingRow *rows, size_t count, FootingOnResults *on_results,
                               void *context)
{
    FootingStatus status = pack_rows(client, method, world, rows, count);
    Call call = {.on_results = on_results, .context = context, .rows = count};
    return status ? status : client_submit(client, call);
}

FootingStatus footing_client_move(FootingClient *client, const char *world, const FootingRow *rows,
                                  size_t count, FootingResult *results)
{
    return call_rows(client, "move", world, rows, count, results);
}

FootingStatus footing_client_walk(FootingClient *client, const char *world, const FootingRow *rows,
                                  size_t count, FootingResult *results)
{
    return call_rows(client, "walk", world, rows, count, results);
}

FootingStatus footing_client_send_move(FootingClient *client, const char *world,
                                       const FootingRow *rows, size_t count,
                                       FootingOnResults *on_results, void *context)
{
    return send_rows(client, "move", world, rows, count, on_results, context);
}

FootingStatus footing_client_send_walk(FootingClient *client, const char *world,
                                       const FootingRow *rows, size_t count,
                                       FootingOnResults *on_results, void *context)
{
    return send_rows(client, "walk", world, rows, count, on_results, context);
}

FootingStatus footing_client_drive(FootingClient *client, const char *world,
                                   const FootingDriveRow *rows, size_t count,
                                   FootingDriveResult *results)
{
    const msgpack_object *result = NULL;
    FootingStatus status = client_may_wait(client);
    if (!status)
        status = pack_drive_rows(client, world, rows, count);
    if (!status)
        status = client_await(client, &result);
    return status || !results ? status : read_results(client, result, results, count, true);
}

FootingStatus footing_client_send_drive(FootingClient *client, const char *world,
                                        const FootingDriveRow *rows, size_t count,
                                        FootingOnDriveResults *on_results, void *context)
{
    FootingStatus status = pack_drive_rows(client, world, rows, count);
    Call call = {.on_drive_results = on_results, .context = context, .rows = count};
    return status ? status : client_submit(client, call);
}
