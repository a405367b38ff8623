/* Tells those who wait when their changes are on the disk. It borrows each CommitWaiter. */
#ifndef FOOTING_NET_COMMIT_WAITERS_H
#define FOOTING_NET_COMMIT_WAITERS_H

#include <sys/queue.h>
#include <uv.h>

#include "store/journal.h"
#include "wire/writer.h"

typedef struct CommitWaiter CommitWaiter;
struct CommitWaiter {
    Ticket ticket;
    /* Called on the loop. `failure` is NULL if the change is saved. A promise may bring a `result`,
     * in place of the call's own. */
    void (*settle)(CommitWaiter *waiter, const Error *failure, const Writer *result);
    TAILQ_ENTRY(CommitWaiter) among_waiting;
};

typedef struct {
    Journal *journal; /* or NULL */
    uv_async_t woken;
    bool failing;
    TAILQ_HEAD(WaiterQueue, CommitWaiter) waiting, promised;
    /* A cluster sets these. */
    bool is_remote; /* so a change that can't be saved is lost if another node takes its world */
    void (*on_commit)(void *context);
    void *context;
} CommitWaiters;

void commit_waiters_start(CommitWaiters *waiters, uv_loop_t *loop, Journal *journal);
void commit_waiters_stop(CommitWaiters *waiters);

/* It is settled in a later turn of the loop, unless it is cancelled first. */
void commit_waiters_await(CommitWaiters *waiters, CommitWaiter *waiter);
void commit_waiters_cancel(CommitWaiters *waiters, CommitWaiter *waiter);

/* Fails all that wait for a commit. */
void commit_waiters_fail(CommitWaiters *waiters, const Error *failure);
/* Settles the one that waits for that promise, if any does. */
void commit_waiters_keep(CommitWaiters *waiters, Ticket promise, const Error *failure,
                         const Writer *result);

#endif
