/* A node's lease and its heartbeats. The lease only tells the others when to take over. What lets
 * the node judge is a heartbeat, a write that etcd's members agree on: it may go on for a lease's
 * time from sending one, and the others wait that long from seeing it. */
#include "cluster/node.h"

#define BEATS_IN_A_LEASE 6
/* The share of a lease for which it judges, since two machines' clocks run at different rates. */
#define CLOCK_MARGIN 0.95
/* etcd's history is cut this often: every 2 minutes with the usual lease. */
#define BEATS_IN_HISTORY 240
/* In milliseconds. */
#define JOIN_MS 10000.0
#define REJOIN_PAUSE_MS 250.0
#define WATCH_STALL_MS 1000.0
#define CATCH_UP_MS 5000.0
#define LEAVE_MS 25000.0
/* How long it answers `moved` after its last world has gone, so that no call is cut off. */
#define LINGER_MS 1000.0

static cJSON *call_lease(Cluster *cluster, const char *path, int64_t lease, Error *error)
{
    char body[48];
    snprintf(body, sizeof body, "{\"ID\":\"%" PRId64 "\"}", lease);
    return etcd_call(&cluster->client, path, text_of(body), error);
}

/* 0 if it fails. One that is granted and never heard of simply ends. */
static int64_t grant_lease(Cluster *cluster, Error *error)
{
    char body[48];
    snprintf(body, sizeof body, "{\"TTL\":%ld}", cluster->options->lease_seconds);
    cJSON *granted = etcd_call(&cluster->client, "lease/grant", text_of(body), error);
    int64_t lease = etcd_integer(granted, "ID");
    if (granted && !lease)
        error_set(error, ERROR_UNAVAILABLE, "etcd granted no lease");
    cJSON_Delete(granted);
    return lease;
}

static void put_heartbeat(Cluster *cluster, Txn *txn, int64_t lease)
{
    const Service *service = cluster->service;
    size_t bodies = 0;
    for (size_t i = 0; i < service->instances.count; i++)
        bodies += world_count(service->instances.items[i]->world, ENTITY_BODY);
    cJSON *json = cJSON_CreateObject(), *levels = cJSON_AddArrayToObject(json, "levels");
    for (size_t i = 0; levels && i < service->given_count; i++)
        cJSON_AddItemToArray(levels, cJSON_CreateString(service->given[i].name));
    cJSON_AddStringToObject(json, "address", cluster->address);
    cJSON_AddStringToObject(json, "admin", cluster->admin);
    cJSON_AddNumberToObject(json, "beat", (double)++cluster->beats_sent);
    cJSON_AddNumberToObject(json, "bodies", (double)bodies);
    cJSON_AddBoolToObject(json, "draining", cluster->is_draining);
    char *text = cJSON_AddNumberToObject(json, "lease_ms", cluster->lease_ms)
                     ? cJSON_PrintUnformatted(json)
                     : NULL;
    cJSON_Delete(json);
    txn->steps.failed |= !text;
    txn_put(txn, cluster_key(cluster, NODES, cluster->hooks.node).text, text_of(text ? text : ""),
            lease);
    free(text);
}

static void note_heartbeat(Cluster *cluster, double sent_ms)
{
    cluster->beats_taken = cluster->beats_sent;
    cluster->heard_ms = cluster_now_ms();
    cluster->trouble.code = ERROR_NONE;
    if (!cluster->is_lost)
        cluster->judge_until_ms = sent_ms + CLOCK_MARGIN * cluster->lease_ms;
}

static void beat(Cluster *cluster)
{
    Txn txn = {0};
    Error error;
    double sent_ms = cluster_now_ms();
    txn_require(&txn, cluster_key(cluster, NODES, cluster->hooks.node).text, cluster->created);
    put_heartbeat(cluster, &txn, cluster->lease);
    if (txn_commit(&cluster->client, &txn, &error))
        note_heartbeat(cluster, sent_ms);
    else if (error.code == ERROR_MOVED || error.code == ERROR_NOT_FOUND)
        session_lose(cluster, "its lease has ended");
    else
        cluster->trouble = error;
}

static bool pause_for(Cluster *cluster, double ms)
{
    for (double until_ms = cluster_now_ms() + ms; cluster_now_ms() < until_ms;)
        if (!cluster_await(cluster))
            return false;
    return true;
}

/* A node that was killed keeps its name until its lease ends. */
static bool claim_name(Cluster *cluster, int64_t lease, Error *error)
{
    EtcdKey key = cluster_key(cluster, NODES, cluster->hooks.node);
    Txn txn = {0};
    TxnResult result;
    txn_require(&txn, key.text, 0);
    put_heartbeat(cluster, &txn, lease);
    txn_else_get(&txn, key.text);
    if (!txn_run(&cluster->client, &txn, &result, error))
        return false;
    cJSON_Delete(result.answer);
    cluster->created = result.succeeded              ? result.revision
                       : result.found.lease == lease ? result.found.created
                                                     : 0;
    return cluster->created ||
           FAIL(error, ERROR_EXISTS, "another node is named \"%s\"", cluster->hooks.node);
}

