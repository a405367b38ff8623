/* etcd's transactions and ranges. Keys are strings. */
#ifndef FOOTING_CLUSTER_ETCD_TXN_H
#define FOOTING_CLUSTER_ETCD_TXN_H

#include "cluster/etcd/etcd.h"

/* It holds a prefix, a folder and a world's name. */
#define KEY_SIZE 512

/* A zeroed one is empty. */
typedef struct {
    Writer checks, steps, otherwise;
    size_t count; /* of its steps */
} Txn;

void txn_free(Txn *txn);

/* That the key was created at that revision, or with 0 that there is none. */
void txn_require(Txn *txn, const char *key, int64_t created);
/* `lease` may be 0. */
void txn_put(Txn *txn, const char *key, Text value, int64_t lease);
/* Gives the key a new revision, and the same value. */
void txn_touch(Txn *txn, const char *key);
/* Up to `end`, or with NULL that one key. */
void txn_delete(Txn *txn, const char *key, const char *end);
/* The key to read if a check fails. */
void txn_else_get(Txn *txn, const char *key);

/* It borrows from an answer. Both key and value have a NUL after them. */
typedef struct {
    const char *key;
    Text value;
    int64_t created, modified, lease;
} Pair;

/* Decodes one of an answer's `kv` in place, and so only once. */
Pair pair_read(const cJSON *kv);

/* Its owner deletes `answer`. */
typedef struct {
    bool succeeded;
    int64_t revision;
    Pair found; /* by txn_else_get; `created` is 0 if there was none */
    cJSON *answer;
} TxnResult;

/* Frees the transaction. It fails as etcd_call does. */
bool txn_run(EtcdClient *client, Txn *txn, TxnResult *result, Error *error);
/* The same, where a failed check is the error `moved`. */
bool txn_commit(EtcdClient *client, Txn *txn, Error *error);

typedef bool PairVisitor(void *context, const Pair *pair, Error *error);

/* Shows each key that begins with the prefix, which ends with a slash, in order and as of one
 * revision. It returns that, or 0. It asks for `page` keys at a time. */
int64_t etcd_list(EtcdClient *client, const char *prefix, size_t page, PairVisitor *visit,
                  void *context, Error *error);

/* The first key beyond those that begin with a prefix, which ends with a slash. */
void key_beyond(const char *prefix, char end[KEY_SIZE]);
/* As `"key":"...","range_end":"..."`. `end` may be NULL. */
void write_keys(Writer *writer, const char *key, const char *end);

#endif
