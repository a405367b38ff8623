/* The calls that a node can't answer from its own worlds. Their answers are promised and come
 * later, so that the connection's moves go on meanwhile. */
#include "cluster/node.h"

/* In milliseconds: how long an answer waits for a world to be served somewhere, a drain for a
 * world's next holder, and a drain in all. */
#define PATIENCE_MS 2000.0
#define TAKER_MS 5000.0
#define DRAIN_MS 25000.0
#define MAX_INQUIRIES 10000

static bool may_judge(const ClusterHooks *hooks)
{
    return cluster_may_judge((const Cluster *)hooks);
}

static bool is_in_touch(const Cluster *cluster)
{
    return cluster_may_judge(cluster) && cluster->is_listed;
}

/* Clients look for another node on `unavailable`, and hold their moves back meanwhile. */
static bool may_change(const ClusterHooks *hooks, Error *error)
{
    const Cluster *cluster = (const Cluster *)hooks;
    return (!cluster->trouble.code && is_in_touch(cluster) &&
            cluster_now_ms() < cluster->heard_ms + cluster->lease_ms / 2) ||
           FAIL(error, is_in_touch(cluster) ? ERROR_SYSTEM : ERROR_UNAVAILABLE,
                "nothing was changed, since %.900s",
                cluster->trouble.code ? cluster->trouble.message : "etcd doesn't answer");
}

/* The node that serves it, or NULL. */
static const ClusterNode *server_of(const Cluster *cluster, const ClusterWorld *world)
{
    if (!world || !world->is_served || !cluster_may_judge(cluster) ||
        (cluster_holds(cluster, world) &&
         !service_look_up(cluster->service, text_of(world->name), &(Error){0})))
        return NULL;
    return directory_node(&cluster->directory, world->lease);
}

static void explain(const ClusterHooks *hooks, Text name, Error *error)
{
    const Cluster *cluster = (const Cluster *)hooks;
    const ClusterWorld *world = directory_world(&cluster->directory, name);
    const ClusterNode *node = server_of(cluster, world);
    if (node) {
        error_set(error, ERROR_MOVED, "world \"%s\" is on node \"%s\", at %s", world->name,
                  node->name, node->address);
        snprintf(error->address, sizeof error->address, "%s", node->address);
    } else if (!is_in_touch(cluster)) {
        error_set(error, ERROR_UNAVAILABLE, "node \"%s\" is out of touch with etcd", hooks->node);
    } else if (world) {
        error_set(error, ERROR_UNAVAILABLE, "no node serves world \"%s\" just now%s%.700s",
                  world->name, world->fault ? ": " : "", world->fault ? world->fault : "");
    } else {
        error_set(error, ERROR_NOT_FOUND, "there is no world named \"%.*s\"", TEXT_SHOWN(name));
    }
}

static void write_place(Map *map, const ClusterNode *node, const ClusterWorld *world)
{
    map_text(map, "node", node->name);
    map_text(map, "address", node->address);
    map_integer(map, "boot", world->boot);
}

static Inquiry *promise(Cluster *cluster, InquiryKind kind, Text name, Error *error)
{
    if (cluster->inquiry_count == MAX_INQUIRIES) {
        error_set(error, ERROR_UNAVAILABLE, "%d calls wait for etcd already", MAX_INQUIRIES);
        return NULL;
    }
    Inquiry *inquiry = malloc(sizeof *inquiry);
    if (!inquiry) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *inquiry = (Inquiry){.cluster = cluster,
                         .kind = kind,
                         .promise = FIRST_PROMISE + cluster->promises++,
                         .beat = kind == ASK_CREATE ? 0 : session_hurry(cluster),
                         .deadline_ms = cluster_now_ms() + PATIENCE_MS};
    snprintf(inquiry->name, sizeof inquiry->name, "%.*s", TEXT_SHOWN(name));
    TAILQ_INSERT_TAIL(&cluster->inquiries, inquiry, among_open);
    cluster->inquiry_count++;
    cluster->service->unsaved = inquiry->promise;
    cluster_stir(cluster);
    return inquiry;
}

static bool redirect(ClusterHooks *hooks, Text name)
{
    Cluster *cluster = (Cluster *)hooks;
    Error none;
    return is_in_touch(cluster) && service_check_name(name, &none) &&
           !server_of(cluster, directory_world(&cluster->directory, name)) &&
           promise(cluster, ASK_REDIRECT, name, &none);
}