static bool join(Cluster *cluster, Error *error)
{
    int64_t lease = grant_lease(cluster, error);
    if (!lease || !claim_name(cluster, lease, error))
        return false;
    cluster->is_lost = false;
    cluster->lease = lease;
    beat(cluster);
    cluster->is_listed = watch_list(cluster, error);
    if (cluster->is_listed)
        return true;
    cluster->lease = cluster->created = 0;
    cluster->judge_until_ms = 0;
    cJSON_Delete(call_lease(cluster, "lease/revoke", lease, &(Error){0}));
    return false;
}

/* The first time it gives up after a while, and at once if etcd says no. */
static bool keep_joining(Cluster *cluster, bool is_first)
{
    double deadline_ms = cluster_now_ms() + JOIN_MS;
    for (Error error, told = {0}; !cluster->is_leaving; told = error) {
        if (join(cluster, &error))
            return true;
        double patience_ms = error.code == ERROR_EXISTS ? cluster->lease_ms : 0;
        if (is_first &&
            (cluster_now_ms() > deadline_ms + patience_ms || error.code == ERROR_UNAUTHORIZED)) {
            error_prefix(&error, "can't join the cluster");
            cluster_call_done(cluster, &error);
            return false;
        }
        if (error.code != told.code)
            log_line(LOG_WARNING, "waiting to join the cluster: %s", error.message);
        if (!pause_for(cluster, REJOIN_PAUSE_MS))
            return false;
    }
    return false;
}

/* A job. */
static void greet(void *context)
{
    Cluster *cluster = context;
    Error error;
    bool ok;
    double deadline_ms = cluster_now_ms() + JOIN_MS;
    while (!(ok = place_given(cluster, &error)) && cluster_now_ms() < deadline_ms &&
           !cluster->is_leaving && pause_for(cluster, REJOIN_PAUSE_MS)) {
    }
    if (!cluster->is_leaving)
        cluster_call_done(cluster, ok ? NULL : &error);
    cluster_end_job(cluster);
}

/* Whether a node that is leaving has nothing more to wait for. */
static bool may_leave(const Cluster *cluster, double *began_ms, double *drained_ms)
{
    double now_ms = cluster_now_ms();
    *began_ms = *began_ms ? *began_ms : now_ms;
    *drained_ms = !cluster_is_drained(cluster) ? 0 : *drained_ms ? *drained_ms : now_ms;
    bool lingers = cluster->service->meters.connections && cluster->directory.nodes.count > 1;
    return now_ms > *began_ms + LEAVE_MS || now_ms > cluster->heard_ms + 2 * cluster->lease_ms ||
           (*drained_ms && now_ms >= *drained_ms + (lingers ? LINGER_MS : 0));
}

/* By default etcd keeps every old value until it is full, and then takes no heartbeat. So the
 * oldest node has it drop those from before the last such time. That fails if etcd has done so
 * itself. */
static void compact_history(Cluster *cluster, int64_t *revision)
{
    const Directory *directory = &cluster->directory;
    char body[48];
    snprintf(body, sizeof body, "{\"revision\":\"%" PRId64 "\"}", *revision);
    if (*revision && directory->nodes.count && directory->nodes.items->lease == cluster->lease)
        cJSON_Delete(etcd_call(&cluster->client, "kv/compaction", text_of(body), &(Error){0}));
    *revision = directory->revision;
}

static void keep_beating(Cluster *cluster)
{
    int64_t beats = 0, history_revision = 0;
    double due_ms = 0, began_ms = 0, drained_ms = 0;
    while (!cluster->is_lost &&
           !(cluster->is_leaving && may_leave(cluster, &began_ms, &drained_ms))) {
        if (cluster_now_ms() >= due_ms) {
            due_ms = cluster_now_ms() + cluster->lease_ms / BEATS_IN_A_LEASE;
            Error error;
            cJSON *renewed = call_lease(cluster, "lease/keepalive", cluster->lease, &error);
            cJSON_Delete(renewed);
            if (renewed)
                beat(cluster);
            else
                cluster->trouble = error;
            if (!cluster->trouble.code && beats++ % BEATS_IN_HISTORY == 0)
                compact_history(cluster, &history_revision);
        } else if (cluster->wanted_beat > cluster->beats_taken && !cluster->trouble.code) {
            beat(cluster);
        }
        if (!cluster_await(cluster))
            return;
    }
}

static void drop_worlds(Cluster *cluster)
{
    Service *service = cluster->service;
    while ((cluster->tasks || cluster->is_watching) && cluster_await(cluster)) {
    }
    while (service->instances.count) {
        Instance *instance = service->instances.items[service->instances.count - 1];
        if (!job_lock(&service->jobs, &instance->lock))
            continue;
        stream_end_because(&instance->channel, "moved");
        service_remove(service, instance);
    }
    journal_abandon(service->journal);
    directory_free(&cluster->directory);
}

