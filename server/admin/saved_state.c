/* What an operator sees of the saved state: a backup, and what waits to be restored. */
#include <unistd.h>

#include "admin/lists.h"
#include "admin/responders.h"

typedef struct {
    uv_work_t work;
    Request *request;
    int file;
    Error error;
} Backup;

static void copy_journal(uv_work_t *work)
{
    Backup *backup = work->data;
    backup->file = journal_copy(backup->request->service->journal, &backup->error);
}

static void on_copied(uv_work_t *work, int status)
{
    (void)status;
    Backup *backup = work->data;
    Request *request = backup->request;
    if (backup->file < 0) {
        request->error = backup->error;
    } else {
        request->file = fdopen(backup->file, "rb");
        request->content_type = "application/vnd.sqlite3";
    }
    if (backup->file >= 0 && !request->file) {
        close(backup->file);
        request->content_type = "application/json";
        error_set(&request->error, ERROR_SYSTEM, "out of memory");
    }
    free(backup);
    request->finish(request);
}

bool get_backup(Request *request)
{
    if (!request->service->journal)
        return FAIL(&request->error, ERROR_INVALID,
                    "this daemon saves nothing, so there is no backup: serve with --data-dir");
    Backup *backup = malloc(sizeof *backup);
    if (!backup)
        return FAIL_MEMORY(&request->error);
    *backup = (Backup){.work.data = backup, .request = request};
    request->deferred = true;
    uv_queue_work(request->connections->turns.loop, &backup->work, copy_journal, on_copied);
    return true;
}

static void describe_world(Writer *writer, const char *name, size_t records, const char *reason)
{
    Map map = write_map(writer, AXES_IDENTITY);
    map_text(&map, "name", name);
    map_flag(&map, "served", reason == NULL);
    map_integer(&map, "records", (int64_t)records);
    map_text(&map, "reason", reason);
}

bool get_waiting_worlds(Request *request)
{
    const Service *service = request->service;
    size_t count = 0;
    for (size_t i = 0; i < service->instances.count; i++)
        count += service->instances.items[i]->ledger.waiting > 0;
    for (size_t i = 0; i < service->waiting.count; i++)
        count += waiting_world_matters(&service->waiting.items[i]);
    Map result = write_map(&request->result, AXES_IDENTITY);
    write_array(map_key(&result, "worlds"), count);
    for (size_t i = 0; i < service->instances.count; i++) {
        const Instance *instance = service->instances.items[i];
        if (instance->ledger.waiting > 0)
            describe_world(result.writer, instance->name, instance->ledger.waiting, NULL);
    }
    for (size_t i = 0; i < service->waiting.count; i++) {
        const WaitingWorld *world = &service->waiting.items[i];
        if (waiting_world_matters(world))
            describe_world(result.writer, world->record.name, world->things,
                           waiting_world_reason(world));
    }
    return true;
}

bool get_waiting(Request *request)
{
    static const char *const kinds[RECORD_KIND_COUNT + 1] = {[RECORD_BUILDING] = "building",
                                                             [RECORD_VEHICLE] = "vehicle",
                                                             [RECORD_ELEVATOR] = "elevator",
                                                             [RECORD_OBJECT] = "object",
                                                             [RECORD_BODY] = "body"};
    int64_t after = INT64_MIN, limit = USUAL_PAGE;
    if (!request_integer(request, "after", -MAX_ID, MAX_ID, &after) ||
        !request_integer(request, "limit", 1, LARGEST_PAGE, &limit))
        return false;
    size_t most = (size_t)limit;
    Waiting *list = malloc((most + 1) * sizeof *list);
    if (!list)
        return FAIL_MEMORY(&request->error);
    size_t count = ledger_list_waiting(&request->instance->ledger, after, list, most + 1);
    Map result = write_map(&request->result, AXES_IDENTITY);
    write_array(map_key(&result, "waiting"), count < most ? count : most);
    for (size_t i = 0; i < count && i < most; i++) {
        Map map = write_map(result.writer, AXES_IDENTITY);
        map_integer(&map, "id", list[i].id);
        map_text(&map, "kind", kinds[list[i].kind]);
        map_text(&map, "reason", list[i].reason);
    }
    map_flag(&result, "more", count > most);
    free(list);
    return true;
}
