#include "admin/routes.h"

#include "admin/lists.h"
#include "admin/metrics.h"
#include "admin/responders.h"
#include "commands/table.h"

bool get_health(Request *request)
{
    Map map = write_map(&request->result, AXES_IDENTITY);
    map_text(&map, "status", "ok");
    map_integer(&map, "worlds", (int64_t)request->service->instances.count);
    service_name_node(request->service, &map);
    return true;
}

bool get_metrics(Request *request)
{
    request->content = metrics_text(request->service);
    request->content_type = METRICS_CONTENT_TYPE;
    return request->content || FAIL_MEMORY(&request->error);
}

bool get_connections(Request *request)
{
    Map map = write_map(&request->result, AXES_IDENTITY);
    int64_t after = 0, limit = USUAL_PAGE;
    if (!request_integer(request, "after", 0, MAX_ID, &after) ||
        !request_integer(request, "limit", 1, LARGEST_PAGE, &limit))
        return false;
    connections_describe(request->connections, (uint64_t)after, (size_t)limit, &map);
    return true;
}

static Value text_value(Text text)
{
    return (Value){MSGPACK_OBJECT_STR, .via.str = {(uint32_t)text.size, text.bytes}};
}

static bool call(Request *request, Text method, msgpack_object_map keys)
{
    bool ok = method_call(request->service, NULL, method, keys, &request->result, &request->error);
    request->unsaved = ok ? request->service->unsaved : 0;
    return ok;
}

/* The path's variables are the method's keys. */
bool call_method(Request *request)
{
    msgpack_object_kv keys[] = {{text_value(text_of("world")), text_value(request->name)},
                                {text_value(text_of("id")), {.type = MSGPACK_OBJECT_FLOAT64}}};
    if (request->id.size) {
        char *end;
        long long id = strtoll(request->id.bytes, &end, 10);
        if (end != request->id.bytes + request->id.size || !id || id > MAX_ID || id < -MAX_ID)
            return FAIL(&request->error, ERROR_NOT_FOUND, "nothing has the id \"%.*s\"",
                        TEXT_SHOWN(request->id));
        keys[1].val.via.f64 = (double)id;
    }
    uint32_t count = (request->name.size > 0) + (request->id.size > 0);
    return call(request, text_of(request->route->method), (msgpack_object_map){count, keys});
}

static bool is_paged(const Method *method)
{
    const Key *key = method ? method->keys : NULL;
    while (key && key->name && strcmp(key->name, "after") != 0)
        key++;
    return key && key->name;
}

/* Holds a list method to the pages of this port, so that an operator can't make the ticks late. */
static bool limit_page(Request *request, msgpack_zone *zone, msgpack_object_map *keys)
{
    const Value *given = value_at(&(Value){MSGPACK_OBJECT_MAP, .via.map = *keys}, text_of("limit"));
    const Limits *limits = &request->service->limits;
    double limit;
    if (!is_paged(method_find(request->name)))
        return true;
    if (given && given->type != MSGPACK_OBJECT_NIL)
        return !value_number(given, &limit) || limit <= LARGEST_PAGE ||
               FAIL(&request->error, ERROR_LIMIT, "key \"limit\" must be at most %d on this port",
                    LARGEST_PAGE);
    msgpack_object_kv *longer = msgpack_zone_malloc(zone, (keys->size + 1) * sizeof *longer);
    if (!longer)
        return FAIL_MEMORY(&request->error);
    uint32_t count = 0;
    for (uint32_t i = 0; i < keys->size; i++)
        if (&keys->ptr[i].val != given)
            longer[count++] = keys->ptr[i];
    limit = lesser(LARGEST_PAGE,
                   lesser((double)limits->bodies_per_list, (double)limits->objects_per_call));
    longer[count++] = (msgpack_object_kv){text_value(text_of("limit")),
                                          {MSGPACK_OBJECT_FLOAT64, .via.f64 = limit}};
    *keys = (msgpack_object_map){count, longer};
    return true;
}

bool post_call(Request *request)
{
    msgpack_zone zone;
    msgpack_object_map keys;
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE))
        return FAIL_MEMORY(&request->error);
    bool ok = request_keys(request, &zone, &keys) && limit_page(request, &zone, &keys) &&
              call(request, request->name, keys);
    msgpack_zone_destroy(&zone);
    return ok;
}

/* Each variable of the pattern stands for one segment, which can't be empty. */
static bool matches(const char *pattern, const char *path, Text variables[2])
{
    variables[0] = variables[1] = text_of("");
    for (Text *next = variables; *pattern;) {
        if (*pattern == '{') {
            *next = (Text){path, strcspn(path, "/")};
            if (next->size == 0)
                return false;
            path += next++->size;
            pattern = strchr(pattern, '}') + 1;
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    return !*path;
}

static bool respond(Request *request, const Route *route, const Text variables[2])
{
    char name[QUERY_SIZE], id[QUERY_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)variables[0].size, variables[0].bytes);
    snprintf(id, sizeof id, "%.*s", (int)variables[1].size, variables[1].bytes);
    request->route = route;
    request->name = (Text){name, MHD_http_unescape(name)};
    request->id = (Text){id, MHD_http_unescape(id)};
    bool reads_world = request->name.size && strcmp(route->verb, "GET") == 0;
    if (reads_world)
        request->instance = service_reach(request->service, request->name, &request->error);
    /* Probes and browsers add parameters of their own to the pages outside the API. */
    bool ok =
        (!reads_world || request->instance) &&
        (strncmp(route->path, "/v1/", 4) != 0 || request_check_query(request, route->query)) &&
        route->respond(request);
    request->name = request->id = text_of("");
    return ok;
}

void route_request(Request *request, const char *verb, const char *path)
{
    if (strcmp(verb, "HEAD") == 0)
        verb = "GET"; /* libmicrohttpd leaves the body out */
    char allow[sizeof request->allow] = "";
    for (const Route *route = ROUTES; route->verb; route++) {
        Text variables[2];
        if (!matches(route->path, path, variables))
            continue;
        if (strcmp(verb, route->verb) == 0) {
            if (respond(request, route, variables))
                request->error.code = ERROR_NONE;
            return;
        }
        size_t used = strlen(allow);
        snprintf(allow + used, sizeof allow - used, "%s%s", used ? ", " : "", route->verb);
    }
    if (!*allow) {
        error_set(&request->error, ERROR_NOT_FOUND, "there is nothing at this path");
        return;
    }
    error_set(&request->error, ERROR_INVALID, "this path takes another HTTP method");
    request->status = MHD_HTTP_METHOD_NOT_ALLOWED;
    memcpy(request->allow, allow, sizeof allow);
}