void session_run(void *context)
{
    Cluster *cluster = context;
    for (bool is_first = true; keep_joining(cluster, is_first); is_first = false) {
        log_line(LOG_INFO, "node \"%s\" has joined the cluster, at %s", cluster->hooks.node,
                 cluster->address);
        if (is_first)
            cluster->greeting = greet;
        keep_beating(cluster);
        if (cluster->is_lost)
            drop_worlds(cluster);
        int64_t lease = cluster->lease;
        cluster->lease = cluster->created = 0;
        cluster->judge_until_ms = 0;
        cluster->was_judging = cluster->is_listed = false;
        /* What could not be handed on is still to be saved, under this lease. */
        if (!cluster->service->instances.count && !cluster->trouble.code)
            cJSON_Delete(call_lease(cluster, "lease/revoke", lease, &(Error){0}));
        if (!cluster->is_lost)
            break;
    }
    cluster_call_done(cluster, NULL);
    cluster_end_job(cluster);
}

void session_lose(Cluster *cluster, const char *why)
{
    if (cluster->is_lost)
        return;
    log_line(LOG_ERROR, "node \"%s\" drops its %zu worlds, since %s", cluster->hooks.node,
             cluster->service->instances.count, why);
    cluster->is_lost = true;
    cluster->judge_until_ms = 0;
    cluster->figures.leases_lost++;
    cluster_stir(cluster);
}

/* A job. Their subscribers then look for whoever serves them now. */
static void end_subscriptions(void *context)
{
    Cluster *cluster = context;
    Service *service = cluster->service;
    for (size_t i = 0; i < service->instances.count; i++) {
        Instance *instance = service->instances.items[i];
        if (instance->channel.stream && job_lock(&service->jobs, &instance->lock))
            stream_end_because(&instance->channel, "moved");
        job_unlock_all(&service->jobs);
    }
    cluster_end_job(cluster);
}

static void notice_lapse(Cluster *cluster)
{
    bool judges = cluster_may_judge(cluster), judged = cluster->was_judging;
    cluster->was_judging = judges;
    if (judges == judged || !cluster->service->instances.count)
        return;
    if (judges) {
        log_line(LOG_INFO, "etcd answers again, and this node still holds its worlds");
        return;
    }
    Error failure;
    error_set(&failure, ERROR_UNKNOWN_OUTCOME,
              "the node lost touch with etcd, so the change may or may not be kept");
    commit_waiters_fail(cluster->waiters, &failure);
    if (!cluster->is_lost)
        log_line(LOG_ERROR, "this node judges no more until etcd answers%s%s",
                 cluster->trouble.code ? ": " : "",
                 cluster->trouble.code ? cluster->trouble.message : "");
    cluster_start_job(cluster, end_subscriptions, cluster);
}

/* A member that hangs closes no connection, but then the node's own heartbeats stop coming back. */
static void tend_watch(Cluster *cluster)
{
    double now_ms = cluster_now_ms();
    bool is_behind = cluster->watch && !session_has_seen(cluster, cluster->beats_taken);
    cluster->behind_since_ms = !is_behind                 ? 0
                               : cluster->behind_since_ms ? cluster->behind_since_ms
                                                          : now_ms;
    if (cluster->watch &&
        (cluster->is_lost || (is_behind && now_ms > cluster->behind_since_ms + WATCH_STALL_MS)))
        transport_cancel(&cluster->transport, &cluster->watch->transfer);
    if (cluster->is_watching || !cluster->is_listed || cluster->is_lost)
        return;
    cluster->is_watching = true;
    if (!cluster_start_job(cluster, watch_run, cluster))
        cluster->is_watching = false;
}

void session_step(Cluster *cluster)
{
    JournalProgress saved = journal_progress(cluster->service->journal);
    if (saved.failed > saved.committed && saved.failed > saved.abandoned &&
        saved.error.code == ERROR_MOVED && cluster->lease)
        session_lose(cluster, "etcd refused a write");
    notice_lapse(cluster);
    tend_watch(cluster);
    JobBody *greeting = cluster->greeting;
    cluster->greeting = NULL;
    if (greeting && !cluster_start_job(cluster, greeting, cluster))
        cluster->greeting = greeting;
}

int64_t session_hurry(Cluster *cluster)
{
    cluster_stir(cluster);
    return cluster->wanted_beat = cluster->beats_sent + 1;
}

bool session_has_seen(const Cluster *cluster, int64_t beat)
{
    const ClusterNode *self = directory_node(&cluster->directory, cluster->lease);
    return self && self->beat >= beat;
}

bool session_catch_up(Cluster *cluster, Error *error)
{
    double deadline_ms = cluster_now_ms() + CATCH_UP_MS;
    for (int64_t beat = session_hurry(cluster); !session_has_seen(cluster, beat);)
        if (cluster->is_lost || cluster_now_ms() > deadline_ms || !cluster_await(cluster))
            return FAIL(error, ERROR_UNAVAILABLE, "etcd doesn't answer");
    return true;
}
