#include "admin/metrics.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "cluster/cluster.h"
#include "stream/stream.h"

#define LABEL_SIZE (2 * MAX_NAME_SIZE + 1)

static size_t count_bodies(const Instance *instance)
{
    return world_count(instance->world, ENTITY_BODY);
}

static size_t count_objects(const Instance *instance)
{
    return world_count(instance->world, ENTITY_OBJECT);
}

static size_t count_subscriptions(const Instance *instance)
{
    return stream_subscriptions(&instance->channel);
}

static const struct {
    const char *name, *help;
    size_t (*count)(const Instance *instance);
} WORLD_GAUGES[] = {
    {"bodies", "Bodies in the world.", count_bodies},
    {"objects", "Objects in the world.", count_objects},
    {"subscriptions", "Subscriptions to the world.", count_subscriptions},
};

static const char *escape(const char *name, char label[LABEL_SIZE])
{
    char *at = label;
    for (; *name; name++) {
        if (strchr("\\\"\n", *name))
            *at++ = '\\';
        *at++ = (char)(*name == '\n' ? 'n' : *name);
    }
    *at = '\0';
    return label;
}

static void declare(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP footing_%s %s\n# TYPE footing_%s %s\n", name, help, name, type);
}

/* A world that has had no rows has no series, which keeps thousands of idle ones cheap. */
static void put_rows(FILE *out, const Instance *instance)
{
    if (memcmp(instance->verdicts, (uint64_t[VERDICT_COUNT]){0}, sizeof instance->verdicts) == 0)
        return;
    char label[LABEL_SIZE];
    escape(instance->name, label);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        fprintf(out, "footing_rows_total{world=\"%s\",verdict=\"%s\"} %" PRIu64 "\n", label,
                verdict_name(verdict), instance->verdicts[verdict]);
}

static void put_worlds(FILE *out, const Service *service)
{
    Instance *const *instances = service->instances.items;
    declare(out, "rows_total", "counter", "Rows of move and walk, by verdict.");
    for (size_t i = 0; i < service->instances.count; i++)
        put_rows(out, instances[i]);
    char label[LABEL_SIZE];
    for (size_t gauge = 0; gauge < COUNT_OF(WORLD_GAUGES); gauge++) {
        declare(out, WORLD_GAUGES[gauge].name, "gauge", WORLD_GAUGES[gauge].help);
        for (size_t i = 0; i < service->instances.count; i++)
            fprintf(out, "footing_%s{world=\"%s\"} %zu\n", WORLD_GAUGES[gauge].name,
                    escape(instances[i]->name, label), WORLD_GAUGES[gauge].count(instances[i]));
    }
}

