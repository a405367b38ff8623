/* Requests to the admin port, with a line of ==== between them. Each is a verb and a path, headers,
 * a blank line and a body. These functions stand in for libmicrohttpd's connection, and for the
 * child that bakes. After a first line of "locked" the port needs the token "secret".
 * Only an input that goes deep gets the map's plan and tiles, or has its answers parsed. */
#include <cjson/cJSON.h>
#include <strings.h>

#include "admin/auth.h"
#include "admin/bake_job.h"
#include "admin/exchange.h"
#include "admin/map_files.h"
#include "admin/responders.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/session.h"

#define LOCKED "locked\n"
#define MOST_FIELDS 16
/* Or inputs grow long and slow by repeating themselves. */
#define MOST_REQUESTS 4

WRAPS(MHD_lookup_connection_value);
WRAPS(MHD_get_connection_values);
WRAPS(MHD_create_response_from_buffer);
WRAPS(MHD_queue_response);
WRAPS(MHD_suspend_connection);
WRAPS(MHD_resume_connection);
WRAPS(bakery_start);
WRAPS(get_map_plan);
WRAPS(get_map_tile);

typedef struct {
    enum MHD_ValueKind kind;
    const char *name, *value;
} HttpField;

struct MHD_Connection {
    const char *verb, *path, *body;
    HttpField fields[MOST_FIELDS];
    size_t field_count;
    bool is_suspended;
    unsigned status; /* 0 until it is answered */
};

static Text last_answer;

const char *__wrap_MHD_lookup_connection_value(struct MHD_Connection *http, enum MHD_ValueKind kind,
                                               const char *name)
{
    for (size_t i = 0; i < http->field_count; i++)
        if (http->fields[i].kind == kind && strcasecmp(http->fields[i].name, name) == 0)
            return http->fields[i].value;
    return NULL;
}

int __wrap_MHD_get_connection_values(struct MHD_Connection *http, enum MHD_ValueKind kind,
                                     MHD_KeyValueIterator visit, void *context)
{
    int count = 0;
    for (const HttpField *field = http->fields; field < http->fields + http->field_count; field++)
        if (field->kind == kind && ++count && !visit(context, kind, field->name, field->value))
            break;
    return count;
}

struct MHD_Response *__wrap_MHD_create_response_from_buffer(size_t size, void *bytes,
                                                            enum MHD_ResponseMemoryMode mode)
{
    last_answer = (Text){bytes, size};
    return __real_MHD_create_response_from_buffer(size, bytes, mode);
}

enum MHD_Result __wrap_MHD_queue_response(struct MHD_Connection *http, unsigned status,
                                          struct MHD_Response *response)
{
    REQUIRE(!http->status, "a request is answered twice");
    REQUIRE(status < 500, "%u: %.*s", status, TEXT_SHOWN(last_answer));
    http->status = status;
    if (input_goes_deep() &&
        strstr(MHD_get_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE), "json")) {
        REQUIRE(text_valid_size(last_answer) == last_answer.size, "an answer isn't UTF-8");
        cJSON *answer = cJSON_ParseWithLength(last_answer.bytes, last_answer.size);
        REQUIRE(cJSON_IsObject(answer) && (status == 200 || cJSON_HasObjectItem(answer, "code")),
                "%u: %.*s", status, TEXT_SHOWN(last_answer));
        cJSON_Delete(answer);
    }
    return MHD_YES;
}

void __wrap_MHD_suspend_connection(struct MHD_Connection *http)
{
    http->is_suspended = true;
}

void __wrap_MHD_resume_connection(struct MHD_Connection *http)
{
    http->is_suspended = false;
}

bool __wrap_bakery_start(Bakery *bakery, uv_loop_t *loop, const char *path,
                         const LevelOptions *options, BakeryDone *done, void *context, Error *error)
{
    (void)loop, (void)path, (void)error;
    *bakery = (Bakery){.busy = true, .options = *options, .done = done, .context = context};
    return true;
}

bool __wrap_get_map_plan(Request *request)
{
    return input_goes_deep() ? __real_get_map_plan(request)
                             : FAIL(&request->error, ERROR_LIMIT, "not now");
}

