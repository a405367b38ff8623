/* Where saved state is kept: one record of bytes for each world and id. Changes are queued, and a
 * thread of its own commits all that has gathered at once, so callers never wait for the backend.
 */
#ifndef FOOTING_STORE_JOURNAL_H
#define FOOTING_STORE_JOURNAL_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Numbers the batches, from 1. */
typedef uint64_t Ticket;
/* For a batch that could not be put together, for want of memory. */
#define TICKET_LOST UINT64_MAX
/* From here on a ticket is no batch's, but stands for an answer that a cluster has promised. */
#define FIRST_PROMISE ((Ticket)1 << 62)

typedef struct {
    const char *world; /* its key */
    int64_t id;        /* 0 for the world's own record */
    const void *bytes;
    size_t size;
} JournalRecord;

/* Without bytes it deletes the record, and for the id 0 all those of its world. */
typedef struct JournalChange {
    struct JournalChange *next;
    JournalRecord record;
} JournalChange;

/* Changes that are kept together or not at all. A zeroed one is empty. */
typedef struct {
    JournalChange *first, *last;
    size_t bytes;
    bool is_short; /* memory ran out for part of it */
} JournalBatch;

/* Copies the record. */
void journal_batch_add(JournalBatch *batch, JournalRecord record);
void journal_batch_free(JournalBatch *batch);

typedef bool JournalVisitor(void *context, const JournalRecord *record, Error *error);

/* What keeps the records. Its calls may block. */
typedef struct JournalBackend JournalBackend;
struct JournalBackend {
    /* Shows every record, those of a world together. It comes before the first commit. */
    bool (*read)(JournalBackend *, JournalVisitor *visit, void *context, Error *error);
    /* True once the changes would outlast a crash. After a failure they are tried again. */
    bool (*commit)(JournalBackend *, const JournalChange *changes, Error *error);
    /* An open file that holds the records as of one commit, or -1. It runs beside `commit`. */
    int (*copy)(JournalBackend *, Error *error);
    void (*close)(JournalBackend *);
};

typedef struct Journal Journal;

typedef struct {
    Ticket queued, committed;
    size_t waiting_bytes;
    Ticket failed;    /* the last that a failed commit held */
    Error error;      /* while `failed` is beyond `committed` */
    Ticket abandoned; /* those up to it may never be committed, whatever `committed` says */
} JournalProgress;

/* Takes the backend, also if it fails. */
Journal *journal_open(JournalBackend *backend, Error *error);
/* Commits what is queued first. False if that fails. */
bool journal_close(Journal *journal, Error *error);

bool journal_read(Journal *journal, JournalVisitor *visit, void *context, Error *error);
/* Empties the batch. Batches are committed in order. */
Ticket journal_submit(Journal *journal, JournalBatch *batch);
/* Gives up on all that is not yet committed. */
void journal_abandon(Journal *journal);
/* A backup, for the caller to close, or -1. It blocks, and may be called on any thread. */
int journal_copy(Journal *journal, Error *error);

JournalProgress journal_progress(Journal *journal);
/* `wake` is called on the journal's thread after each commit or failure. It may be NULL. */
void journal_listen(Journal *journal, void (*wake)(void *context), void *context);

#endif
