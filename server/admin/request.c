#include "admin/request.h"

#include <inttypes.h>

#include "admin/json.h"

typedef struct {
    const char *const *names;
    Error *error;
} QueryCheck;

static enum MHD_Result check_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                       const char *value)
{
    (void)kind;
    const QueryCheck *check = context;
    const char *const *known = check->names;
    while (known && *known && strcmp(*known, name) != 0)
        known++;
    if (!known || !*known)
        error_set(check->error, ERROR_INVALID, "unknown parameter \"%.255s\"", name);
    else if (!value || strlen(value) >= QUERY_SIZE || strstr(value, "%00"))
        error_set(check->error, ERROR_INVALID,
                  "parameter \"%s\" needs a value of under %d bytes, none of them zero", name,
                  QUERY_SIZE);
    return check->error->code ? MHD_NO : MHD_YES;
}

bool request_check_query(Request *request, const char *const *names)
{
    MHD_get_connection_values(request->http, MHD_GET_ARGUMENT_KIND, check_parameter,
                              &(QueryCheck){names, &request->error});
    return !request->error.code;
}

bool request_text(const Request *request, const char *name, char text[QUERY_SIZE])
{
    const char *value = MHD_lookup_connection_value(request->http, MHD_GET_ARGUMENT_KIND, name);
    snprintf(text, QUERY_SIZE, "%s", value ? value : "");
    MHD_http_unescape(text);
    return value != NULL;
}

bool request_numbers(Request *request, const char *name, double *numbers, int count)
{
    char text[QUERY_SIZE], *at = text, *end;
    if (!request_text(request, name, text))
        return true;
    for (int i = 0; i < count; i++, at = end + 1) {
        numbers[i] = strtod(at, &end);
        if (end == at || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return FAIL(&request->error, ERROR_INVALID, "parameter \"%s\" must be %d number%s",
                        name, count, count > 1 ? "s with commas between them" : "");
    }
    return true;
}

bool request_integer(Request *request, const char *name, int64_t least, int64_t most,
                     int64_t *integer)
{
    char text[QUERY_SIZE], *end;
    if (!request_text(request, name, text))
        return true;
    *integer = strtoll(text, &end, 10);
    return (end > text && !*end && *integer >= least && *integer <= most) ||
           FAIL(&request->error, ERROR_INVALID,
                "parameter \"%s\" must be a whole number from %" PRId64 " to %" PRId64, name, least,
                most);
}

bool request_keys(Request *request, msgpack_zone *zone, msgpack_object_map *keys)
{
    size_t size = request->body.bytes.count;
    *keys = (msgpack_object_map){0};
    write_bytes(&request->body, "", 1);
    if (request->body.failed)
        return FAIL_MEMORY(&request->error);
    return size == 0 || json_unpack(request->body.bytes.items, size, zone, keys, &request->error);
}

typedef struct {
    uv_work_t work;
    Request *request;
    Errand errand;
    Error error;
    max_align_t context[];
} Deferral;

static void run_errand(uv_work_t *work)
{
    Deferral *deferral = work->data;
    deferral->errand.run(deferral->request, deferral->context, &deferral->error);
}

static void on_errand_done(uv_work_t *work, int status)
{
    (void)status;
    Deferral *deferral = work->data;
    Request *request = deferral->request;
    if (deferral->errand.end)
        deferral->errand.end(request, deferral->context, &deferral->error);
    request->error = deferral->error;
    free(deferral);
    request->finish(request);
}

bool request_defer(Request *request, const Errand *errand, const void *context, size_t size)
{
    Deferral *deferral = malloc(sizeof *deferral + size);
    if (!deferral)
        return FAIL_MEMORY(&request->error);
    *deferral = (Deferral){.work.data = deferral, .request = request, .errand = *errand};
    memcpy(deferral->context, context, size);
    request->deferred = true;
    uv_queue_work(request->connections->turns.loop, &deferral->work, run_errand, on_errand_done);
    return true;
}