static void put_histogram(FILE *out, const char *name, const char *help, const Histogram *histogram)
{
    declare(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += histogram->counts[i];
        fprintf(out, "footing_%s_bucket{le=\"%g\"} %" PRIu64 "\n", name,
                HISTOGRAM_BOUNDS_MS[i] / 1000, count);
    }
    count += histogram->counts[HISTOGRAM_BOUNDS];
    fprintf(out, "footing_%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, count);
    fprintf(out, "footing_%s_sum %.9f\n", name, histogram->sum_ms / 1000);
    fprintf(out, "footing_%s_count %" PRIu64 "\n", name, count);
}

static size_t count_waiting(const Service *service)
{
    size_t count = 0;
    for (size_t i = 0; i < service->instances.count; i++)
        count += service->instances.items[i]->ledger.waiting;
    for (size_t i = 0; i < service->waiting.count; i++)
        count += service->waiting.items[i].things;
    return count;
}

static void put_totals(FILE *out, const Service *service)
{
    const Meters *meters = &service->meters;
    JournalProgress saved =
        service->journal ? journal_progress(service->journal) : (JournalProgress){0};
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    struct mallinfo2 heap = mallinfo2();
    const struct {
        const char *name, *type, *help;
        uint64_t value;
    } totals[] = {
        {"worlds", "gauge", "Worlds that are served.", service->instances.count},
        {"late_ticks_total", "counter", "Ticks that began over half a period late.",
         meters->late_ticks},
        {"skipped_ticks_total", "counter", "Ticks that a stall passed over.",
         meters->skipped_ticks},
        {"stream_skips_total", "counter", "Ticks that a subscription skipped, with output unread.",
         service->streams.skips},
        {"connections", "gauge", "Open RPC connections.", meters->connections},
        {"connections_accepted_total", "counter", "RPC connections so far.", meters->accepted},
        {"connections_dropped_total", "counter", "RPC connections ended with an error.",
         meters->dropped},
        {"output_backlog_bytes", "gauge", "Output that waits to be sent.", meters->backlog_bytes},
        {"buffer_bytes", "gauge", "Memory in the buffers of all connections.",
         meters->buffer_bytes},
        {"unsaved_commits", "gauge", "Groups of changes that wait for the disk.",
         saved.queued - saved.committed},
        {"waiting_records", "gauge", "Saved records that no level fits for now.",
         count_waiting(service)},
        {"saving_fails", "gauge", "1 while state can't be written.",
         saved.failed > saved.committed},
        {"resident_memory_bytes", "gauge", "The daemon's resident memory.", resident},
        {"heap_in_use_bytes", "gauge", "Memory that is allocated and not yet freed.",
         heap.uordblks + heap.hblkhd},
    };
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        declare(out, totals[i].name, totals[i].type, totals[i].help);
        fprintf(out, "footing_%s %" PRIu64 "\n", totals[i].name, totals[i].value);
    }
    declare(out, "longest_turn_seconds", "gauge",
            "The most processor time that one turn of the loop has taken.");
    fprintf(out, "footing_longest_turn_seconds %.6f\n", meters->longest_turn_ms / 1000);
    declare(out, "call_errors_total", "counter", "RPC calls that failed, by error code.");
    for (ErrorCode code = ERROR_INVALID; code < ERROR_CODE_COUNT; code++)
        fprintf(out, "footing_call_errors_total{code=\"%s\"} %" PRIu64 "\n", error_code_name(code),
                meters->errors[code]);
}

static void put_cluster(FILE *out, const Service *service)
{
    const char *node = service->cluster->node;
    char label[LABEL_SIZE];
    declare(out, "world_held", "gauge", "1 for each world that this node serves.");
    for (size_t i = 0; i < service->instances.count; i++)
        fprintf(out, "footing_world_held{world=\"%s\",node=\"%s\"} 1\n",
                escape(service->instances.items[i]->name, label), node);
    ClusterFigures figures = cluster_figures(cluster_of(service));
    const struct {
        const char *name, *type, *help;
        uint64_t value;
    } totals[] = {
        {"cluster_nodes", "gauge", "Nodes in the cluster.", figures.nodes},
        {"cluster_worlds", "gauge", "Worlds in the cluster.", figures.worlds},
        {"cluster_unserved_worlds", "gauge", "Worlds that no node serves.", figures.unserved},
        {"node_has_lease", "gauge", "1 while this node may judge.", figures.has_lease},
        {"node_draining", "gauge", "1 once this node has begun to drain.", figures.is_draining},
        {"worlds_taken_total", "counter", "Worlds that this node began to serve.", figures.taken},
        {"worlds_handed_on_total", "counter", "Worlds that it handed on.", figures.handed_on},
        {"leases_lost_total", "counter", "Times that it had to drop its worlds.",
         figures.leases_lost},
    };
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        declare(out, totals[i].name, totals[i].type, totals[i].help);
        fprintf(out, "footing_%s{node=\"%s\"} %" PRIu64 "\n", totals[i].name, node,
                totals[i].value);
    }
}

char *metrics_text(const Service *service)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    declare(out, "build_info", "gauge", "The daemon's version.");
    fputs("footing_build_info{version=\"" FOOTING_VERSION "\"} 1\n", out);
    put_worlds(out, service);
    put_histogram(out, "call_duration_seconds", "Time to unpack and run one RPC call.",
                  &service->meters.calls);
    put_histogram(out, "tick_duration_seconds", "Time to tick all worlds on the real-time clock.",
                  &service->meters.ticks);
    put_totals(out, service);
    if (service->cluster)
        put_cluster(out, service);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
