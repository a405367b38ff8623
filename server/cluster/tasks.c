/* Compares the directory with what the node serves, and starts a task for each difference. A task
 * that fails is simply started again later. */
#include "cluster/node.h"

/* In milliseconds. The oldest node places orphans, and each younger one steps in this much later.
 */
#define DEFERENCE_MS 300.0
#define SCAN_MS 200.0
#define RETRY_MS 200.0
#define SLOW_RETRY_MS 10000.0
/* A log is compacted once it has grown by this many bytes, and this many times its records' size.
 */
#define LEAST_SURPLUS ((size_t)256 << 10)
#define SURPLUS_FACTOR 4

typedef bool Work(Cluster *cluster, const Tenure *tenure, Error *error);

typedef struct {
    Cluster *cluster;
    Work *work;
    Tenure tenure;
} Task;

bool task_start(Cluster *cluster, JobBody *body, void *context)
{
    cluster->tasks++;
    if (cluster_start_job(cluster, body, context))
        return true;
    cluster->tasks--;
    return false;
}

void task_end(Cluster *cluster)
{
    cluster->tasks--;
    cluster->directory.has_news = true;
    cluster_end_job(cluster);
}

static void note_failure(ClusterWorld *world, const Error *error)
{
    bool is_passing = error->code == ERROR_UNAVAILABLE || error->code == ERROR_MOVED;
    world->retry_ms = cluster_now_ms() + (is_passing ? RETRY_MS : SLOW_RETRY_MS);
    if (is_passing || (world->fault && strcmp(world->fault, error->message) == 0))
        return;
    log_line(LOG_ERROR, "world \"%s\": %s", world->name, error->message);
    free(world->fault);
    world->fault = strdup(error->message);
}

/* A job. */
static void run_task(void *context)
{
    Task task = *(Task *)context;
    Error error;
    bool ok = task.work(task.cluster, &task.tenure, &error);
    ClusterWorld *world = directory_world(&task.cluster->directory, text_of(task.tenure.name));
    if (world && world->birth == task.tenure.birth) {
        world->is_busy = false;
        if (ok) {
            free(world->fault);
            world->fault = NULL;
        } else {
            note_failure(world, &error);
        }
    }
    task_end(task.cluster);
}

static bool place(Cluster *cluster, const Tenure *tenure, Error *error)
{
    return place_orphan(cluster, tenure->name, error);
}

static bool should_hand_on(const Cluster *cluster, const ClusterNode *self,
                           const ClusterWorld *world)
{
    const Directory *directory = &cluster->directory;
    return self->is_draining &&
           (cluster->is_leaving || directory_choose(directory, directory_level(directory, world),
                                                    SIZE_MAX, cluster_now_ms()));
}

/* For a world that this node holds. */
static Work *work_for(const Cluster *cluster, const ClusterNode *self, const ClusterWorld *world,
                      double now_ms)
{
    const Instance *instance = service_look_up(cluster->service, text_of(world->name), &(Error){0});
    bool leaves = should_hand_on(cluster, self, world);
    if (world->taken != world->fence)
        return leaves && world->fault     ? tenure_hand_on
               : now_ms >= world->free_ms ? tenure_take
                                          : NULL;
    /* Without an instance it is either being removed, or all but handed on. */
    if (!instance)
        return world->is_frozen ? tenure_hand_on : NULL;
    if (leaves)
        return tenure_hand_on;
    if (!world->is_served)
        return tenure_announce;
    int64_t stamp = directory_level(&cluster->directory, world).stamp;
    if (world->stamp != stamp || world->facts.level.stamp != stamp)
        return level_renew;
    return instance->journaled > LEAST_SURPLUS + SURPLUS_FACTOR * world->log_size ? tenure_compact
                                                                                  : NULL;
}

/* Only a hand in etcd takes a world from a node that still has its lease. */
static void check_holdings(Cluster *cluster)
{
    const Service *service = cluster->service;
    for (size_t i = 0; i < service->instances.count; i++) {
        const ClusterWorld *world =
            directory_world(&cluster->directory, text_of(service->instances.items[i]->name));
        if (!cluster_holds(cluster, world) || world->taken != world->fence)
            session_lose(cluster, "etcd no longer names it as their holder");
    }
}

static void start(Cluster *cluster, ClusterWorld *world, Work *work)
{
    Task task = {cluster, work, {.birth = world->birth, .fence = world->fence}};
    snprintf(task.tenure.name, sizeof task.tenure.name, "%s", world->name);
    world->is_busy = true;
    if (!task_start(cluster, run_task, &task))
        world->is_busy = false;
}

void tasks_step(Cluster *cluster)
{
    Directory *directory = &cluster->directory;
    double now_ms = cluster_now_ms();
    const ClusterNode *self = directory_node(directory, cluster->lease);
    if (!self || !cluster->is_listed || !cluster_may_judge(cluster) ||
        (!directory->has_news && now_ms < cluster->scanned_ms + SCAN_MS))
        return;
    directory->has_news = false;
    cluster->scanned_ms = now_ms;
    check_holdings(cluster);
    double deference_ms = DEFERENCE_MS * (double)(self - directory->nodes.items);
    for (size_t i = 0; i < directory->worlds.count && cluster->tasks < MAX_TASKS; i++) {
        ClusterWorld *world = directory->worlds.items[i];
        Work *work = NULL;
        if (world->is_busy || !world->birth || cluster->is_lost ||
            (now_ms < world->retry_ms && !(self->is_draining && world->fault)))
            continue;
        if (cluster_holds(cluster, world))
            work = work_for(cluster, self, world, now_ms);
        else if (!world->fence && (world->is_frozen || now_ms >= world->orphaned_ms + deference_ms))
            work = place;
        if (work && (now_ms >= world->retry_ms || work == tenure_hand_on))
            start(cluster, world, work);
    }
}
