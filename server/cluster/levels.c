/* The levels of a cluster's worlds. A PUT only writes where the level is from into the world's key.
 * Each node that holds that world, or one created from it, then reads the level for itself. */
#include "cluster/node.h"

#define LOADED_MS 120000.0

typedef struct {
    const Cluster *cluster;
    const WorldRecord *record;
    Level *level;
    Error *error;
} Opening;

static void open_level(void *context)
{
    Opening *it = context;
    it->level = it->cluster->open(it->cluster->service, it->record, it->error);
}

static Level *level_in_use(const Cluster *cluster, int64_t stamp)
{
    const Service *service = cluster->service;
    for (size_t i = 0; stamp != cluster->offer.stamp && i < service->instances.count; i++) {
        const Instance *instance = service->instances.items[i];
        const ClusterWorld *world = directory_world(&cluster->directory, text_of(instance->name));
        if (world && world->stamp == stamp)
            return world_level(instance->world);
    }
    return stamp == cluster->offer.stamp ? cluster->offer.level : NULL;
}

Level *level_of_world(Cluster *cluster, const Tenure *tenure, WorldRecord *record, int64_t *stamp,
                      Error *error)
{
    Service *service = cluster->service;
    const ClusterWorld *world = tenure_world(cluster, tenure, error);
    if (!world)
        return NULL;
    LevelChoice choice = directory_level(&cluster->directory, world);
    *stamp = choice.stamp;
    if (!world_record_set_level(record, NULL, choice.source, choice.given)) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    if (*stamp == 0) {
        const GivenLevel *given = service_given(service, record->given, error);
        return given ? level_hold(cluster->levels[given - service->given]) : NULL;
    }
    /* It is held until the world has the level, for the next one to find. */
    job_lock(&service->jobs, &cluster->opening);
    Opening opening = {cluster, record, level_in_use(cluster, *stamp), error};
    if (opening.level)
        return level_hold(opening.level);
    transport_compute(&cluster->transport, SIZE_MAX, open_level, &opening);
    return opening.level;
}

RestoreReport *level_report(Cluster *cluster, int64_t stamp, RestoreReport *otherwise)
{
    return stamp && stamp == cluster->offer.stamp ? cluster->offer.report : otherwise;
}

static bool write_facts(Cluster *cluster, const ClusterWorld *world, WorldFacts facts, Error *error)
{
    char *value = world_facts_write(&facts);
    if (!value)
        return FAIL_MEMORY(error);
    Txn txn = {0};
    txn_require(&txn, cluster_key(cluster, HOLDERS, world->name).text, world->fence);
    txn_put(&txn, cluster_key(cluster, WORLDS, world->name).text, text_of(value), 0);
    free(value);
    if (txn_commit(&cluster->client, &txn, error))
        return session_catch_up(cluster, error);
    error->code = error->code == ERROR_MOVED ? ERROR_UNAVAILABLE : error->code;
    return false;
}

static bool reload(Cluster *cluster, const Tenure *tenure, Error *error)
{
    WorldRecord record = {0};
    RestoreReport report = {.listener = cluster->misfit};
    int64_t stamp;
    Level *level = level_of_world(cluster, tenure, &record, &stamp, error);
    WorldOnLevel wanted = {
        .name = tenure->name, .level = level, .source = record.source, .given = record.given};
    ClusterWorld *world = NULL;
    if (level && service_find(cluster->service, text_of(tenure->name), error) &&
        tenure_world(cluster, tenure, error) &&
        restore_world(cluster->service, &wanted, level_report(cluster, stamp, &report), error))
        world = tenure_world(cluster, tenure, error);
    if (world)
        world->stamp = stamp;
    level_release(level);
    world_record_free(&record);
    return world != NULL;
}

bool level_renew(Cluster *cluster, const Tenure *tenure, Error *error)
{
    const ClusterWorld *world = tenure_world(cluster, tenure, error);
    if (!world)
        return false;
    WorldFacts facts = world->facts;
    facts.level = directory_level(&cluster->directory, world);
    /* Its own key must say so too, in case its origin is removed. */
    return world->stamp != facts.level.stamp ? reload(cluster, tenure, error)
                                             : write_facts(cluster, world, facts, error);
}

bool cluster_may_load(const Cluster *cluster, Text name, Error *error)
{
    const ClusterWorld *world = directory_world(&cluster->directory, name);
    if (!cluster->hooks.may_change(&cluster->hooks, error))
        return false;
    if (cluster->is_draining && !world)
        return FAIL(error, ERROR_UNAVAILABLE, "this node is draining, and takes no new world");
    if (!world || cluster_holds(cluster, world))
        return true;
    cluster->hooks.explain(&cluster->hooks, name, error);
    return false;
}

/* Whether a world of this node has yet to get the level that is on offer. */
static bool is_awaited(const Cluster *cluster)
{
    const Directory *directory = &cluster->directory;
    for (size_t i = 0; i < directory->worlds.count; i++) {
        const ClusterWorld *world = directory->worlds.items[i];
        if (cluster_holds(cluster, world) &&
            directory_level(directory, world).stamp == cluster->offer.stamp &&
            (world->is_busy || world->stamp != cluster->offer.stamp || !world->is_served))
            return true;
    }
    return false;
}

static bool load(Cluster *cluster, const WorldOnLevel *wanted, Error *error)
{
    Text name = text_of(wanted->name);
    if (!session_catch_up(cluster, error) || !cluster_may_load(cluster, name, error))
        return false;
    const ClusterWorld *world = directory_world(&cluster->directory, name);
    WorldFacts facts = {.level = {wanted->given, wanted->source, cluster->offer.stamp},
                        .is_transient = world && world->facts.is_transient};
    if (!(world ? write_facts(cluster, world, facts, error)
                : service_admit(cluster->service, name, error) &&
                      place_new(cluster, wanted->name, facts,
                                directory_node(&cluster->directory, cluster->lease), error)))
        return false;
    for (double until_ms = cluster_now_ms() + LOADED_MS; is_awaited(cluster);)
        if (cluster_now_ms() > until_ms || cluster->is_lost || !cluster_await(cluster))
            return FAIL(error, ERROR_UNKNOWN_OUTCOME, "the level is chosen, but not yet served");
    return true;
}

bool cluster_load(Cluster *cluster, const WorldOnLevel *wanted, RestoreReport *report, Error *error)
{
    Jobs *jobs = &cluster->service->jobs;
    cluster->jobs++;
    job_lock(jobs, &cluster->loading);
    cluster->offer.stamp = cluster_random();
    cluster->offer.level = wanted->level;
    cluster->offer.report = report;
    bool ok = load(cluster, wanted, error);
    /* A task that has the report has this too. */
    job_lock(jobs, &cluster->opening);
    cluster->offer.stamp = 0;
    cluster->service->unsaved = 0;
    cluster_end_job(cluster);
    return ok;
}
