#include "admin/exchange.h"

#include <unistd.h>

#include "admin/json.h"
#include "admin/routes.h"

#define MAX_BODY_BYTES ((size_t)2 << 20)
/* A packed answer above this many bytes becomes JSON on another thread. */
#define QUICK_ANSWER_BYTES 4096
/* A packed answer and its JSON take about this many times its size. */
#define JSON_GROWTH 3
#define FILE_BLOCK_BYTES ((size_t)1 << 20)

typedef enum {
    STAGE_READING,
    STAGE_DEFERRED,
    STAGE_SAVING,
    STAGE_WRITING,
    STAGE_READY,
} Stage;

struct Exchange {
    Request request; /* first, so that its address is the exchange's */
    Exchanges *owner;
    Stage stage;
    bool is_suspended, is_released;
    const char *verb, *path; /* libmicrohttpd's */
    size_t charged;          /* against limits.buffer_bytes */
    CommitWaiter waiter;
    uv_work_t writing;
    LIST_ENTRY(Exchange) among_suspended;
};

static const unsigned STATUSES[ERROR_CODE_COUNT] = {
    [ERROR_NONE] = MHD_HTTP_OK,
    [ERROR_NOT_FOUND] = MHD_HTTP_NOT_FOUND,
    [ERROR_EXISTS] = MHD_HTTP_CONFLICT,
    [ERROR_BLOCKED] = MHD_HTTP_CONFLICT,
    [ERROR_UNKNOWN_METHOD] = MHD_HTTP_NOT_FOUND,
    [ERROR_SYSTEM] = MHD_HTTP_INTERNAL_SERVER_ERROR,
    [ERROR_MOVED] = MHD_HTTP_MISDIRECTED_REQUEST,
    [ERROR_UNAVAILABLE] = MHD_HTTP_SERVICE_UNAVAILABLE,
    [ERROR_UNKNOWN_OUTCOME] = MHD_HTTP_GATEWAY_TIMEOUT,
};

static void destroy(Exchange *exchange)
{
    connections_charge(exchange->owner->connections, &exchange->charged, 0);
    writer_free(&exchange->request.body);
    writer_free(&exchange->request.result);
    free(exchange->request.content);
    if (exchange->request.file)
        fclose(exchange->request.file);
    free(exchange);
}

static void resume(Exchange *exchange)
{
    LIST_REMOVE(exchange, among_suspended);
    exchange->is_suspended = false;
    MHD_resume_connection(exchange->request.http);
    uv_async_send(&exchange->owner->resumed);
}

static void write_json(uv_work_t *work)
{
    Request *request = work->data;
    if (!request->result.failed)
        request->content =
            json_from_packed(request->result.bytes.items, request->result.bytes.count);
}

static void on_written(uv_work_t *work, int status)
{
    (void)status;
    Exchange *exchange = work->data;
    exchange->stage = STAGE_READY;
    if (exchange->is_released)
        destroy(exchange);
    else if (exchange->is_suspended)
        resume(exchange);
}

/* An answer is held until its client has read it, so a large one must fit among the buffers. */
static void charge_answer(Exchange *exchange)
{
    Request *request = &exchange->request;
    size_t bytes = JSON_GROWTH * request->result.bytes.count;
    if (request->error.code || request->result.bytes.count <= QUICK_ANSWER_BYTES)
        return;
    if (connections_have_room(request->connections, bytes)) {
        connections_charge(request->connections, &exchange->charged, bytes);
        return;
    }
    error_set(&request->error, ERROR_LIMIT,
              "the call was made, but its answer doesn't fit the buffers (limits.buffer_bytes)");
    request->status = MHD_HTTP_SERVICE_UNAVAILABLE;
}

/* Goes on from wherever it last waited. */
static void advance(Request *request)
{
    Exchange *exchange = (Exchange *)request;
    if (request->unsaved && !exchange->is_released) {
        exchange->stage = STAGE_SAVING;
        exchange->waiter.ticket = request->unsaved;
        commit_waiters_await(request->connections->waiters, &exchange->waiter);
        return;
    }
    charge_answer(exchange);
    if (request->error.code) {
        writer_free(&request->result);
        write_error(&request->result, &request->error);
    }
    exchange->stage = STAGE_WRITING;
    if (request->result.bytes.count > QUICK_ANSWER_BYTES) {
        uv_queue_work(exchange->owner->resumed.loop, &exchange->writing, write_json, on_written);
        return;
    }
    if (!request->content && !request->file)
        write_json(&exchange->writing);
    on_written(&exchange->writing, 0);
}

