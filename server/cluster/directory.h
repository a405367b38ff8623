/* A node's copy of what etcd says: the nodes, the worlds, and who holds each. A zeroed one is
 * empty, and its owner calls directory_free. A pointer into it is good only until its job next
 * pauses. */
#ifndef FOOTING_CLUSTER_DIRECTORY_H
#define FOOTING_CLUSTER_DIRECTORY_H

#include "cluster/keys.h"

/* Times are on this node's clock. Texts belong to the `json` beside them. */
typedef struct {
    cJSON *json;
    char *name;
    const char *address, *admin;
    int64_t created, lease;
    int64_t beat;    /* the number of its latest heartbeat */
    double heard_ms; /* when that was seen here, which is after it was sent */
    double lease_ms; /* how long after sending it the node may go on judging */
    bool is_draining;
    size_t bodies;
    size_t worlds, promised; /* that it holds, and that this node is giving it just now */
} ClusterNode;

/* Where a world's level comes from, as in a WorldRecord. */
typedef struct {
    const char *given, *source;
    int64_t stamp; /* 0 for the level as each node was started with it, and new at each PUT */
} LevelChoice;

/* What a world's key says. */
typedef struct {
    LevelChoice level;
    const char *origin; /* the world whose reloads it follows, or NULL */
    int64_t origin_birth;
    bool is_transient;
    int64_t nonce; /* by which its creator knows it */
} WorldFacts;

typedef struct {
    char *name;
    cJSON *json;
    WorldFacts facts;
    int64_t birth, modified; /* the revisions of its key, or 0 */

    int64_t fence, lease; /* of its holder's key, or 0 */
    bool is_served;
    int64_t boot;       /* it differs after a crash, but not after a handover */
    double orphaned_ms; /* when it lost its last holder */
    double released_ms; /* the same, if that one handed it on; or else 0 */
    double free_ms;     /* by then every earlier holder has stopped judging */

    /* This node's own part. */
    int64_t taken;   /* the fence under which it has been served here */
    int64_t stamp;   /* of the level that it has here */
    size_t log_size; /* of its records, when they were last read */
    bool is_busy;    /* a task is under way */
    bool is_frozen;  /* it is being handed on from here, or has been */
    double retry_ms; /* none starts before this */
    char *fault;     /* why the last one failed, or NULL */
} ClusterWorld;

typedef struct {
    ARRAY(ClusterNode) nodes;     /* the oldest first */
    ARRAY(ClusterWorld *) worlds; /* by name */
    int64_t revision;             /* of the last change */
    double lease_ms;              /* this node's, which stands in for an unknown one */
    bool has_news;                /* about a world; its owner clears it */
} Directory;

void directory_free(Directory *directory);

/* `key` is the pair's, less the cluster's prefix. A deleted one has `created` 0. False without
 * memory. */
bool directory_take(Directory *directory, const char *key, const Pair *pair, double now_ms);
/* After a listing, which doesn't show how the worlds without a judge lost theirs. */
void directory_doubt(Directory *directory, double now_ms);

/* These are NULL if there is none. */
ClusterWorld *directory_world(const Directory *directory, Text name);
ClusterNode *directory_node(const Directory *directory, int64_t lease);
/* The place of the first world whose name is not before that one. */
size_t directory_place(const Directory *directory, Text name);
/* Its own, or its origin's if that is still there. */
LevelChoice directory_level(const Directory *directory, const ClusterWorld *world);

/* The least loaded of the nodes that could serve the level, but for those that have `most` worlds
 * or are draining. NULL if there is none. */
ClusterNode *directory_choose(const Directory *directory, LevelChoice level, size_t most,
                              double now_ms);

/* The value of a world's key, for the caller to free. NULL without memory. */
char *world_facts_write(const WorldFacts *facts);
int64_t json_integer(const cJSON *object, const char *key);

#endif