/* Only the holder is sure without asking etcd. */
static bool locate(ClusterHooks *hooks, Text name, Map *result, Error *error)
{
    Cluster *cluster = (Cluster *)hooks;
    const ClusterWorld *world = directory_world(&cluster->directory, name);
    const ClusterNode *node = server_of(cluster, world);
    if (node && (cluster_holds(cluster, world) || cluster->trouble.code)) {
        write_place(result, node, world);
        return true;
    }
    if (is_in_touch(cluster) && service_check_name(name, error))
        return promise(cluster, ASK_LOCATE, name, error);
    explain(hooks, name, error);
    return false;
}

static bool create(ClusterHooks *hooks, Text name, Text from, bool is_transient, Error *error)
{
    if (!service_check_name(from, error))
        return FAIL(error, ERROR_NOT_FOUND, "there is no world named \"%.*s\"", TEXT_SHOWN(from));
    Inquiry *inquiry =
        service_check_name(name, error) ? promise((Cluster *)hooks, ASK_CREATE, name, error) : NULL;
    if (inquiry) {
        snprintf(inquiry->from, sizeof inquiry->from, "%.*s", TEXT_SHOWN(from));
        inquiry->is_transient = is_transient;
    }
    return inquiry;
}

static void write_names(const ClusterHooks *hooks, Writer *names)
{
    const Directory *directory = &((const Cluster *)hooks)->directory;
    write_array(names, directory->worlds.count);
    for (size_t i = 0; i < directory->worlds.count; i++)
        write_text(names, text_of(directory->worlds.items[i]->name));
}

void inquiries_set_hooks(Cluster *cluster)
{
    cluster->hooks = (ClusterHooks){
        cluster->hooks.node, may_judge, may_change, explain, redirect, locate, create, write_names};
}

bool cluster_drain(Cluster *cluster, Error *error)
{
    return may_change(&cluster->hooks, error) && promise(cluster, ASK_DRAIN, text_of(""), error);
}

bool cluster_discard(Cluster *cluster, Text name, Error *error)
{
    const ClusterWorld *world = directory_world(&cluster->directory, name);
    if (world && (!world->fence || (cluster_holds(cluster, world) && world->fault)))
        return may_change(&cluster->hooks, error) && promise(cluster, ASK_DISCARD, name, error);
    explain(&cluster->hooks, name, error);
    return false;
}

static void keep_promise(Inquiry *inquiry, const Error *failure, Writer *result)
{
    Cluster *cluster = inquiry->cluster;
    TAILQ_REMOVE(&cluster->inquiries, inquiry, among_open);
    cluster->inquiry_count--;
    commit_waiters_keep(cluster->waiters, inquiry->promise, failure, result);
    free(inquiry);
    if (result)
        writer_free(result);
}

static bool discard(Cluster *cluster, const char *name, Error *error)
{
    const ClusterWorld *world = directory_world(&cluster->directory, text_of(name));
    if (!world || world->is_served || (world->fence && world->taken == world->fence))
        return FAIL(error, ERROR_UNAVAILABLE, "the world has changed hands meanwhile");
    Tenure tenure = {.birth = world->birth, .fence = world->fence};
    snprintf(tenure.name, sizeof tenure.name, "%s", name);
    if (log_remove_world(&cluster->logs, &tenure, error))
        return true;
    error->code = error->code == ERROR_MOVED ? ERROR_UNAVAILABLE : ERROR_UNKNOWN_OUTCOME;
    return false;
}

/* A job. */
static void change_directory(void *context)
{
    Inquiry *inquiry = context;
    Cluster *cluster = inquiry->cluster;
    Error error;
    bool ok = may_change(&cluster->hooks, &error) &&
              (inquiry->kind == ASK_CREATE ? place_branch(cluster, inquiry, &error)
                                           : discard(cluster, inquiry->name, &error));
    if (ok && inquiry->kind == ASK_CREATE) {
        inquiry->kind = ASK_CREATED;
        inquiry->deadline_ms = cluster_now_ms() + PATIENCE_MS;
        inquiry->is_busy = false;
    } else {
        keep_promise(inquiry, ok ? NULL : &error, NULL);
    }
    task_end(cluster);
}

