#include "cluster/etcd/txn.h"

#include <inttypes.h>
#include <resolv.h>

static void write_base64(Writer *writer, const char *name, Text text)
{
    size_t most = text.size / 3 * 4 + 8;
    write_format(writer, "\"%s\":\"", name);
    char *at = writer_room(writer, most);
    if (at)
        writer_advance(writer, at + b64_ntop((const u_char *)text.bytes, text.size, at, most));
    write_format(writer, "\"");
}

void write_keys(Writer *writer, const char *key, const char *end)
{
    write_base64(writer, "key", text_of(key));
    write_format(writer, end ? "," : " ");
    if (end)
        write_base64(writer, "range_end", text_of(end));
}

void key_beyond(const char *prefix, char end[KEY_SIZE])
{
    snprintf(end, KEY_SIZE, "%.*s%c", (int)strlen(prefix) - 1, prefix, '/' + 1);
}

void txn_free(Txn *txn)
{
    writer_free(&txn->checks);
    writer_free(&txn->steps);
    writer_free(&txn->otherwise);
    *txn = (Txn){0};
}

void txn_require(Txn *txn, const char *key, int64_t created)
{
    write_format(&txn->checks, "%s{\"target\":\"CREATE\",\"create_revision\":\"%" PRId64 "\",",
                 txn->checks.bytes.count ? "," : "", created);
    write_keys(&txn->checks, key, NULL);
    write_format(&txn->checks, "}");
}

static Writer *begin_step(Txn *txn, const char *kind, const char *key, const char *end)
{
    write_format(&txn->steps, "%s{\"%s\":{", txn->count++ ? "," : "", kind);
    write_keys(&txn->steps, key, end);
    return &txn->steps;
}

void txn_put(Txn *txn, const char *key, Text value, int64_t lease)
{
    write_format(begin_step(txn, "request_put", key, NULL), ",\"lease\":\"%" PRId64 "\",", lease);
    write_base64(&txn->steps, "value", value);
    write_format(&txn->steps, "}}");
}

void txn_touch(Txn *txn, const char *key)
{
    write_format(begin_step(txn, "request_put", key, NULL), ",\"ignore_value\":true}}");
}

void txn_delete(Txn *txn, const char *key, const char *end)
{
    write_format(begin_step(txn, "request_delete_range", key, end), "}}");
}

void txn_else_get(Txn *txn, const char *key)
{
    write_format(&txn->otherwise, "{\"request_range\":{");
    write_keys(&txn->otherwise, key, NULL);
    write_format(&txn->otherwise, "}}");
}

static Text decode(const cJSON *kv, const char *name)
{
    char *digits = cJSON_GetStringValue(json_member(kv, name));
    int size = digits ? b64_pton(digits, (u_char *)digits, strlen(digits)) : -1;
    if (size < 0)
        return text_of("");
    digits[size] = '\0';
    return (Text){digits, (size_t)size};
}

Pair pair_read(const cJSON *kv)
{
    return (Pair){decode(kv, "key").bytes, decode(kv, "value"), etcd_integer(kv, "create_revision"),
                  etcd_integer(kv, "mod_revision"), etcd_integer(kv, "lease")};
}

/* Frees the body. */
static cJSON *call(EtcdClient *client, const char *path, Writer *body, Error *error)
{
    cJSON *answer = NULL;
    if (!body->failed || FAIL_MEMORY(error))
        answer = etcd_call(client, path, (Text){body->bytes.items, body->bytes.count}, error);
    writer_free(body);
    return answer;
}

static void write_list(Writer *body, const char *before, const Writer *items)
{
    write_format(body, "%s", before);
    if (items->bytes.count)
        write_bytes(body, items->bytes.items, items->bytes.count);
    body->failed |= items->failed;
}

bool txn_run(EtcdClient *client, Txn *txn, TxnResult *result, Error *error)
{
    Writer body = {0};
    write_list(&body, "{\"compare\":[", &txn->checks);
    write_list(&body, "],\"success\":[", &txn->steps);
    write_list(&body, "],\"failure\":[", &txn->otherwise);
    write_format(&body, "]}");
    txn_free(txn);
    cJSON *answer = call(client, "kv/txn", &body, error);
    const cJSON *range =
        json_member(cJSON_GetArrayItem(json_member(answer, "responses"), 0), "response_range");
    *result = (TxnResult){cJSON_IsTrue(json_member(answer, "succeeded")),
                          etcd_integer(json_member(answer, "header"), "revision"),
                          pair_read(cJSON_GetArrayItem(json_member(range, "kvs"), 0)), answer};
    return answer != NULL;
}

bool txn_commit(EtcdClient *client, Txn *txn, Error *error)
{
    TxnResult result;
    if (!txn_run(client, txn, &result, error))
        return false;
    cJSON_Delete(result.answer);
    error->address[0] = '\0';
    return result.succeeded || FAIL(error, ERROR_MOVED, "this node has lost its place in etcd");
}

int64_t etcd_list(EtcdClient *client, const char *prefix, size_t page, PairVisitor *visit,
                  void *context, Error *error)
{
    char from[KEY_SIZE + 1], end[KEY_SIZE];
    snprintf(from, sizeof from, "%s", prefix);
    key_beyond(prefix, end);
    int64_t revision = 0;
    for (bool has_more = true, ok; has_more;) {
        Writer body = {0};
        write_format(&body, "{\"limit\":\"%zu\",\"revision\":\"%" PRId64 "\",", page, revision);
        write_keys(&body, from, end);
        write_format(&body, "}");
        cJSON *answer = call(client, "kv/range", &body, error);
        const cJSON *pairs = json_member(answer, "kvs");
        ok = answer != NULL;
        for (const cJSON *kv = pairs ? pairs->child : NULL; ok && kv; kv = kv->next) {
            Pair pair = pair_read(kv);
            snprintf(from, sizeof from, "%s\1", pair.key);
            ok = strncmp(pair.key, prefix, strlen(prefix)) == 0
                     ? visit(context, &pair, error)
                     : FAIL(error, ERROR_UNAVAILABLE, "etcd lists a key that is not in %s", prefix);
            if (client->transport)
                pacer_pause(&client->transport->jobs->pacer);
        }
        has_more = cJSON_IsTrue(json_member(answer, "more"));
        revision = revision ? revision : etcd_integer(json_member(answer, "header"), "revision");
        cJSON_Delete(answer);
        if (!ok)
            return 0;
    }
    return revision;
}
