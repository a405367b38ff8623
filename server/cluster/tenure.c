/* A node's time as a world's holder, from taking it to handing it on. */
#include "cluster/handover.h"
#include "cluster/node.h"
#include "service/persistence.h"

/* The most by which the calendars may put a handover before its news came, in milliseconds. */
#define LONGEST_RELEASE_MS 10000.0

ClusterWorld *tenure_world(const Cluster *cluster, const Tenure *tenure, Error *error)
{
    ClusterWorld *world = directory_world(&cluster->directory, text_of(tenure->name));
    if (cluster_holds(cluster, world) && world->fence == tenure->fence && !cluster->is_lost &&
        !cluster->is_closed)
        return world;
    error_set(error, ERROR_UNAVAILABLE, "this node no longer holds it");
    return NULL;
}

static Ticket submit(Service *service, const Tenure *tenure, Record record)
{
    JournalBatch batch = {0};
    journal_batch_add(
        &batch, (JournalRecord){tenure_key(tenure).text, record.id, record.bytes, record.size});
    return journal_submit(service->journal, &batch);
}

/* What a world is restored from. */
typedef struct {
    WaitingWorld saved;
    Level *level;
    int64_t stamp;
    LogContent log;
    bool has_handover, is_handed_on; /* there is one; and it is what the last holder left */
    Handover handover;
} Arrival;

static bool read_records(Cluster *cluster, const ClusterWorld *world, Arrival *it, Error *error)
{
    const Codec *content = &it->log.records;
    Codec changes = codec_reader(content->written.items, content->written.count), rest = changes;
    bool was_released = world->released_ms != 0;
    for (Record record; changes_next(&rest, &record); pacer_pause(&cluster->service->jobs.pacer)) {
        const char *fault =
            record.id == 0 ? world_record_read(&it->saved.record, record.bytes, record.size) : NULL;
        if (fault)
            return FAIL(error, ERROR_INVALID, "its record is not valid: %s", fault);
        if (record_is_history(record) && !records_add(&it->saved.records, record))
            return FAIL_MEMORY(error);
        if (record.id == HANDOVER_ID) {
            it->has_handover = true;
            it->is_handed_on = was_released && handover_read(record, &it->handover);
        }
    }
    if (it->is_handed_on)
        changes = it->handover.changes;
    for (Record record; changes_next(&changes, &record); pacer_pause(&cluster->service->jobs.pacer))
        if (record.id != 0 && record.id != HANDOVER_ID && !record_is_history(record) &&
            !records_add(&it->saved.records, record))
            return FAIL_MEMORY(error);
    return true;
}

/* To its bodies, the handover was a stall of the daemon. */
static void resume(const ClusterWorld *world, Instance *instance, Handover *handover)
{
    for (uint64_t id = 0; handover->transient_ids.left && !handover->transient_ids.fault;) {
        codec_u64(&handover->transient_ids, &id);
        transient_add(&instance->transient, (Id)id);
    }
    for (Record record; changes_next(&handover->changes, &record); world_pause(instance->world))
        if (record_is_history(record))
            corrections_restore(instance, record, true);
    double least_ms = cluster_now_ms() - world->released_ms;
    instance->born_ms -= clamp(handover->age_ms, least_ms, least_ms + LONGEST_RELEASE_MS);
}

static bool install(Cluster *cluster, const Tenure *tenure, Arrival *it, Error *error)
{
    Service *service = cluster->service;
    ClusterWorld *world = tenure_world(cluster, tenure, error);
    EtcdKey key = tenure_key(tenure);
    if (!world)
        return false;
    if (!cluster_may_judge(cluster))
        return FAIL(error, ERROR_UNAVAILABLE, "etcd doesn't answer");
    it->saved.record.is_transient = world->facts.is_transient;
    it->saved.record.serial = ++service->last_serial;
    if (!ARRAY_PUSH(&service->waiting, it->saved))
        return FAIL_MEMORY(error);
    it->saved = (WaitingWorld){0};
    world->taken = tenure->fence;
    world->is_frozen = false;
    world->stamp = it->stamp;
    world->boot = it->is_handed_on && world->boot ? world->boot : cluster_random();
    world->log_size = it->log.records.written.count;
    ClusterWorld taken = *world;
    /* Before any change, which it would otherwise undo. */
    if (it->has_handover)
        submit(service, tenure, (Record){.id = HANDOVER_ID});

    RestoreReport report = {.listener = cluster->misfit};
    WorldOnLevel wanted = {.name = tenure->name, .key = key.text, .level = it->level};
    if (it->is_handed_on) {
        wanted.ticks = it->handover.ticks;
        wanted.clock_ms = it->handover.clock_ms;
    }
    Instance *instance =
        restore_world(service, &wanted, level_report(cluster, it->stamp, &report), error);
    if (!instance) {
        WaitingWorld *left = waiting_with_key(&service->waiting, key.text);
        if (left)
            it->saved = waiting_take(&service->waiting, left);
        session_lose(cluster, error->message);
        return false;
    }
    instance->journaled += it->log.surplus;
    if (it->is_handed_on)
        resume(&taken, instance, &it->handover);
    cluster->figures.taken++;
    log_line(tenure->fence == tenure->birth ? LOG_DEBUG : LOG_INFO, "world \"%s\": %s",
             tenure->name,
             it->is_handed_on                 ? "taken over as it was"
             : tenure->fence == tenure->birth ? "begun"
                                              : "restored from its records");
    return true;
}

