/* etcd's answers to one request after another, with a line of ==== between them. An empty one times
 * out. What stands between two backticks is sent as base64, and a pack is not compressed, so that a
 * change reaches what is inside. These functions stand in for libcurl and for the node's loop. */
#include <resolv.h>
#include <stdarg.h>
#include <zlib.h>

#include "cluster/node.h"
#include "tests/fuzz/input.h"

WRAPS(uncompress);
WRAPS(cluster_stir);
WRAPS(cluster_await);
WRAPS(cluster_end_job);
WRAPS(session_lose);

static Input answers;
static curl_write_callback take_bytes;
static void *taker;

int __wrap_uncompress(Bytef *to, uLongf *room, const Bytef *from, uLong size)
{
    bool fits = size <= *room;
    *room = fits ? size : *room;
    if (*room)
        memcpy(to, from, *room);
    return fits ? Z_OK : Z_BUF_ERROR;
}

void __wrap_cluster_stir(Cluster *cluster)
{
    (void)cluster;
}

bool __wrap_cluster_await(Cluster *cluster)
{
    cluster->is_closed = answers.size == 0;
    return false;
}

void __wrap_cluster_end_job(Cluster *cluster)
{
    (void)cluster;
}

void __wrap_session_lose(Cluster *cluster, const char *why)
{
    (void)why;
    cluster->is_lost = true;
}

static CURL *open_easy(void)
{
    return &answers;
}

static void close_easy(CURL *easy)
{
    (void)easy;
}

static CURLcode set_option(CURL *easy, CURLoption option, ...)
{
    (void)easy;
    va_list value;
    va_start(value, option);
    if (option == CURLOPT_WRITEFUNCTION)
        take_bytes = va_arg(value, curl_write_callback);
    if (option == CURLOPT_WRITEDATA)
        taker = va_arg(value, void *);
    va_end(value);
    return CURLE_OK;
}

static void send_base64(const char *bytes, size_t size)
{
    size_t room = 2 * size + 8;
    char *digits = malloc(room);
    take_bytes(digits, 1, (size_t)b64_ntop((const u_char *)bytes, size, digits, room), taker);
    free(digits);
}

static CURLcode perform(CURL *easy)
{
    (void)easy;
    if (answers.size == 0)
        return CURLE_COULDNT_CONNECT;
    Text answer = input_next_part(&answers);
    for (size_t at = 0, run = 0; at < answer.size; run++) {
        const char *start = answer.bytes + at, *tick = memchr(start, '`', answer.size - at);
        size_t size = tick ? (size_t)(tick - start) : answer.size - at;
        if (run % 2)
            send_base64(start, size);
        else if (size)
            take_bytes((char *)start, 1, size, taker);
        at += size + 1;
    }
    return answer.size ? CURLE_OK : CURLE_OPERATION_TIMEDOUT;
}

static struct curl_slist *add_header(struct curl_slist *headers, const char *line)
{
    (void)line;
    return headers;
}

static void free_headers(struct curl_slist *headers)
{
    (void)headers;
}

static const char *describe(CURLcode code)
{
    (void)code;
    return "no answer";
}

static void open_node(Cluster *cluster, Input input)
{
    answers = input;
    curl = (CurlLibrary){.easy_init = open_easy,
                         .easy_cleanup = close_easy,
                         .easy_setopt = set_option,
                         .easy_perform = perform,
                         .easy_strerror = describe,
                         .slist_append = add_header,
                         .slist_free_all = free_headers};
    *cluster = (Cluster){.prefix = "f",
                         .etcd = {.urls = {"one", "two"}, .count = 2, .user = "u", .password = "p"},
                         .client = {.etcd = &cluster->etcd, .token = strdup("t")},
                         .logs = {.client = &cluster->client, .prefix = "f"}};
}

static void look_up_worlds(const Directory *directory)
{
    for (size_t i = 0; i < directory->worlds.count; i++) {
        const ClusterWorld *world = directory->worlds.items[i];
        REQUIRE(directory_world(directory, text_of(world->name)) == (world->birth ? world : NULL),
                "the directory has lost %s", world->name);
        directory_choose(directory, directory_level(directory, world), 2, cluster_now_ms());
    }
}

/* A listing of the directory, and then the streams of its watch. */
void fuzz_directory(Input input)
{
    Cluster cluster;
    open_node(&cluster, input);
    cluster.is_listed = watch_list(&cluster, &(Error){0});
    watch_run(&cluster);
    look_up_worlds(&cluster.directory);
    directory_free(&cluster.directory);
    etcd_client_free(&cluster.client);
}

static void require_one_for_each_id(const Codec *records)
{
    Codec changes = codec_reader(records->written.items, records->written.count);
    Record record;
    for (Record last = {0}; changes_next(&changes, &record); last = record)
        REQUIRE(record.size && (!last.size || last.id < record.id), "a log's records are muddled");
    REQUIRE(!changes.fault, "a log's records can't be read: %s", changes.fault);
}

/* A listing of a world's log, and then the answer to that world's removal. */
void fuzz_log(Input input)
{
    Cluster cluster;
    open_node(&cluster, input);
    const Tenure tenure = {.birth = 1, .fence = 2, .name = "yard"};
    LogContent content;
    Error error;
    if (log_read(&cluster.logs, &tenure, &content, &error))
        require_one_for_each_id(&content.records);
    free(content.records.written.items);
    error.code = ERROR_NONE;
    require_explained(log_remove_world(&cluster.logs, &tenure, &error), &error);
    etcd_client_free(&cluster.client);
}
