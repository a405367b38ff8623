/* Gives worlds to nodes. Any node may: it creates the holder's key, on the chosen node's lease, and
 * etcd lets only one such transaction win. */
#include "cluster/node.h"

/* In milliseconds. */
#define SEEN_MS 5000.0
#define SERVED_MS 10000.0

/* Adds the holder's key, and runs the transaction. The node counts as having the world until the
 * directory shows the outcome, so that a burst of worlds is spread out. */
static bool give(Cluster *cluster, Txn *txn, const char *name, ClusterNode *node, TxnResult *result,
                 Error *error)
{
    EtcdKey holder = cluster_key(cluster, HOLDERS, name);
    char value[128];
    int64_t lease = node->lease;
    snprintf(value, sizeof value, "{\"node\":\"%s\"}", node->name);
    txn_require(txn, holder.text, 0);
    txn_require(txn, cluster_key(cluster, NODES, node->name).text, node->created);
    txn_put(txn, holder.text, text_of(value), lease);
    node->promised++;
    bool ok = txn_run(&cluster->client, txn, result, error);
    for (double until_ms = cluster_now_ms() + SEEN_MS;
         ok && result->succeeded && cluster->directory.revision < result->revision &&
         !cluster->is_lost && cluster_now_ms() < until_ms && cluster_await(cluster);) {
    }
    node = directory_node(&cluster->directory, lease);
    if (node && node->promised)
        node->promised--;
    return ok;
}

bool place_orphan(Cluster *cluster, const char *name, Error *error)
{
    const Directory *directory = &cluster->directory;
    const ClusterWorld *world = directory_world(directory, text_of(name));
    ClusterNode *node =
        directory_choose(directory, directory_level(directory, world), SIZE_MAX, cluster_now_ms());
    if (!node)
        return FAIL(error, ERROR_UNAVAILABLE, "every node is draining, or lacks its level");
    Txn txn = {0};
    TxnResult result;
    txn_require(&txn, cluster_key(cluster, WORLDS, name).text, world->birth);
    if (!give(cluster, &txn, name, node, &result, error))
        return false;
    cJSON_Delete(result.answer);
    return result.succeeded || session_catch_up(cluster, error);
}

static bool already_exists(const char *name, Error *error)
{
    return FAIL(error, ERROR_EXISTS, "there is already a world named \"%s\"", name);
}

bool place_new(Cluster *cluster, const char *name, WorldFacts facts, ClusterNode *holder,
               Error *error)
{
    EtcdKey key = cluster_key(cluster, WORLDS, name);
    facts.nonce = cluster_random();
    char *value = world_facts_write(&facts);
    if (!value)
        return FAIL_MEMORY(error);
    Txn txn = {0};
    TxnResult result;
    txn_require(&txn, key.text, 0);
    txn_put(&txn, key.text, text_of(value), 0);
    txn_else_get(&txn, key.text);
    free(value);
    if (!give(cluster, &txn, name, holder, &result, error)) {
        error_prefix(error, "the world may or may not have been made");
        error->code = ERROR_UNKNOWN_OUTCOME;
        return false;
    }
    /* A try that timed out may have made it. */
    cJSON *found = cJSON_Parse(result.found.value.bytes);
    bool is_made = result.succeeded || json_integer(found, "nonce") == facts.nonce;
    cJSON_Delete(found);
    cJSON_Delete(result.answer);
    if (!result.succeeded)
        session_catch_up(cluster, error);
    return is_made || (result.found.created ? already_exists(name, error)
                                            : FAIL(error, ERROR_UNAVAILABLE,
                                                   "the node that was to hold it has gone"));
}

/* Until its removal is committed, the directory still has it. */
static bool is_being_removed(const Cluster *cluster, Text name)
{
    const ClusterWorld *world = directory_world(&cluster->directory, name);
    return cluster_holds(cluster, world) && world->taken == world->fence && !world->is_busy &&
           !service_look_up(cluster->service, name, &(Error){0});
}

static ClusterNode *choose(Cluster *cluster, LevelChoice level, Error *error)
{
    size_t most = cluster->service->limits.worlds;
    ClusterNode *node = directory_choose(&cluster->directory, level, most, cluster_now_ms());
    if (!node && directory_choose(&cluster->directory, level, SIZE_MAX, cluster_now_ms()))
        error_set(error, ERROR_LIMIT, "every node has %zu worlds already (limits.worlds)", most);
    else if (!node)
        error_set(error, ERROR_UNAVAILABLE, "every node is draining, or lacks the level");
    return node;
}

bool place_branch(Cluster *cluster, const Inquiry *inquiry, Error *error)
{
    const Directory *directory = &cluster->directory;
    Text name = text_of(inquiry->name), from = text_of(inquiry->from);
    for (bool is_sure = directory_world(directory, from) && !directory_world(directory, name);
         !is_sure; is_sure = !is_being_removed(cluster, name))
        if (!session_catch_up(cluster, error))
            return false;
    const ClusterWorld *source = directory_world(directory, from);
    if (!source)
        return FAIL(error, ERROR_NOT_FOUND, "there is no world named \"%s\"", inquiry->from);
    if (directory_world(directory, name))
        return already_exists(inquiry->name, error);
    WorldFacts facts = source->facts;
    facts.level = directory_level(directory, source);
    facts.is_transient |= inquiry->is_transient;
    if (!facts.origin) {
        facts.origin = source->name;
        facts.origin_birth = source->birth;
    }
    ClusterNode *node = choose(cluster, facts.level, error);
    return node && place_new(cluster, inquiry->name, facts, node, error);
}

static bool given_are_served(const Cluster *cluster)
{
    for (size_t i = 0; i < cluster->service->given_count; i++) {
        const ClusterWorld *world =
            directory_world(&cluster->directory, text_of(cluster->service->given[i].name));
        if (world && !world->is_served && !world->fault)
            return false;
    }
    return true;
}

bool place_given(Cluster *cluster, Error *error)
{
    const Service *service = cluster->service;
    for (size_t i = 0; i < service->given_count; i++) {
        WorldFacts facts = {.level.given = service->given[i].name};
        if (directory_world(&cluster->directory, text_of(facts.level.given)))
            continue;
        ClusterNode *node = choose(cluster, facts.level, error);
        if (!node || (!place_new(cluster, facts.level.given, facts, node, error) &&
                      error->code != ERROR_EXISTS))
            return false;
    }
    for (double until_ms = cluster_now_ms() + cluster->lease_ms + SERVED_MS;
         !given_are_served(cluster) && cluster_now_ms() < until_ms && cluster_await(cluster);) {
    }
    return true;
}
