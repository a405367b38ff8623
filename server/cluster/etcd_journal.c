#include "cluster/etcd_journal.h"

#include "cluster/world_log.h"

typedef struct {
    JournalBackend backend; /* first, so that its address is the whole's */
    EtcdClient client;
    Logs logs;
} EtcdJournal;

typedef struct {
    const JournalRecord *record;
    size_t place; /* in the commit */
} Queued;

static int compare_worlds(const void *first, const void *second)
{
    const Queued *a = first, *b = second;
    int order = strcmp(a->record->world, b->record->world);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static bool commit_world(Logs *logs, Txn *txn, const Queued *first, const Queued *end, Error *error)
{
    Tenure tenure = tenure_of_key(first->record->world);
    for (const Queued *it = first; it < end; it++)
        if (it->record->id == 0 && !it->record->bytes)
            return log_remove_world(logs, &tenure, error);
    Codec changes = {0};
    for (const Queued *it = first; it < end; it++)
        changes_add(&changes, (Record){it->record->id, it->record->bytes, it->record->size});
    bool ok = log_append(logs, txn, &tenure, &changes, error);
    free(changes.written.items);
    return ok;
}

/* Each world's changes are kept whole or not at all. Writing them twice does no harm. */
static bool commit(JournalBackend *backend, const JournalChange *changes, Error *error)
{
    Logs *logs = &((EtcdJournal *)backend)->logs;
    ARRAY(Queued) queue = {0};
    bool ok = true;
    for (const JournalChange *change = changes; ok && change; change = change->next)
        ok = ARRAY_PUSH(&queue, (Queued){&change->record, queue.count}) || FAIL_MEMORY(error);
    if (queue.count)
        qsort(queue.items, queue.count, sizeof(Queued), compare_worlds);
    Txn txn = {0};
    for (size_t first = 0, end = 0; ok && first < queue.count; first = end) {
        while (end < queue.count &&
               strcmp(queue.items[end].record->world, queue.items[first].record->world) == 0)
            end++;
        ok = commit_world(logs, &txn, queue.items + first, queue.items + end, error);
    }
    ok = ok && (!txn.count || txn_commit(logs->client, &txn, error));
    txn_free(&txn);
    free(queue.items);
    return ok;
}

static int refuse_copy(JournalBackend *backend, Error *error)
{
    (void)backend;
    error_set(error, ERROR_INVALID, "a cluster's state is in etcd: use `etcdctl snapshot save`");
    return -1;
}

static void close_journal(JournalBackend *backend)
{
    etcd_client_free(&((EtcdJournal *)backend)->client);
    free(backend);
}

JournalBackend *etcd_journal_open(Etcd *etcd, const char *prefix)
{
    EtcdJournal *journal = malloc(sizeof *journal);
    if (journal)
        *journal = (EtcdJournal){{.commit = commit, .copy = refuse_copy, .close = close_journal},
                                 {.etcd = etcd},
                                 {.client = &journal->client, .prefix = prefix}};
    return (JournalBackend *)journal;
}