static void on_saved(CommitWaiter *waiter, const Error *failure, const Writer *result)
{
    Exchange *exchange = (Exchange *)((char *)waiter - offsetof(Exchange, waiter));
    if (failure)
        exchange->request.error = *failure;
    if (result) {
        writer_clear(&exchange->request.result);
        write_bytes(&exchange->request.result, result->bytes.items, result->bytes.count);
    }
    exchange->request.unsaved = 0;
    advance(&exchange->request);
}

Exchange *exchange_open(Exchanges *owner, struct MHD_Connection *http)
{
    Exchange *exchange = malloc(sizeof *exchange);
    if (exchange)
        *exchange = (Exchange){.request = {.service = owner->connections->service,
                                           .connections = owner->connections,
                                           .bakery = owner->bakery,
                                           .atlases = &owner->atlases,
                                           .http = http,
                                           .content_type = "application/json",
                                           .finish = advance},
                               .owner = owner,
                               .waiter.settle = on_saved,
                               .writing.data = exchange};
    return exchange;
}

void exchange_take_body(Exchange *exchange, const char *bytes, size_t size)
{
    Request *request = &exchange->request;
    size_t most = request->service->limits.message_bytes;
    most = most < MAX_BODY_BYTES ? most : MAX_BODY_BYTES;
    if (request->error.code)
        return;
    if (request->body.bytes.count + size <= most) {
        write_bytes(&request->body, bytes, size);
        return;
    }
    error_set(&request->error, ERROR_LIMIT, "the body must be at most %zu bytes", most);
    request->status = 413; /* whose name differs between versions of libmicrohttpd */
    writer_free(&request->body);
}

static ssize_t read_file(void *file, uint64_t offset, char *bytes, size_t most)
{
    ssize_t size = pread(fileno(file), bytes, most, (off_t)offset);
    return size > 0 ? size : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void close_file(void *file)
{
    fclose(file);
}

/* Takes the file. Given a descriptor, libmicrohttpd would send only 4 MB a second. */
static struct MHD_Response *response_of_file(Request *request)
{
    struct MHD_Response *response =
        MHD_create_response_from_callback((uint64_t)lseek(fileno(request->file), 0, SEEK_END),
                                          FILE_BLOCK_BYTES, read_file, request->file, close_file);
    request->file = response ? NULL : request->file;
    return response;
}

static enum MHD_Result send_answer(Request *request)
{
    size_t size = request->content && !request->content_size ? strlen(request->content)
                                                             : request->content_size;
    struct MHD_Response *response =
        request->file ? response_of_file(request)
        : request->content
            ? MHD_create_response_from_buffer(size, request->content, MHD_RESPMEM_MUST_FREE)
            : NULL;
    if (!response)
        return MHD_NO;
    request->content = NULL;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, request->content_type);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    if (*request->allow)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, request->allow);
    unsigned status = request->status ? request->status : STATUSES[request->error.code];
    enum MHD_Result queued =
        MHD_queue_response(request->http, status ? status : MHD_HTTP_BAD_REQUEST, response);
    MHD_destroy_response(response);
    return queued;
}

/* A job. */
static void route(void *context)
{
    Exchange *exchange = context;
    Request *request = &exchange->request;
    if (!request->error.code)
        route_request(request, exchange->verb, exchange->path);
    if (!request->deferred)
        advance(request);
}

enum MHD_Result exchange_run(Exchange *exchange, const char *verb, const char *path)
{
    Request *request = &exchange->request;
    if (exchange->stage != STAGE_READING)
        return exchange->stage == STAGE_READY ? send_answer(request) : MHD_NO;
    exchange->stage = STAGE_DEFERRED;
    exchange->verb = verb;
    exchange->path = path;
    if (!job_start(&request->service->jobs, route, exchange)) {
        exchange->stage = STAGE_READING;
        return MHD_NO;
    }
    if (exchange->stage == STAGE_READY)
        return send_answer(request);
    exchange->is_suspended = true;
    LIST_INSERT_HEAD(&exchange->owner->suspended, exchange, among_suspended);
    MHD_suspend_connection(request->http);
    return MHD_YES;
}

void exchange_release(Exchange *exchange)
{
    exchange->is_released = true;
    if (exchange->stage == STAGE_SAVING)
        commit_waiters_cancel(exchange->request.connections->waiters, &exchange->waiter);
    if (exchange->stage != STAGE_DEFERRED && exchange->stage != STAGE_WRITING)
        destroy(exchange);
}

void exchanges_abandon(Exchanges *owner)
{
    while (!LIST_EMPTY(&owner->suspended))
        resume(LIST_FIRST(&owner->suspended));
}
