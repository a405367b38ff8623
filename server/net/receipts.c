#include "net/receipts.h"

#include "net/log.h"

static void log_change(Receipts *receipts, const StateProgress *progress)
{
    bool failing = progress->failed > progress->committed;
    if (failing && !receipts->failing)
        log_line(LOG_ERROR, "state can't be saved, so changes are refused: %s",
                 progress->error.message);
    if (!failing && receipts->failing)
        log_line(LOG_INFO, "state is being saved again");
    receipts->failing = failing;
}

static void on_woken(uv_async_t *woken)
{
    Receipts *receipts = woken->data;
    StateProgress progress = state_file_progress(receipts->file);
    log_change(receipts, &progress);
    for (Receipt *receipt; (receipt = TAILQ_FIRST(&receipts->waiting));) {
        bool saved = receipt->ticket <= progress.committed, lost = receipt->ticket == TICKET_LOST;
        if (!saved && !lost && receipt->ticket > progress.failed)
            break;
        Error failure;
        error_set(&failure, ERROR_SYSTEM, "the change was made, but is not saved%s: %.900s",
                  lost ? "" : " yet", lost ? "out of memory" : progress.error.message);
        TAILQ_REMOVE(&receipts->waiting, receipt, among_waiting);
        receipt->settle(receipt, saved ? NULL : &failure);
    }
}

static void wake(void *context)
{
    uv_async_send(context);
}

void receipts_start(Receipts *receipts, uv_loop_t *loop, StateFile *file)
{
    *receipts = (Receipts){.file = file};
    TAILQ_INIT(&receipts->waiting);
    if (!file)
        return;
    uv_async_init(loop, &receipts->woken, on_woken);
    receipts->woken.data = receipts;
    state_file_listen(file, wake, &receipts->woken);
}

void receipts_stop(Receipts *receipts)
{
    if (!receipts->file)
        return;
    state_file_listen(receipts->file, NULL, NULL);
    uv_close((uv_handle_t *)&receipts->woken, NULL);
}

void receipts_await(Receipts *receipts, Receipt *receipt)
{
    TAILQ_INSERT_TAIL(&receipts->waiting, receipt, among_waiting);
    uv_async_send(&receipts->woken);
}

void receipts_cancel(Receipts *receipts, Receipt *receipt)
{
    TAILQ_REMOVE(&receipts->waiting, receipt, among_waiting);
}
