/* This daemon as a node of a cluster. etcd holds the nodes' leases, each world's holder and its
 * records; the node serves the worlds that it is given, and hands them on when it drains. */
#ifndef FOOTING_CLUSTER_CLUSTER_H
#define FOOTING_CLUSTER_CLUSTER_H

#include <stdio.h>

#include "net/address.h"
#include "net/commit_waiters.h"
#include "service/start_up.h"

/* etcd grants no less than the first. */
#define LEAST_LEASE_SECONDS 2
#define USUAL_LEASE_SECONDS 3
#define MOST_LEASE_SECONDS 3600

/* Its owner keeps the texts, each of which may be NULL. */
typedef struct {
    char *members, *node, *advertise, *prefix;
    char *ca_file, *cert_file, *key_file, *user;
    long lease_seconds;
} ClusterOptions;

typedef struct Cluster Cluster;

/* Gives the service its journal and its hooks, and holds the levels, which are those of
 * `service->given`. `open` gives any other, and may block. It does not yet call etcd. */
Cluster *cluster_create(Service *service, const ClusterOptions *options, Level *const *levels,
                        LevelOpener *open, MisfitListener *misfit, Error *error);
/* After the journal has been closed. NULL is fine. */
void cluster_free(Cluster *cluster);

/* NULL for a lone daemon. */
static inline Cluster *cluster_of(const Service *service)
{
    return (Cluster *)service->cluster;
}

/* `failure` is NULL if all went well. */
typedef void ClusterDone(void *context, const Error *failure);

/* Joins, and calls `joined` once the worlds that the node was given are served somewhere. */
bool cluster_start(Cluster *cluster, CommitWaiters *waiters, const Address *rpc,
                   const Address *admin, ClusterDone *joined, void *context, Error *error);
/* Drains, gives up its lease, and calls `left`. */
void cluster_leave(Cluster *cluster, ClusterDone *left);
/* Ends its jobs, before the ticker stops. */
void cluster_stop(Cluster *cluster);

/* These two promise their answers, in `service->unsaved`. */
bool cluster_drain(Cluster *cluster, Error *error);
/* Removes a world that no node can serve. */
bool cluster_discard(Cluster *cluster, Text world, Error *error);

/* Fails if another node holds a world of that name. */
bool cluster_may_load(const Cluster *cluster, Text world, Error *error);
/* reload_world for a cluster. Its job waits for etcd. */
bool cluster_load(Cluster *cluster, const WorldOnLevel *wanted, RestoreReport *report,
                  Error *error);

/* The nodes, and a page of the worlds. */
void cluster_describe(const Cluster *cluster, Text after, size_t limit, Map *map);

typedef struct {
    size_t nodes, worlds, unserved;
    bool has_lease, is_draining;
    uint64_t taken, handed_on, leases_lost;
} ClusterFigures;

ClusterFigures cluster_figures(const Cluster *cluster);

#endif
