/* A world's records in etcd: a log of packs. A pack holds the changes of one commit, compressed, in
 * as many keys as it takes, and counts only if all of them are there. A checkpoint is a pack of
 * all the records, which stands for those before it. */
#ifndef FOOTING_CLUSTER_WORLD_LOG_H
#define FOOTING_CLUSTER_WORLD_LOG_H

#include "cluster/keys.h"
#include "store/records.h"

/* A list of changes. One without bytes deletes its record. */
void changes_add(Codec *changes, Record record);
bool changes_next(Codec *reader, Record *record);

static inline Codec codec_reader(const void *bytes, size_t size)
{
    return (Codec){.reading = true, .next = bytes, .left = size};
}

/* One thread's way to the logs. Its owner sets the first two. */
typedef struct {
    EtcdClient *client;
    const char *prefix;
    uint64_t packs; /* so far. No two get one key, since a try that timed out may still land. */
} Logs;

/* Adds a pack to the transaction, and commits that whenever it is full. */
bool log_append(Logs *logs, Txn *txn, const Tenure *tenure, const Codec *changes, Error *error);
/* Deletes the world with its log. */
bool log_remove_world(Logs *logs, const Tenure *tenure, Error *error);

/* Its owner frees `records.written`. */
typedef struct {
    Codec records;  /* as changes, one for each id */
    size_t surplus; /* how many more bytes the log takes than these */
    char last[64];  /* names the last pack */
} LogContent;

bool log_read(Logs *logs, const Tenure *tenure, LogContent *content, Error *error);
/* Puts a checkpoint in place of the packs so far, while more are appended. It gives the size of the
 * records. */
bool log_compact(Logs *logs, const Tenure *tenure, size_t *size, Error *error);

#endif
