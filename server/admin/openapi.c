#include "admin/openapi.h"

#include <cjson/cJSON.h>

#include "admin/load_world.h"
#include "admin/routes.h"
#include "commands/table.h"

#define NUMBERS(count)                                                                             \
    "{\"type\":\"array\",\"items\":{\"type\":\"number\"},\"minItems\":" #count                     \
    ",\"maxItems\":" #count "}"

static const char *const SCHEMAS[] = {
    [KEY_TEXT] = "{\"type\":\"string\"}",
    [KEY_FLAG] = "{\"type\":\"boolean\"}",
    [KEY_NUMBER] = "{\"type\":\"number\"}",
    [KEY_COUNT] = "{\"type\":\"integer\",\"minimum\":0}",
    [KEY_ID] = "{\"type\":\"integer\",\"minimum\":1}",
    [KEY_USED_ID] = "{\"type\":\"integer\"}",
    [KEY_ANY_ID] = "{\"type\":\"integer\"}",
    [KEY_BITS] = "{\"type\":\"integer\",\"minimum\":0,\"maximum\":65535}",
    [KEY_VECTOR] = NUMBERS(3),
    [KEY_SCALE] = ("{\"oneOf\":[{\"type\":\"number\"}," NUMBERS(3) "]}"),
    [KEY_ROTATION] = NUMBERS(4),
    [KEY_LIST] = "{\"type\":\"array\",\"items\":{}}",
};

static const char OUTLINE[] =
    "{\"openapi\":\"3.0.3\",\"info\":{\"title\":\"Footing\",\"version\":\"" FOOTING_VERSION "\"},"
    "\"security\":[{\"token\":[]},{}],\"components\":{"
    "\"securitySchemes\":{\"token\":{\"type\":\"http\",\"scheme\":\"bearer\"}},"
    "\"responses\":{\"Error\":{\"description\":\"A refusal\",\"content\":{\"application/json\":{"
    "\"schema\":{\"type\":\"object\",\"required\":[\"code\",\"message\"],\"properties\":{"
    "\"code\":{\"type\":\"string\"},\"message\":{\"type\":\"string\"}}}}}}}}}";
static const char RESPONSES[] = "{\"200\":{\"description\":\"The result\"},"
                                "\"default\":{\"$ref\":\"#/components/responses/Error\"}}";

/* Those that aren't here are texts. */
static const Key PARAMETERS[] = {
    {"id", KEY_USED_ID, OPTIONAL},  {"after", KEY_ANY_ID, OPTIONAL},
    {"limit", KEY_ID, OPTIONAL},    {"parent", KEY_ANY_ID, OPTIONAL},
    {"site", KEY_ANY_ID, OPTIONAL}, {"min_violation", KEY_NUMBER, OPTIONAL}};

/* cJSON passes over a NULL parent, so running out of memory only leaves parts out. */
static cJSON *child(cJSON *parent, const char *name)
{
    cJSON *known = cJSON_GetObjectItemCaseSensitive(parent, name);
    return known ? known : cJSON_AddObjectToObject(parent, name);
}

static void add_parameter(cJSON *list, const char *name, bool in_path)
{
    KeyType type = KEY_TEXT;
    for (size_t i = 0; i < COUNT_OF(PARAMETERS); i++)
        type = strcmp(PARAMETERS[i].name, name) == 0 ? PARAMETERS[i].type : type;
    cJSON *parameter = cJSON_CreateObject();
    cJSON_AddStringToObject(parameter, "name", name);
    cJSON_AddStringToObject(parameter, "in", in_path ? "path" : "query");
    cJSON_AddBoolToObject(parameter, "required", in_path);
    cJSON_AddRawToObject(parameter, "schema", SCHEMAS[type]);
    cJSON_AddItemToArray(list, parameter);
}

static void add_body(cJSON *operation, const Key *keys, size_t count)
{
    cJSON *content = child(child(operation, "requestBody"), "content");
    cJSON *schema = child(child(content, "application/json"), "schema"), *required = NULL;
    cJSON_AddStringToObject(schema, "type", "object");
    for (const Key *key = keys; key < keys + count; key++) {
        cJSON_AddRawToObject(child(schema, "properties"), key->name, SCHEMAS[key->type]);
        if (key->need != REQUIRED)
            continue;
        required = required ? required : cJSON_AddArrayToObject(schema, "required");
        cJSON_AddItemToArray(required, cJSON_CreateString(key->name));
    }
}

static cJSON *add_operation(cJSON *paths, const char *verb, const char *path, const char *summary)
{
    char lower[8] = "";
    for (size_t i = 0; verb[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)(verb[i] - 'A' + 'a');
    cJSON *operation = child(child(paths, path), lower);
    cJSON_AddStringToObject(operation, "summary", summary);
    cJSON_AddRawToObject(operation, "responses", RESPONSES);
    return operation;
}

static void add_route(cJSON *paths, const Route *route)
{
    cJSON *operation = add_operation(paths, route->verb, route->path, route->summary);
    cJSON *parameters = cJSON_AddArrayToObject(operation, "parameters");
    for (const char *at = route->path; (at = strchr(at, '{')); at++) {
        char name[16];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(at + 1, "}"), at + 1);
        add_parameter(parameters, name, true);
    }
    for (const char *const *name = route->query; name && *name; name++)
        add_parameter(parameters, *name, false);
    if (route->respond == put_world)
        add_body(operation, SOURCE_KEYS, COUNT_OF(SOURCE_KEYS));
}

static void add_method(cJSON *paths, const Method *method)
{
    char path[64];
    snprintf(path, sizeof path, "/v1/rpc/%s", method->name);
    Arguments arguments = {0};
    method_declare_keys(method, &arguments);
    add_body(add_operation(paths, "POST", path, method->name), arguments.keys, arguments.count);
}

bool get_openapi(Request *request)
{
    cJSON *document = cJSON_Parse(OUTLINE), *paths = child(document, "paths");
    for (const Route *route = ROUTES; route->verb; route++)
        add_route(paths, route);
    for (const Method *method = METHODS; method->name; method++)
        if (!method->internal)
            add_method(paths, method);
    request->content = cJSON_PrintUnformatted(document);
    cJSON_Delete(document);
    return request->content || FAIL_MEMORY(&request->error);
}
