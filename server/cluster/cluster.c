#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#include "cluster/etcd_journal.h"
#include "cluster/node.h"

#define STEP_MS 50
#define MAX_NODE_NAME_SIZE 63
#define PASSWORD_VARIABLE "FOOTING_ETCD_PASSWORD"

double cluster_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int64_t cluster_random(void)
{
    uint64_t bits = uv_hrtime();
    uv_random(NULL, NULL, &bits, sizeof bits, 0, NULL);
    return (int64_t)(bits % MAX_ID) + 1;
}

static bool is_made_of(const char *text, size_t most, const char *signs)
{
    size_t size = 0;
    while (text[size] && (isalnum((unsigned char)text[size]) || strchr(signs, text[size])))
        size++;
    return size > 0 && size <= most && !text[size];
}

static bool check_names(const ClusterOptions *options, Error *error)
{
    if (!options->node || !is_made_of(options->node, MAX_NODE_NAME_SIZE, ".-_"))
        return FAIL(error, ERROR_INVALID,
                    "--cluster needs --node, with a name of 1 to %d letters, digits, dots, dashes "
                    "and underscores",
                    MAX_NODE_NAME_SIZE);
    if (options->prefix && !is_made_of(options->prefix, MAX_PREFIX_SIZE, ".-_/"))
        return FAIL(error, ERROR_INVALID,
                    "--etcd-prefix must be 1 to %d letters, digits, dots, dashes, underscores and "
                    "slashes",
                    MAX_PREFIX_SIZE);
    const char *address = options->advertise, *colon = address ? strrchr(address, ':') : NULL;
    long port = colon && is_made_of(colon + 1, 5, "") ? strtol(colon + 1, NULL, 10) : 0;
    return !address ||
           (is_made_of(address, ADDRESS_TEXT_SIZE - 1, ".-_:[]") && colon > address && port > 0 &&
            port <= UINT16_MAX) ||
           FAIL(error, ERROR_INVALID, "--advertise: expected HOST:PORT, not \"%.200s\"", address);
}

static bool check_file(const char *flag, const char *path, Error *error)
{
    return !path || access(path, R_OK) == 0 ||
           FAIL(error, ERROR_INVALID, "%s: can't read %.800s: %s", flag, path, strerror(errno));
}

static bool set_etcd(Etcd *etcd, const ClusterOptions *options, Error *error)
{
    *etcd = (Etcd){.ca_file = options->ca_file,
                   .cert_file = options->cert_file,
                   .key_file = options->key_file,
                   .user = options->user,
                   .password = getenv(PASSWORD_VARIABLE)};
    if (!etcd_set_members(etcd, options->members, error)) {
        error_prefix(error, "--cluster");
        return false;
    }
    return check_file("--etcd-cacert", etcd->ca_file, error) &&
           check_file("--etcd-cert", etcd->cert_file, error) &&
           check_file("--etcd-key", etcd->key_file, error) &&
           (!etcd->user || etcd->password ||
            FAIL(error, ERROR_INVALID, "--etcd-user needs its password in " PASSWORD_VARIABLE));
}

Cluster *cluster_create(Service *service, const ClusterOptions *options, Level *const *levels,
                        LevelOpener *open, MisfitListener *misfit, Error *error)
{
    Cluster *cluster = malloc(sizeof *cluster);
    if (!cluster) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *cluster = (Cluster){.hooks.node = options->node,
                         .service = service,
                         .options = options,
                         .prefix = options->prefix ? options->prefix : "footing",
                         .client = {&cluster->etcd, &cluster->transport},
                         .lease_ms = 1000.0 * (double)options->lease_seconds,
                         .levels = (Level **)calloc(service->given_count + 1, sizeof(Level *)),
                         .open = open,
                         .misfit = misfit};
    cluster->logs = (Logs){.client = &cluster->client, .prefix = cluster->prefix};
    cluster->directory.lease_ms = cluster->lease_ms;
    TAILQ_INIT(&cluster->inquiries);
    inquiries_set_hooks(cluster);
    for (size_t i = 0; cluster->levels && i < service->given_count; i++)
        cluster->levels[i] = level_hold(levels[i]);
    JournalBackend *backend = NULL;
    if (check_names(options, error) && set_etcd(&cluster->etcd, options, error) &&
        curl_library_load(error) &&
        ((cluster->levels && (backend = etcd_journal_open(&cluster->etcd, cluster->prefix))) ||
         FAIL_MEMORY(error)))
        service->journal = journal_open(backend, error);
    if (!service->journal) {
        cluster_free(cluster);
        return NULL;
    }
    service->cluster = &cluster->hooks;
    /* So that a client's subscriptions on several nodes have different numbers. */
    service->streams.last_subscription = cluster_random() >> 33 << 32;
    return cluster;
}

void cluster_free(Cluster *cluster)
{
    if (!cluster)
        return;
    for (size_t i = 0; cluster->levels && i < cluster->service->given_count; i++)
        level_release(cluster->levels[i]);
    free((void *)cluster->levels);
    for (Inquiry *inquiry = TAILQ_FIRST(&cluster->inquiries), *next; inquiry; inquiry = next) {
        next = TAILQ_NEXT(inquiry, among_open);
        free(inquiry);
    }
    directory_free(&cluster->directory);
    etcd_client_free(&cluster->client);
    cluster->service->cluster = NULL;
    free(cluster);
}

static void step(uv_timer_t *timer)
{
    Cluster *cluster = timer->data;
    session_step(cluster);
    tasks_step(cluster);
    inquiries_step(cluster);
    job_wake_all(&cluster->service->jobs, &cluster->news);
}

