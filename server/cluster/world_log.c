#include "cluster/world_log.h"

#include <zlib.h>

#include "service/persistence.h"

#define PACK_VERSION 1
/* By default etcd takes 1.5 MiB and 128 steps in a request. */
#define PART_BYTES ((size_t)256 << 10)
#define FULL_TXN_BYTES ((size_t)768 << 10)
#define FULL_TXN_STEPS 100
#define PARTS_AT_ONCE 32
/* A pack's name is its fence and its number, in hexadecimal. A checkpoint's is that of the last
 * pack in it and then its own, so that it sorts next. A part's key adds its number. */
#define NAME_FORMAT "%016" PRIx64 "-%016" PRIx64
#define NAME_SIZE 33
#define PART_FORMAT ".%04x"
#define PART_SIZE 5
#define MAX_PARTS 0x10000
/* zlib packs no more bytes than this into one. */
#define MOST_INFLATION 1032

/* It begins each part. */
typedef struct {
    uint8_t version, is_checkpoint;
    uint32_t parts;
    uint64_t size; /* of the changes */
} PackHead;

static void code_head(Codec *codec, PackHead *head)
{
    codec_u8(codec, &head->version);
    codec_require(codec, head->version == PACK_VERSION, "it is from a newer release");
    codec_u8(codec, &head->is_checkpoint);
    codec_u32(codec, &head->parts);
    codec_u64(codec, &head->size);
}

void changes_add(Codec *changes, Record record)
{
    codec_u64(changes, (uint64_t *)&record.id);
    codec_u64(changes, &(uint64_t){record.size});
    codec_block(changes, record.bytes, record.size);
}

bool changes_next(Codec *reader, Record *record)
{
    uint64_t id = 0, size = 0;
    if (reader->left == 0)
        return false;
    codec_u64(reader, &id);
    codec_u64(reader, &size);
    *record = (Record){(int64_t)id, codec_block(reader, NULL, size), size};
    return !reader->fault;
}

static EtcdKey log_key(const Logs *logs, const Tenure *tenure, const char *rest)
{
    char folder[32];
    snprintf(folder, sizeof folder, "logs/%" PRId64 "/", tenure->birth);
    return key_of(logs->prefix, folder, rest);
}

static void compute(const Logs *logs, size_t bytes, void (*work)(void *), void *context)
{
    if (logs->client->transport)
        transport_compute(logs->client->transport, bytes, work, context);
    else
        work(context);
}

typedef struct {
    const Codec *changes;
    Bytef *bytes; /* NULL without memory */
    uLongf size;
} Deflation;

static void deflate_changes(void *context)
{
    Deflation *it = context;
    size_t size = it->changes->written.count;
    uLongf packed = compressBound(size);
    it->bytes = it->changes->fault ? NULL : malloc(packed);
    if (it->bytes &&
        compress2(it->bytes, &packed, it->changes->written.items, size, Z_BEST_SPEED) != Z_OK) {
        free(it->bytes);
        it->bytes = NULL;
    }
    it->size = packed;
}

static bool put_pack(Logs *logs, Txn *txn, const Tenure *tenure, const char *after,
                     const Codec *changes, Error *error)
{
    Deflation packed = {.changes = changes};
    compute(logs, changes->written.count, deflate_changes, &packed);
    PackHead head = {PACK_VERSION, *after != '\0', (uint32_t)(packed.size / PART_BYTES + 1),
                     changes->written.count};
    char name[3 * NAME_SIZE];
    int size = snprintf(name, sizeof name, "%s%s" NAME_FORMAT, after, *after ? "~" : "",
                        (uint64_t)tenure->fence, logs->packs++);
    EtcdKey first = log_key(logs, tenure, name);
    Codec part = {0};
    bool ok = (packed.bytes && head.parts <= MAX_PARTS) || FAIL_MEMORY(error);
    for (unsigned i = 0; ok && i < head.parts; i++) {
        if (txn->count >= FULL_TXN_STEPS || txn->steps.bytes.count >= FULL_TXN_BYTES)
            ok = txn_commit(logs->client, txn, error);
        part.written.count = 0;
        code_head(&part, &head);
        codec_block(&part, packed.bytes + i * PART_BYTES,
                    i + 1 < head.parts ? PART_BYTES : packed.size % PART_BYTES);
        snprintf(name + size, sizeof name - (size_t)size, PART_FORMAT, i);
        txn_fence(txn, logs->prefix, tenure);
        txn_put(txn, log_key(logs, tenure, name).text,
                (Text){(const char *)part.written.items, part.written.count}, 0);
        ok = ok && (!part.fault || FAIL_MEMORY(error));
    }
    if (head.is_checkpoint)
        txn_delete(txn, log_key(logs, tenure, "").text, first.text);
    free(part.written.items);
    free(packed.bytes);
    return ok;
}

bool log_append(Logs *logs, Txn *txn, const Tenure *tenure, const Codec *changes, Error *error)
{
    return put_pack(logs, txn, tenure, "", changes, error);
}

