#include "cluster/etcd/etcd.h"

#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

/* A member that hangs costs the first. Each further try gets twice as long, up to the second. */
#define FIRST_TRY_MS 1000
#define LAST_TRY_MS 4000
/* More time is allowed for a large request. */
#define SLOWEST_BYTES_PER_MS 250

/* gRPC's, which the gateway passes on. */
enum {
    GRPC_INVALID_ARGUMENT = 3,
    GRPC_NOT_FOUND = 5,
    GRPC_PERMISSION_DENIED = 7,
    GRPC_RESOURCE_EXHAUSTED = 8,
    GRPC_FAILED_PRECONDITION = 9,
    GRPC_OUT_OF_RANGE = 11,
    GRPC_UNAUTHENTICATED = 16,
};

static bool add_member(Etcd *etcd, Text url, Error *error)
{
    while (url.size && strchr("/ ", url.bytes[url.size - 1]))
        url.size--;
    const char *scheme = memmem(url.bytes, url.size, "://", 3);
    if (scheme && strncasecmp(url.bytes, "http:", 5) != 0 &&
        strncasecmp(url.bytes, "https:", 6) != 0)
        return FAIL(error, ERROR_INVALID, "\"%.*s\" is not an http or https URL", TEXT_SHOWN(url));
    /* It would be in the log. */
    if (memchr(url.bytes, '@', url.size))
        return FAIL(error, ERROR_INVALID, "give etcd's user with --etcd-user, not in a URL");
    if (etcd->count == MAX_ETCD_MEMBERS || url.size + sizeof "http://" > ETCD_URL_SIZE)
        return FAIL(error, ERROR_LIMIT, "there may be %d URLs, of %zu bytes each", MAX_ETCD_MEMBERS,
                    ETCD_URL_SIZE - sizeof "http://");
    snprintf(etcd->urls[etcd->count++], ETCD_URL_SIZE, "%s%.*s", scheme ? "" : "http://",
             (int)url.size, url.bytes);
    return true;
}

bool etcd_set_members(Etcd *etcd, const char *list, Error *error)
{
    etcd->count = 0;
    for (const char *at = list; *(at += strspn(at, ", ")); at += strcspn(at, ","))
        if (!add_member(etcd, (Text){at, strcspn(at, ",")}, error))
            return false;
    return etcd->count ||
           FAIL(error, ERROR_INVALID, "expected etcd's URLs, such as http://127.0.0.1:2379");
}

void etcd_client_free(EtcdClient *client)
{
    if (client->easy)
        curl.easy_cleanup(client->easy);
    free(client->token);
}

int64_t etcd_integer(const cJSON *object, const char *key)
{
    const char *digits = cJSON_GetStringValue(json_member(object, key));
    return digits ? strtoll(digits, NULL, 10) : 0;
}

void write_format(Writer *writer, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_bytes(writer, text, strlen(text));
}

static size_t take_part(const char *bytes, size_t size, size_t count, void *context)
{
    Post *post = context;
    write_bytes(&post->answer, bytes, size * count);
    if (post->client->transport)
        job_wake_all(post->client->transport->jobs, &post->transfer.waiting);
    return post->answer.failed ? 0 : size * count;
}

static void add_header(Post *post, const char *name, const char *value)
{
    char *line;
    if (asprintf(&line, "%s: %s", name, value) < 0)
        return;
    struct curl_slist *longer = curl.slist_append(post->headers, line);
    post->headers = longer ? longer : post->headers;
    free(line);
}

static void configure(Post *post, const char *path, Text body, long timeout_ms)
{
    const Etcd *etcd = post->client->etcd;
    CURL *easy = post->transfer.easy;
    char url[ETCD_URL_SIZE + 32];
    snprintf(url, sizeof url, "%s/v3/%s", etcd->urls[post->member], path);
    add_header(post, "Content-Type", "application/json");
    add_header(post, "Expect", "");
    if (post->client->token)
        add_header(post, "Authorization", post->client->token);
    curl.easy_setopt(easy, CURLOPT_URL, url);
    curl.easy_setopt(easy, CURLOPT_PROXY, "");
    curl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* A connection for each request, so that one which hangs is dropped with it. */
    curl.easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl.easy_setopt(easy, CURLOPT_HTTPHEADER, post->headers);
    curl.easy_setopt(easy, CURLOPT_POSTFIELDSIZE, (long)body.size);
    curl.easy_setopt(easy, CURLOPT_POSTFIELDS, body.bytes);
    curl.easy_setopt(easy, CURLOPT_TIMEOUT_MS, timeout_ms);
    curl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_part);
    curl.easy_setopt(easy, CURLOPT_WRITEDATA, post);
    curl.easy_setopt(easy, CURLOPT_ERRORBUFFER, post->fault);
    curl.easy_setopt(easy, CURLOPT_SSLCERT, etcd->cert_file);
    curl.easy_setopt(easy, CURLOPT_SSLKEY, etcd->key_file);
    if (etcd->ca_file) {
        curl.easy_setopt(easy, CURLOPT_CAINFO, etcd->ca_file);
        curl.easy_setopt(easy, CURLOPT_CAPATH, NULL);
    }
}

