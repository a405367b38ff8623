/* libcurl on the daemon's loop. A job starts a transfer and waits for it, while the loop goes on.
 * Its owner keeps it until the loop has ended. */
#ifndef FOOTING_CLUSTER_ETCD_TRANSPORT_H
#define FOOTING_CLUSTER_ETCD_TRANSPORT_H

#include <sys/queue.h>
#include <uv.h>

#include "cluster/etcd/curl_library.h"
#include "service/job.h"

/* Its owner sets `easy`. */
typedef struct Transfer {
    CURL *easy;
    bool is_running;
    CURLcode outcome; /* once it is not */
    JobQueue waiting; /* woken when it ends */
    LIST_ENTRY(Transfer) among_running;
} Transfer;

typedef struct {
    CURLM *multi;
    Jobs *jobs;
    uv_timer_t timer;
    bool is_closed; /* so every transfer fails at once */
    LIST_HEAD(, Transfer) running;
} Transport;

/* False without memory. */
bool transport_start(Transport *transport, uv_loop_t *loop, Jobs *jobs);
/* Ends every transfer. */
void transport_close(Transport *transport);

void transport_add(Transport *transport, Transfer *transfer);
void transport_cancel(Transport *transport, Transfer *transfer);

/* For a job: runs `work` on another thread if it has many bytes to go through, and waits. */
void transport_compute(Transport *transport, size_t bytes, void (*work)(void *), void *context);

#endif