bool log_remove_world(Logs *logs, const Tenure *tenure, Error *error)
{
    EtcdKey world = key_of(logs->prefix, WORLDS, tenure->name), log = log_key(logs, tenure, ""),
            end;
    key_beyond(log.text, end.text);
    Txn txn = {0};
    TxnResult result;
    txn_fence(&txn, logs->prefix, tenure);
    txn_require(&txn, world.text, tenure->birth);
    txn_delete(&txn, key_of(logs->prefix, HOLDERS, tenure->name).text, NULL);
    txn_delete(&txn, world.text, NULL);
    txn_delete(&txn, log.text, end.text);
    txn_else_get(&txn, world.text);
    if (!txn_run(logs->client, &txn, &result, error))
        return false;
    cJSON_Delete(result.answer);
    /* An earlier try may have done it. */
    error->address[0] = '\0';
    return result.succeeded || result.found.created != tenure->birth ||
           FAIL(error, ERROR_MOVED, "another node holds the world now");
}

typedef struct {
    size_t start, end; /* in the reading's `bytes` */
    size_t size;       /* once it is inflated */
} Pack;

typedef struct {
    LogContent *content;
    size_t name_at; /* in each key */
    Codec bytes;
    ARRAY(Pack) packs;
    size_t size; /* of them all, inflated */
    /* The pack whose parts are coming. */
    char name[3 * NAME_SIZE];
    size_t start, next_part;
    const char *fault;
} Reading;

static bool take_part(void *context, const Pair *pair, Error *error)
{
    Reading *it = context;
    Codec part = codec_reader(pair->value.bytes, pair->value.size);
    PackHead head = {0};
    const char *name = pair->key + it->name_at;
    size_t size = strlen(name);
    code_head(&part, &head);
    codec_require(&part, size >= NAME_SIZE + PART_SIZE && size < sizeof it->name, "it is no pack");
    if (part.fault)
        return FAIL(error, ERROR_INVALID, "etcd's key %s can't be read: %s", pair->key, part.fault);
    size_t number = strtoul(name + size - PART_SIZE + 1, NULL, 16);
    if (number == 0) {
        memcpy(it->name, name, size + 1);
        it->start = it->bytes.written.count;
    } else if (number != it->next_part || strncmp(name, it->name, size - PART_SIZE) != 0) {
        return true;
    }
    it->next_part = number + 1;
    codec_block(&it->bytes, part.next, part.left);
    it->content->surplus += LEAST_BATCH_BYTES;
    if (it->next_part < head.parts)
        return true;
    if (head.size / MOST_INFLATION > it->bytes.written.count - it->start)
        return FAIL(error, ERROR_INVALID, "etcd's key %s can't be read: its size is damaged",
                    pair->key);
    if (head.is_checkpoint)
        it->packs.count = it->size = 0;
    it->size += head.size;
    snprintf(it->content->last, sizeof it->content->last, "%.*s", NAME_SIZE, name);
    return ARRAY_PUSH(&it->packs, (Pack){it->start, it->bytes.written.count, head.size}) ||
           FAIL_MEMORY(error);
}

/* The bytes of a later change lie later. */
static int compare_changes(const void *first, const void *second)
{
    const Record *a = first, *b = second;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

static const char *keep_latest(Codec all, Codec *records)
{
    ARRAY(Record) changes = {0};
    for (Record record; changes_next(&all, &record);)
        codec_require(&all, ARRAY_PUSH(&changes, record), "out of memory");
    if (changes.count)
        qsort(changes.items, changes.count, sizeof(Record), compare_changes);
    for (size_t i = 0; i < changes.count; i++)
        if (changes.items[i].size &&
            (i + 1 == changes.count || changes.items[i + 1].id != changes.items[i].id))
            changes_add(records, changes.items[i]);
    free(changes.items);
    return all.fault ? all.fault : records->fault;
}

static void fold(void *context)
{
    Reading *it = context;
    Bytef *all = malloc(it->size + 1);
    it->fault = all ? it->bytes.fault : "out of memory";
    size_t at = 0;
    for (const Pack *pack = it->packs.items; !it->fault && pack < it->packs.items + it->packs.count;
         at += pack++->size) {
        uLongf size = pack->size;
        if (uncompress(all + at, &size, it->bytes.written.items + pack->start,
                       pack->end - pack->start) != Z_OK ||
            size != pack->size)
            it->fault = "a pack is damaged";
    }
    if (!it->fault)
        it->fault = keep_latest(codec_reader(all, at), &it->content->records);
    free(all);
}

bool log_read(Logs *logs, const Tenure *tenure, LogContent *content, Error *error)
{
    EtcdKey folder = log_key(logs, tenure, "");
    *content = (LogContent){0};
    Reading reading = {.content = content, .name_at = strlen(folder.text)};
    bool ok = etcd_list(logs->client, folder.text, PARTS_AT_ONCE, take_part, &reading, error);
    if (ok && reading.packs.count)
        compute(logs, reading.size, fold, &reading);
    content->surplus += reading.size - content->records.written.count;
    free(reading.bytes.written.items);
    free(reading.packs.items);
    return ok && (!reading.fault || FAIL(error, ERROR_INVALID, "etcd's keys %s can't be read: %s",
                                         folder.text, reading.fault));
}

bool log_compact(Logs *logs, const Tenure *tenure, size_t *size, Error *error)
{
    LogContent content;
    Txn txn = {0};
    bool ok =
        log_read(logs, tenure, &content, error) &&
        (!*content.last || (put_pack(logs, &txn, tenure, content.last, &content.records, error) &&
                            txn_commit(logs->client, &txn, error)));
    *size = content.records.written.count;
    txn_free(&txn);
    free(content.records.written.items);
    return ok;
}