bool __wrap_get_map_tile(Request *request)
{
    return input_goes_deep() ? __real_get_map_tile(request)
                             : FAIL(&request->error, ERROR_LIMIT, "not now");
}

static void add_field(struct MHD_Connection *http, enum MHD_ValueKind kind, char *text,
                      const char *separator)
{
    const char *name = strsep(&text, separator);
    if (http->field_count < MOST_FIELDS)
        http->fields[http->field_count++] =
            (HttpField){kind, name, text ? text + strspn(text, " ") : NULL};
}

static struct MHD_Connection parse(char *text)
{
    char *line = strsep(&text, "\n");
    struct MHD_Connection http = {.verb = strsep(&line, " ")};
    http.path = line ? strsep(&line, "?") : "/";
    while (line)
        add_field(&http, MHD_GET_ARGUMENT_KIND, strsep(&line, "&"), "=");
    while ((line = strsep(&text, "\n")) && *line)
        add_field(&http, MHD_HEADER_KIND, line, ":");
    http.body = text;
    return http;
}

/* As admin.c does. */
static void answer(Exchanges *exchanges, struct MHD_Connection *http, size_t body_size)
{
    if (access_refuses(exchanges->connections->service, http, http->path, &(enum MHD_Result){0}))
        return;
    Exchange *exchange = exchange_open(exchanges, http);
    if (body_size)
        exchange_take_body(exchange, http->body, body_size);
    const PageFile *file = page_find(http->verb, http->path);
    if (file)
        page_send(http, file);
    else
        exchange_run(exchange, http->verb, http->path);
    Bakery *bakery = exchanges->bakery;
    if (bakery->busy)
        bakery->done(bakery->context, bakery->options.up == 'z' ? NULL : session_level(LEVEL_YARD),
                     &(Error){.code = ERROR_INVALID, .message = "it doesn't bake"});
    bakery->busy = false;
    while (http->is_suspended)
        uv_run(exchanges->resumed.loop, UV_RUN_ONCE);
    if (!http->status)
        exchange_run(exchange, http->verb, http->path);
    exchange_release(exchange);
}

static void run_request(Session *session, Exchanges *exchanges, Text request)
{
    char *text = memcpy(calloc(request.size + 1, 1), request.bytes, request.size);
    struct MHD_Connection http = parse(text);
    uint32_t before = session_fingerprint(session);
    answer(exchanges, &http, http.body ? (size_t)(text + request.size - http.body) : 0);
    REQUIRE(http.status, "a request is not answered");
    REQUIRE((http.status == 200 && strcmp(http.verb, "GET") != 0) ||
                session_fingerprint(session) == before,
            "%s %s got %u, and changed something", http.verb, http.path, http.status);
    free(text);
}

static Exchanges *start_port(void)
{
    static Exchanges exchanges;
    static Bakery bakery;
    if (!exchanges.bakery) {
        exchanges.bakery = &bakery;
        uv_async_init(uv_default_loop(), &exchanges.resumed, NULL);
    }
    return &exchanges;
}

void fuzz_admin(Input input)
{
    Session session;
    session_open(&session, "yard", LEVEL_YARD);
    session.service.worlds_dir = SANDBOX;
    if (input.size >= strlen(LOCKED) && memcmp(input.bytes, LOCKED, strlen(LOCKED)) == 0) {
        session.service.admin_token = "secret";
        input.bytes += strlen(LOCKED);
        input.size -= strlen(LOCKED);
    }
    Ticker clock = {.service = &session.service, .started_ns = uv_hrtime()};
    Connections connections = {
        .service = &session.service, .clock = &clock, .turns.loop = uv_default_loop()};
    Exchanges *exchanges = start_port();
    exchanges->connections = &connections;
    for (int i = 0; i < MOST_REQUESTS && input.size; i++)
        run_request(&session, exchanges, input_next_part(&input));
    exchanges->atlases.is_closed = true;
    atlas_shelf_sweep(&exchanges->atlases);
    exchanges->atlases.is_closed = false;
    exchanges->connections = NULL;
    session_close(&session);
}
