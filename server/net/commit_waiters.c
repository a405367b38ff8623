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
        bool saved = waiter->ticket <= progress.committed, lost = waiter->ticket == TICKET_LOST;
        if (!saved && !lost && waiter->ticket > progress.failed)
            break;
        Error failure;
        error_set(&failure, ERROR_SYSTEM, "the change was made, but is not saved%s: %.900s",
                  lost ? "" : " yet", lost ? "out of memory" : progress.error.message);
        TAILQ_REMOVE(&waiters->waiting, waiter, among_waiting);
        waiter->settle(waiter, saved ? NULL : &failure);
    }
}

static void wake(void *context)
{
    uv_async_send(context);
}

void commit_waiters_start(CommitWaiters *waiters, uv_loop_t *loop, Journal *journal)
{
    *waiters = (CommitWaiters){.journal = journal};
    TAILQ_INIT(&waiters->waiting);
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

void commit_waiters_await(CommitWaiters *waiters, CommitWaiter *waiter)
{
    TAILQ_INSERT_TAIL(&waiters->waiting, waiter, among_waiting);
    uv_async_send(&waiters->woken);
}

void commit_waiters_cancel(CommitWaiters *waiters, CommitWaiter *waiter)
{
    TAILQ_REMOVE(&waiters->waiting, waiter, among_waiting);
}
