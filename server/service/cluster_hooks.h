/* What a service asks of its cluster. None of these waits: where the answer needs etcd, it sets
 * `service->unsaved` to a promise, for which the caller's response is then held. */
#ifndef FOOTING_SERVICE_CLUSTER_HOOKS_H
#define FOOTING_SERVICE_CLUSTER_HOOKS_H

#include "base/error.h"
#include "wire/writer.h"

typedef struct ClusterHooks ClusterHooks;
struct ClusterHooks {
    const char *node;
    /* Whether no other node can be serving its worlds at this moment. */
    bool (*may_judge)(const ClusterHooks *);
    /* Fails while etcd is out of reach. */
    bool (*may_change)(const ClusterHooks *, Error *error);
    /* For a world that is not served here: `moved`, `unavailable` or `not_found`, as far as this
     * node knows now. */
    void (*explain)(const ClusterHooks *, Text world, Error *error);
    /* For a call that has had that error: true if a surer one has been promised instead. */
    bool (*redirect)(ClusterHooks *, Text world);
    bool (*locate)(ClusterHooks *, Text world, Map *result, Error *error);
    bool (*create)(ClusterHooks *, Text name, Text from, bool is_transient, Error *error);
    /* The names of all the cluster's worlds, as an array. */
    void (*write_names)(const ClusterHooks *, Writer *names);
};

#endif