bool cluster_is_drained(const Cluster *cluster)
{
    const Directory *directory = &cluster->directory;
    const ClusterNode *self = directory_node(directory, cluster->lease);
    for (size_t i = 0; self && !self->worlds && i < directory->worlds.count; i++) {
        const ClusterWorld *world = directory->worlds.items[i];
        if (world->is_frozen && !world->is_served && world->released_ms != 0 &&
            cluster_now_ms() < world->released_ms + TAKER_MS &&
            directory_choose(directory, directory_level(directory, world), SIZE_MAX, 0))
            return false;
    }
    return self && self->is_draining && !self->worlds;
}

static bool has_other_taker(const Cluster *cluster)
{
    const Directory *directory = &cluster->directory;
    for (size_t i = 0; i < directory->nodes.count; i++)
        if (directory->nodes.items[i].lease != cluster->lease &&
            !directory->nodes.items[i].is_draining)
            return true;
    return false;
}

static void answer_drain(Inquiry *inquiry, bool is_sure, bool is_late)
{
    Cluster *cluster = inquiry->cluster;
    Error error = {0};
    if (!cluster->is_draining && is_sure && has_other_taker(cluster)) {
        log_line(LOG_INFO, "draining");
        cluster->is_draining = true;
        session_hurry(cluster);
    } else if (!cluster->is_draining && is_sure) {
        error_set(&error, ERROR_BLOCKED, "no other node could take this one's worlds");
    } else if (!cluster->is_draining && is_late) {
        error_set(&error, ERROR_UNAVAILABLE, "etcd doesn't answer");
    } else if (cluster_now_ms() > inquiry->deadline_ms + DRAIN_MS) {
        error_set(&error, ERROR_UNAVAILABLE, "the node goes on draining, and still has %zu worlds",
                  cluster->service->instances.count);
    }
    if (!error.code && !cluster_is_drained(cluster))
        return;
    Writer result = {0};
    Map map = write_map(&result, AXES_IDENTITY);
    map_integer(&map, "handed_on", (int64_t)cluster->figures.handed_on);
    keep_promise(inquiry, error.code ? &error : NULL, &result);
}

/* Whether an earlier call is still making a world of that name. */
static bool is_being_created(const Inquiry *inquiry, const char *name)
{
    for (const Inquiry *other = TAILQ_FIRST(&inquiry->cluster->inquiries); other != inquiry;
         other = TAILQ_NEXT(other, among_open))
        if (other->kind == ASK_CREATE && strcmp(other->name, name) == 0)
            return true;
    return false;
}

static void answer_about_world(Inquiry *inquiry, bool is_sure, bool is_late, bool creates)
{
    Cluster *cluster = inquiry->cluster;
    const ClusterWorld *world = directory_world(&cluster->directory, text_of(inquiry->name));
    const ClusterNode *node = server_of(cluster, world);
    if (inquiry->kind == ASK_CREATED) {
        if (node || !world || is_late)
            keep_promise(inquiry, NULL, NULL);
        return;
    }
    is_sure = is_sure && (world || !creates || !is_being_created(inquiry, inquiry->name));
    if (!is_late && (node ? inquiry->kind == ASK_LOCATE && !is_sure : world || !is_sure))
        return;
    if (node && inquiry->kind == ASK_LOCATE) {
        Writer result = {0};
        Map map = write_map(&result, AXES_IDENTITY);
        write_place(&map, node, world);
        keep_promise(inquiry, NULL, &result);
        return;
    }
    Error error;
    explain(&cluster->hooks, text_of(inquiry->name), &error);
    if (error.code == ERROR_NOT_FOUND && !is_sure)
        error_set(&error, ERROR_UNAVAILABLE, "etcd doesn't answer");
    keep_promise(inquiry, &error, NULL);
}

void inquiries_step(Cluster *cluster)
{
    bool creates = false;
    for (Inquiry *it = TAILQ_FIRST(&cluster->inquiries), *next; it; it = next) {
        next = TAILQ_NEXT(it, among_open);
        bool is_sure = session_has_seen(cluster, it->beat),
             is_late = cluster_now_ms() > it->deadline_ms || !is_in_touch(cluster);
        if (it->kind == ASK_DRAIN) {
            answer_drain(it, is_sure, is_late);
        } else if (it->kind != ASK_CREATE && it->kind != ASK_DISCARD) {
            answer_about_world(it, is_sure, is_late, creates);
        } else {
            creates = true;
            if (it->is_busy || cluster->tasks >= MAX_TASKS || is_being_created(it, it->name) ||
                is_being_created(it, it->from))
                continue;
            it->is_busy = true;
            if (!task_start(cluster, change_directory, it))
                it->is_busy = false;
        }
    }
}
