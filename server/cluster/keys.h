/* Where a cluster keeps what in etcd, under its prefix. */
#ifndef FOOTING_CLUSTER_KEYS_H
#define FOOTING_CLUSTER_KEYS_H

#include <inttypes.h>
#include <stdlib.h>

#include "cluster/etcd/txn.h"

#define MAX_PREFIX_SIZE 128

/* Every node watches the first, which holds the next three. */
#define DIRECTORY "directory/"
#define NODES DIRECTORY "nodes/"
#define WORLDS DIRECTORY "worlds/"
#define HOLDERS DIRECTORY "holders/"

typedef struct {
    char text[KEY_SIZE];
} EtcdKey;

static inline EtcdKey key_of(const char *prefix, const char *folder, const char *name)
{
    EtcdKey key;
    snprintf(key.text, sizeof key.text, "%s/%s%s", prefix, folder, name);
    return key;
}

/* One node's time as the holder of one world. */
typedef struct {
    int64_t birth; /* the revision at which the world's key was created */
    int64_t fence; /* and its holder's key. Every write requires that it still is. */
    char name[256];
} Tenure;

/* What the journal knows the world by, so that a change carries its own fence. */
static inline EtcdKey tenure_key(const Tenure *tenure)
{
    EtcdKey key;
    snprintf(key.text, sizeof key.text, "%" PRId64 "/%" PRId64 "/%s", tenure->birth, tenure->fence,
             tenure->name);
    return key;
}

static inline Tenure tenure_of_key(const char *key)
{
    char *end;
    Tenure tenure = {.birth = strtoll(key, &end, 10)};
    tenure.fence = strtoll(end + 1, &end, 10);
    snprintf(tenure.name, sizeof tenure.name, "%s", end + 1);
    return tenure;
}

static inline void txn_fence(Txn *txn, const char *prefix, const Tenure *tenure)
{
    txn_require(txn, key_of(prefix, HOLDERS, tenure->name).text, tenure->fence);
}

#endif