void post_begin(Post *post, EtcdClient *client, const char *path, Text body, long timeout_ms)
{
    *post = (Post){.transfer = {.easy = client->easy ? client->easy : curl.easy_init(),
                                .outcome = CURLE_OUT_OF_MEMORY},
                   .client = client,
                   .member = client->etcd->preferred};
    if (!post->transfer.easy)
        return;
    configure(post, path, body, timeout_ms);
    if (client->transport) {
        transport_add(client->transport, &post->transfer);
        return;
    }
    client->easy = post->transfer.easy;
    post->transfer.outcome = curl.easy_perform(client->easy);
    curl.easy_setopt(client->easy, CURLOPT_ERRORBUFFER, NULL);
}

void post_end(Post *post)
{
    if (post->client->transport && post->transfer.easy) {
        transport_cancel(post->client->transport, &post->transfer);
        curl.easy_cleanup(post->transfer.easy);
    }
    curl.slist_free_all(post->headers);
    writer_free(&post->answer);
}

typedef struct {
    Text text;
    cJSON *json;
} Parsing;

static void parse(void *context)
{
    Parsing *parsing = context;
    parsing->json = cJSON_ParseWithLength(parsing->text.bytes, parsing->text.size);
}

static ErrorCode code_of(const cJSON *refusal, const char *message)
{
    const cJSON *code = json_member(refusal, "code");
    /* A token that has outlived a change of users, and one that is missing, come as these. */
    if (strstr(message, "auth") || strstr(message, "user name is empty"))
        return ERROR_UNAUTHORIZED;
    switch (cJSON_IsNumber(code) ? code->valueint : 0) {
    case GRPC_NOT_FOUND:
        return ERROR_NOT_FOUND;
    case GRPC_PERMISSION_DENIED:
    case GRPC_UNAUTHENTICATED:
        return ERROR_UNAUTHORIZED;
    case GRPC_INVALID_ARGUMENT:
    case GRPC_RESOURCE_EXHAUSTED:
    case GRPC_FAILED_PRECONDITION:
    case GRPC_OUT_OF_RANGE:
        return ERROR_INVALID;
    default:
        return ERROR_UNAVAILABLE;
    }
}

static cJSON *read_answer(Post *post, Error *error)
{
    const char *url = post->client->etcd->urls[post->member];
    if (post->transfer.outcome != CURLE_OK) {
        error_set(error, ERROR_UNAVAILABLE, "etcd at %s: %s", url,
                  *post->fault ? post->fault : curl.easy_strerror(post->transfer.outcome));
        return NULL;
    }
    Parsing parsing = {
        {post->answer.bytes.items ? post->answer.bytes.items : "", post->answer.bytes.count}, NULL};
    if (post->client->transport)
        transport_compute(post->client->transport, parsing.text.size, parse, &parsing);
    else
        parse(&parsing);
    const cJSON *json = parsing.json, *stream = json_member(json, "error");
    if (json_member(json, "header") || json_member(json, "result"))
        return parsing.json;
    const char *message =
        cJSON_GetStringValue(json_member(cJSON_IsObject(stream) ? stream : json, "message"));
    if (message)
        error_set(error, code_of(json, message), "etcd at %s: %s", url, message);
    else
        error_set(error, ERROR_UNAVAILABLE, "%s doesn't answer as etcd does: %.*s", url,
                  TEXT_SHOWN(parsing.text));
    cJSON_Delete(parsing.json);
    return NULL;
}

/* Until each member has refused, or the tries have timed out. */
static cJSON *try_members(EtcdClient *client, const char *path, Text body, Error *error)
{
    Etcd *etcd = client->etcd;
    size_t refusals = 0;
    for (long try_ms = FIRST_TRY_MS; try_ms <= LAST_TRY_MS && refusals < etcd->count;) {
        Post post;
        post_begin(&post, client, path, body, try_ms + (long)(body.size / SLOWEST_BYTES_PER_MS));
        while (post.transfer.is_running)
            job_wait(client->transport->jobs, &post.transfer.waiting);
        cJSON *answer = read_answer(&post, error);
        post_end(&post);
        if (answer || error->code != ERROR_UNAVAILABLE)
            return answer;
        atomic_compare_exchange_strong(&etcd->preferred, &post.member,
                                       (post.member + 1) % etcd->count);
        if (post.transfer.outcome == CURLE_OPERATION_TIMEDOUT)
            try_ms *= 2;
        else
            refusals++;
    }
    return NULL;
}

static bool authenticate(EtcdClient *client, Error *error)
{
    cJSON *request = cJSON_CreateObject();
    cJSON_AddStringToObject(request, "name", client->etcd->user);
    cJSON_AddStringToObject(request, "password", client->etcd->password);
    char *body = cJSON_PrintUnformatted(request);
    cJSON_Delete(request);
    if (!body)
        return FAIL_MEMORY(error);
    free(client->token);
    client->token = NULL;
    cJSON *answer = try_members(client, "auth/authenticate", text_of(body), error);
    free(body);
    if (!answer)
        return false;
    const char *token = cJSON_GetStringValue(json_member(answer, "token"));
    free(client->token); /* another job's */
    client->token = token ? strdup(token) : NULL;
    cJSON_Delete(answer);
    return client->token || FAIL_MEMORY(error);
}

cJSON *etcd_call(EtcdClient *client, const char *path, Text body, Error *error)
{
    if (client->token || !client->etcd->user) {
        cJSON *answer = try_members(client, path, body, error);
        if (answer || error->code != ERROR_UNAUTHORIZED || !client->etcd->user)
            return answer;
    }
    return authenticate(client, error) ? try_members(client, path, body, error) : NULL;
}
