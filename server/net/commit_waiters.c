#include "net/commit_waiters.h"

#include "net/log.h"

static void log_change(CommitWaiters *waiters, const JournalProgress *progress)
{
    bool failing = progress->failed > progress->committed;
    if (failing && !waiters->failing)
        log_line(LOG_ERROR, "state can't be saved, so changes are refused: %s",
                 progress->error.message);
    if (!failing && waiters->failing)
        log_line(LOG_INFO, "state is being saved again");
    waiters->failing = failing;
}

static void on_woken(uv_async_t *woken)
{
    CommitWaiters *waiters = woken->data;
    JournalProgress progress = journal_progress(waiters->journal);
    log_change(waiters, &progress);
    for (CommitWaiter *waiter; (waiter = TAILQ_FIRST(&waiters->waiting));) {
        Ticket ticket = waiter->ticket;
        const char *fault = ticket == TICKET_LOST          ? "out of memory"
                            : ticket <= progress.abandoned ? "the node has lost its worlds"
                            : ticket <= progress.committed ? NULL
                                                           : progress.error.message;
        if (fault == progress.error.message && ticket > progress.failed)
            break;
        Error failure;
        if (fault && waiters->is_remote)
            error_set(&failure, ERROR_UNKNOWN_OUTCOME, "the change may or may not be kept: %.900s",
                      fault);
        else if (fault)
            error_set(&failure, ERROR_SYSTEM, "the change was made, but is not saved%s: %.900s",
                      ticket == TICKET_LOST ? "" : " yet", fault);
        TAILQ_REMOVE(&waiters->waiting, waiter, among_waiting);
        waiter->settle(waiter, fault ? &failure : NULL, NULL);
    }
    if (waiters->on_commit)
        waiters->on_commit(waiters->context);
}

static void wake(void *context)
{
    uv_async_send(context);
}

void commit_waiters_start(CommitWaiters *waiters, uv_loop_t *loop, Journal *journal)
{
    *waiters = (CommitWaiters){.journal = journal};
    TAILQ_INIT(&waiters->waiting);
    TAILQ_INIT(&waiters->promised);
    if (!journal)
        return;
    uv_async_init(loop, &waiters->woken, on_woken);
    waiters->woken.data = waiters;
    journal_listen(journal, wake, &waiters->woken);
}

void commit_waiters_stop(CommitWaiters *waiters)
{
    if (!waiters->journal)
        return;
    journal_listen(waiters->journal, NULL, NULL);
    uv_close((uv_handle_t *)&waiters->woken, NULL);
}

static struct WaiterQueue *queue_of(CommitWaiters *waiters, const CommitWaiter *waiter)
{
    bool is_promise = waiter->ticket >= FIRST_PROMISE && waiter->ticket != TICKET_LOST;
    return is_promise ? &waiters->promised : &waiters->waiting;
}

void commit_waiters_await(CommitWaiters *waiters, CommitWaiter *waiter)
{
    TAILQ_INSERT_TAIL(queue_of(waiters, waiter), waiter, among_waiting);
    uv_async_send(&waiters->woken);
}

void commit_waiters_cancel(CommitWaiters *waiters, CommitWaiter *waiter)
{
    TAILQ_REMOVE(queue_of(waiters, waiter), waiter, among_waiting);
}

void commit_waiters_fail(CommitWaiters *waiters, const Error *failure)
{
    for (CommitWaiter *waiter; (waiter = TAILQ_FIRST(&waiters->waiting));) {
        commit_waiters_cancel(waiters, waiter);
        waiter->settle(waiter, failure, NULL);
    }
}

void commit_waiters_keep(CommitWaiters *waiters, Ticket promise, const Error *failure,
                         const Writer *result)
{
    CommitWaiter *waiter = TAILQ_FIRST(&waiters->promised);
    while (waiter && waiter->ticket != promise)
        waiter = TAILQ_NEXT(waiter, among_waiting);
    if (!waiter)
        return;
    Error short_of_memory = {ERROR_SYSTEM, "out of memory", ""};
    commit_waiters_cancel(waiters, waiter);
    waiter->settle(waiter, result && result->failed ? &short_of_memory : failure, result);
}