void cluster_stir(Cluster *cluster)
{
    if (cluster->waiters && !cluster->is_closed)
        uv_timer_start(&cluster->timer, step, 0, STEP_MS);
}

bool cluster_await(Cluster *cluster)
{
    if (!cluster->is_closed)
        job_wait(&cluster->service->jobs, &cluster->news);
    return !cluster->is_closed;
}

bool cluster_start_job(Cluster *cluster, JobBody *body, void *context)
{
    cluster->jobs++;
    if (job_start(&cluster->service->jobs, body, context))
        return true;
    cluster->jobs--;
    return false;
}

void cluster_end_job(Cluster *cluster)
{
    cluster->jobs--;
    cluster_stir(cluster);
}

void cluster_call_done(Cluster *cluster, const Error *failure)
{
    ClusterDone *done = cluster->done;
    cluster->done = NULL;
    if (done)
        done(cluster->context, failure);
}

static bool is_any_address(const char *text)
{
    return strncmp(text, "0.0.0.0:", 8) == 0 || strncmp(text, "[::]:", 5) == 0;
}

static bool set_addresses(Cluster *cluster, const Address *rpc, const Address *admin, Error *error)
{
    char *address = cluster->address, own[ADDRESS_TEXT_SIZE];
    address_format(rpc, address);
    if (cluster->options->advertise)
        snprintf(address, sizeof cluster->address, "%s", cluster->options->advertise);
    if (is_any_address(address))
        return FAIL(error, ERROR_INVALID,
                    "clients can't be sent to %s: give --advertise with this machine's address",
                    address);
    address_format(admin, own);
    if (is_any_address(own) && !address_is_unix(rpc))
        snprintf(cluster->admin, sizeof cluster->admin, "%.*s%s",
                 (int)(strrchr(address, ':') - address), address, strrchr(own, ':'));
    else
        snprintf(cluster->admin, sizeof cluster->admin, "%s", own);
    return true;
}

static void on_commit(void *context)
{
    Cluster *cluster = context;
    if (cluster->tasks)
        job_wake_all(&cluster->service->jobs, &cluster->news);
}

bool cluster_start(Cluster *cluster, CommitWaiters *waiters, const Address *rpc,
                   const Address *admin, ClusterDone *joined, void *context, Error *error)
{
    uv_loop_t *loop = waiters->woken.loop;
    if (!set_addresses(cluster, rpc, admin, error) ||
        !(transport_start(&cluster->transport, loop, &cluster->service->jobs) ||
          FAIL_MEMORY(error)))
        return false;
    cluster->waiters = waiters;
    cluster->done = joined;
    cluster->context = context;
    waiters->is_remote = true;
    waiters->on_commit = on_commit;
    waiters->context = cluster;
    uv_timer_init(loop, &cluster->timer);
    cluster->timer.data = cluster;
    cluster_stir(cluster);
    return cluster_start_job(cluster, session_run, cluster) || FAIL_MEMORY(error);
}

void cluster_leave(Cluster *cluster, ClusterDone *left)
{
    cluster->done = left;
    cluster->is_leaving = cluster->is_draining = true;
    session_hurry(cluster);
}

void cluster_stop(Cluster *cluster)
{
    if (!cluster->waiters)
        return;
    Jobs *jobs = &cluster->service->jobs;
    cluster->is_closed = true;
    cluster->done = NULL;
    transport_close(&cluster->transport);
    uv_close((uv_handle_t *)&cluster->timer, NULL);
    job_wake_all(jobs, &cluster->news);
    /* One may be waiting for another thread. */
    for (jobs_finish(jobs); cluster->jobs; jobs_finish(jobs))
        uv_run(cluster->timer.loop, UV_RUN_ONCE);
}

static void describe_node(Map *map, const ClusterNode *node)
{
    map_text(map, "name", node->name);
    map_text(map, "address", node->address);
    map_text(map, "admin", node->admin);
    map_flag(map, "draining", node->is_draining);
    map_integer(map, "worlds", (int64_t)node->worlds);
    map_integer(map, "bodies", (int64_t)node->bodies);
}

void cluster_describe(const Cluster *cluster, Text after, size_t limit, Map *map)
{
    const Directory *directory = &cluster->directory;
    map_text(map, "node", cluster->hooks.node);
    write_array(map_key(map, "nodes"), directory->nodes.count);
    for (size_t i = 0; i < directory->nodes.count; i++) {
        Map node = write_map(map->writer, AXES_IDENTITY);
        describe_node(&node, &directory->nodes.items[i]);
    }
    size_t first = directory_place(directory, after) + (directory_world(directory, after) != NULL);
    size_t left = directory->worlds.count - first, count = left < limit ? left : limit;
    write_array(map_key(map, "worlds"), count);
    for (size_t i = first; i < first + count; i++) {
        const ClusterWorld *world = directory->worlds.items[i];
        const ClusterNode *holder = directory_node(directory, world->lease);
        Map item = write_map(map->writer, AXES_IDENTITY);
        map_text(&item, "name", world->name);
        map_text(&item, "node", holder && world->is_served ? holder->name : NULL);
    }
    map_flag(map, "more", left > limit);
}

ClusterFigures cluster_figures(const Cluster *cluster)
{
    ClusterFigures figures = cluster->figures;
    figures.nodes = cluster->directory.nodes.count;
    figures.worlds = cluster->directory.worlds.count;
    for (size_t i = 0; i < figures.worlds; i++)
        figures.unserved += !cluster->directory.worlds.items[i]->is_served;
    figures.has_lease = cluster_may_judge(cluster);
    figures.is_draining = cluster->is_draining;
    return figures;
}
