#include "store/journal.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#define RETRY_NS 500000000U

struct Journal {
    JournalBackend *backend;
    uv_thread_t thread;
    uv_mutex_t lock; /* for the rest */
    uv_cond_t signal;
    JournalBatch queue;
    JournalProgress progress;
    bool closing;
    void (*wake)(void *);
    void *wake_context;
};

static void append(JournalBatch *batch, JournalBatch more)
{
    if (!more.first)
        return;
    *(batch->last ? &batch->last->next : &batch->first) = more.first;
    batch->last = more.last;
    batch->bytes += more.bytes;
}

void journal_batch_add(JournalBatch *batch, JournalRecord record)
{
    size_t key_size = strlen(record.world) + 1;
    JournalChange *change = malloc(sizeof *change + key_size + record.size);
    if (!change) {
        batch->is_short = true;
        return;
    }
    char *key = (char *)(change + 1);
    record.world = memcpy(key, record.world, key_size);
    record.bytes = record.size ? memcpy(key + key_size, record.bytes, record.size) : NULL;
    *change = (JournalChange){.record = record};
    append(batch, (JournalBatch){change, change, record.size, false});
}

void journal_batch_free(JournalBatch *batch)
{
    for (JournalChange *change = batch->first, *next; change; change = next) {
        next = change->next;
        free(change);
    }
    *batch = (JournalBatch){0};
}

static void keep_committing(void *context)
{
    Journal *journal = context;
    JournalProgress *progress = &journal->progress;
    JournalBatch taken = {0};
    Ticket abandoned = 0;
    uv_mutex_lock(&journal->lock);
    for (bool last = false; !last;) {
        while (!journal->closing && progress->queued == progress->committed)
            uv_cond_wait(&journal->signal, &journal->lock);
        if (!journal->closing && progress->failed == progress->queued)
            uv_cond_timedwait(&journal->signal, &journal->lock, RETRY_NS);
        last = journal->closing;
        if (abandoned != progress->abandoned) {
            abandoned = progress->abandoned;
            progress->waiting_bytes -= taken.bytes;
            journal_batch_free(&taken);
        }
        Ticket ticket = progress->queued;
        append(&taken, journal->queue);
        journal->queue = (JournalBatch){0};
        uv_mutex_unlock(&journal->lock);

        Error error = {0};
        bool ok = !taken.first || journal->backend->commit(journal->backend, taken.first, &error);
        size_t written = ok ? taken.bytes : 0;
        if (ok)
            journal_batch_free(&taken);

        uv_mutex_lock(&journal->lock);
        *(ok ? &progress->committed : &progress->failed) = ticket;
        progress->waiting_bytes -= written;
        progress->error = error;
        if (journal->wake)
            journal->wake(journal->wake_context);
    }
    uv_mutex_unlock(&journal->lock);
    journal_batch_free(&taken);
}

static void release(Journal *journal)
{
    journal->backend->close(journal->backend);
    uv_cond_destroy(&journal->signal);
    uv_mutex_destroy(&journal->lock);
    free(journal);
}

Journal *journal_open(JournalBackend *backend, Error *error)
{
    Journal *journal = calloc(1, sizeof *journal);
    if (!journal) {
        backend->close(backend);
        error_set(error, ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    journal->backend = backend;
    uv_mutex_init(&journal->lock);
    uv_cond_init(&journal->signal);
    if (uv_thread_create(&journal->thread, keep_committing, journal) == 0)
        return journal;
    error_set(error, ERROR_SYSTEM, "can't start a thread");
    release(journal);
    return NULL;
}

bool journal_close(Journal *journal, Error *error)
{
    uv_mutex_lock(&journal->lock);
    journal->closing = true;
    uv_cond_signal(&journal->signal);
    uv_mutex_unlock(&journal->lock);
    uv_thread_join(&journal->thread);
    bool ok = journal->progress.committed == journal->progress.queued;
    if (!ok)
        *error = journal->progress.error;
    release(journal);
    return ok;
}

bool journal_read(Journal *journal, JournalVisitor *visit, void *context, Error *error)
{
    return journal->backend->read(journal->backend, visit, context, error);
}

Ticket journal_submit(Journal *journal, JournalBatch *batch)
{
    if (batch->is_short) {
        journal_batch_free(batch);
        return TICKET_LOST;
    }
    uv_mutex_lock(&journal->lock);
    if (batch->first) {
        append(&journal->queue, *batch);
        journal->progress.waiting_bytes += batch->bytes;
        journal->progress.queued++;
        uv_cond_signal(&journal->signal);
    }
    Ticket ticket = journal->progress.queued;
    uv_mutex_unlock(&journal->lock);
    *batch = (JournalBatch){0};
    return ticket;
}

void journal_abandon(Journal *journal)
{
    uv_mutex_lock(&journal->lock);
    journal->progress.waiting_bytes -= journal->queue.bytes;
    journal_batch_free(&journal->queue);
    /* An empty batch follows, whose commit ends any failure. */
    journal->progress.abandoned = journal->progress.queued++;
    uv_cond_signal(&journal->signal);
    uv_mutex_unlock(&journal->lock);
}

int journal_copy(Journal *journal, Error *error)
{
    return journal->backend->copy(journal->backend, error);
}

JournalProgress journal_progress(Journal *journal)
{
    uv_mutex_lock(&journal->lock);
    JournalProgress progress = journal->progress;
    uv_mutex_unlock(&journal->lock);
    return progress;
}

void journal_listen(Journal *journal, void (*wake)(void *context), void *context)
{
    uv_mutex_lock(&journal->lock);
    journal->wake = wake;
    journal->wake_context = context;
    uv_mutex_unlock(&journal->lock);
}
