/* Fills the directory from etcd, and keeps it up to date. */
#include "cluster/node.h"

#define KEYS_AT_ONCE 1000
#define RETRY_MS 100.0

static bool take_pair(void *context, const Pair *pair, Error *error)
{
    Cluster *cluster = context;
    size_t skipped = strlen(cluster->prefix) + 1;
    return strlen(pair->key) < skipped ||
           directory_take(&cluster->directory, pair->key + skipped, pair, cluster_now_ms()) ||
           FAIL_MEMORY(error);
}

bool watch_list(Cluster *cluster, Error *error)
{
    directory_free(&cluster->directory);
    cluster->directory.revision =
        etcd_list(&cluster->client, cluster_key(cluster, DIRECTORY, "").text, KEYS_AT_ONCE,
                  take_pair, cluster, error);
    directory_doubt(&cluster->directory, cluster_now_ms());
    return cluster->directory.revision != 0;
}

/* One message, which holds whole revisions. False if the watch is over. */
static bool take_message(Cluster *cluster, Text line)
{
    cJSON *json = cJSON_ParseWithLength(line.bytes, line.size);
    const cJSON *result = json_member(json, "result"), *events = json_member(result, "events");
    bool goes_on = result && !cJSON_IsTrue(json_member(result, "canceled"));
    if (etcd_integer(result, "compact_revision"))
        session_lose(cluster, "etcd has compacted changes that it had yet to see");
    for (const cJSON *event = events ? events->child : NULL; event; event = event->next) {
        Pair pair = pair_read(json_member(event, "kv"));
        if (!take_pair(cluster, &pair, &(Error){0}))
            session_lose(cluster, "it is out of memory");
        cluster->behind_since_ms = 0;
    }
    cJSON_Delete(json);
    cluster_stir(cluster);
    return goes_on;
}

/* `*searched` bytes are known to hold no line's end. */
static bool take_lines(Cluster *cluster, Writer *answer, size_t *searched)
{
    char *bytes = answer->bytes.items, *end;
    size_t taken = 0, count = answer->bytes.count;
    bool goes_on = true;
    while (goes_on && *searched < count &&
           (end = memchr(bytes + *searched, '\n', count - *searched))) {
        goes_on = take_message(cluster, (Text){bytes + taken, (size_t)(end - bytes) - taken});
        taken = *searched = (size_t)(end - bytes) + 1;
    }
    if (taken)
        memmove(bytes, bytes + taken, count - taken);
    answer->bytes.count = *searched = count - taken;
    return goes_on;
}

static void follow(Cluster *cluster)
{
    EtcdKey first = cluster_key(cluster, DIRECTORY, ""), end;
    key_beyond(first.text, end.text);
    Writer body = {0};
    write_format(&body, "{\"create_request\":{\"start_revision\":\"%" PRIu64 "\",",
                 (uint64_t)cluster->directory.revision + 1);
    write_keys(&body, first.text, end.text);
    write_format(&body, "}}");
    if (!body.failed) {
        Post post;
        post_begin(&post, &cluster->client, "watch", (Text){body.bytes.items, body.bytes.count}, 0);
        cluster->watch = &post;
        cluster->behind_since_ms = 0;
        for (size_t searched = 0;
             take_lines(cluster, &post.answer, &searched) && post.transfer.is_running;)
            job_wait(&cluster->service->jobs, &post.transfer.waiting);
        cluster->watch = NULL;
        post_end(&post);
    }
    writer_free(&body);
}

void watch_run(void *context)
{
    Cluster *cluster = context;
    while (cluster->is_listed && !cluster->is_lost && !cluster->is_closed) {
        follow(cluster);
        for (double until_ms = cluster_now_ms() + RETRY_MS;
             cluster_now_ms() < until_ms && cluster_await(cluster);) {
        }
    }
    cluster->is_watching = false;
    cluster_end_job(cluster);
}
