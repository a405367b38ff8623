/* The journal's backend in a cluster. Each commit appends a pack to the log of each world in it, if
 * the node still holds that world. Otherwise it fails with the error `moved`. */
#ifndef FOOTING_CLUSTER_ETCD_JOURNAL_H
#define FOOTING_CLUSTER_ETCD_JOURNAL_H

#include "cluster/etcd/etcd.h"
#include "store/journal.h"

/* It borrows both. NULL without memory. */
JournalBackend *etcd_journal_open(Etcd *etcd, const char *prefix);

#endif
