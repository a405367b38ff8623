/* Tells those who wait when their changes are on the disk. It borrows each CommitWaiter. */
#ifndef FOOTING_NET_COMMIT_WAITERS_H
#define FOOTING_NET_COMMIT_WAITERS_H

#include <sys/queue.h>
#include <uv.h>

#include "store/journal.h"

typedef struct CommitWaiter CommitWaiter;
struct CommitWaiter {
    Ticket ticket;
    /* Called on the loop. `failure` is NULL if the change is saved. */
    void (*settle)(CommitWaiter *waiter, const Error *failure);
    TAILQ_ENTRY(CommitWaiter) among_waiting;
};

typedef struct {
    Journal *journal; /* or NULL */
    uv_async_t woken;
    bool failing;
    TAILQ_HEAD(, CommitWaiter) waiting;
} CommitWaiters;

void commit_waiters_start(CommitWaiters *waiters, uv_loop_t *loop, Journal *journal);
void commit_waiters_stop(CommitWaiters *waiters);

/* It is settled in a later turn of the loop, unless it is cancelled first. */
void commit_waiters_await(CommitWaiters *waiters, CommitWaiter *waiter);
void commit_waiters_cancel(CommitWaiters *waiters, CommitWaiter *waiter);

#endif