static bool restore(Cluster *cluster, const Tenure *tenure, Arrival *it, Error *error)
{
    const ClusterWorld *world;
    WorldRecord *record = &it->saved.record;
    bool is_new = tenure->fence == tenure->birth;
    if (!(is_new || log_read(&cluster->logs, tenure, &it->log, error)) ||
        !(world = tenure_world(cluster, tenure, error)))
        return false;
    bool is_transient = world->facts.is_transient;
    record->key = strdup(tenure_key(tenure).text);
    record->name = strdup(tenure->name);
    if (!((record->key && record->name) || FAIL_MEMORY(error)) ||
        !read_records(cluster, world, it, error))
        return false;
    if (is_transient && !is_new && !it->is_handed_on) {
        log_line(LOG_INFO, "world \"%s\": it was transient, and ended with its node", tenure->name);
        return log_remove_world(&cluster->logs, tenure, error) && session_catch_up(cluster, error);
    }
    it->level = level_of_world(cluster, tenure, record, &it->stamp, error);
    return it->level && install(cluster, tenure, it, error);
}

bool tenure_take(Cluster *cluster, const Tenure *tenure, Error *error)
{
    Arrival arrival = {0};
    bool ok = restore(cluster, tenure, &arrival, error);
    waiting_world_free(&arrival.saved);
    level_release(arrival.level);
    free(arrival.log.records.written.items);
    return ok;
}

/* Or the task would be started again, until the watch has brought the news. */
static bool commit_and_see(Cluster *cluster, Txn *txn, Error *error)
{
    TxnResult result;
    if (!txn_run(&cluster->client, txn, &result, error))
        return false;
    cJSON_Delete(result.answer);
    if (!result.succeeded)
        return session_catch_up(cluster, error);
    while (cluster->directory.revision < result.revision && cluster_may_judge(cluster) &&
           cluster_await(cluster)) {
    }
    return true;
}

bool tenure_announce(Cluster *cluster, const Tenure *tenure, Error *error)
{
    const ClusterWorld *world = tenure_world(cluster, tenure, error);
    if (!world)
        return false;
    char value[160];
    snprintf(value, sizeof value, "{\"node\":\"%s\",\"boot\":%" PRId64 "}", cluster->hooks.node,
             world->boot);
    Txn txn = {0};
    txn_fence(&txn, cluster->prefix, tenure);
    txn_put(&txn, cluster_key(cluster, HOLDERS, tenure->name).text, text_of(value), cluster->lease);
    return commit_and_see(cluster, &txn, error);
}

/* From here on the world is never judged here again, under this fence. */
static void freeze(Cluster *cluster, const Tenure *tenure, Instance *instance, bool has_taker)
{
    Service *service = cluster->service;
    /* Its subscribers are owed the events since the last tick. */
    stream_finish(&instance->channel);
    stream_publish(&instance->channel, false);
    stream_end_because(&instance->channel, "moved");
    persistence_save_moved(service, instance);
    Codec bytes = {0};
    if (has_taker && handover_write(service, instance, &bytes))
        submit(service, tenure, (Record){HANDOVER_ID, bytes.written.items, bytes.written.count});
    free(bytes.written.items);
    service_remove(service, instance);
    cluster->figures.handed_on += has_taker;
    log_line(LOG_INFO, "world \"%s\": %s", tenure->name,
             has_taker ? "handed on" : "saved, since no other node can take it");
}

bool tenure_hand_on(Cluster *cluster, const Tenure *tenure, Error *error)
{
    Service *service = cluster->service;
    const Directory *directory = &cluster->directory;
    Instance *instance = service_find(service, text_of(tenure->name), &(Error){0});
    ClusterWorld *world = tenure_world(cluster, tenure, error);
    /* It may have been removed while this waited for it. */
    if (!world || (!instance && world->taken == world->fence && !world->is_frozen))
        return world != NULL;
    world->is_frozen = true;
    /* It came by a crash, and was never loaded here. The next holder would take any handover that
     * the dead node left for this one's. */
    if (world->taken != world->fence && world->released_ms == 0)
        submit(service, tenure, (Record){.id = HANDOVER_ID});
    if (instance)
        freeze(cluster, tenure, instance,
               directory_choose(directory, directory_level(directory, world), SIZE_MAX,
                                cluster_now_ms()));
    for (Ticket last = journal_progress(service->journal).queued;
         journal_progress(service->journal).committed < last; cluster_await(cluster))
        if (!tenure_world(cluster, tenure, error))
            return false;
    Txn txn = {0};
    txn_fence(&txn, cluster->prefix, tenure);
    txn_touch(&txn, cluster_key(cluster, WORLDS, tenure->name).text);
    txn_delete(&txn, cluster_key(cluster, HOLDERS, tenure->name).text, NULL);
    return commit_and_see(cluster, &txn, error);
}

bool tenure_compact(Cluster *cluster, const Tenure *tenure, Error *error)
{
    Text name = text_of(tenure->name);
    size_t size, journaled = service_look_up(cluster->service, name, error)->journaled;
    if (!log_compact(&cluster->logs, tenure, &size, error))
        return false;
    ClusterWorld *world = tenure_world(cluster, tenure, error);
    Instance *instance = service_look_up(cluster->service, name, error);
    if (world && instance) {
        world->log_size = size;
        instance->journaled -= journaled;
    }
    return true;
}
