/* The SQLite file of saved state: one record of bytes for each world and id. Changes are queued,
 * and a thread of its own commits all that has gathered at once, so callers never wait on the disk.
 */
#ifndef FOOTING_STORE_STATE_FILE_H
#define FOOTING_STORE_STATE_FILE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define STATE_FILE_NAME "state.db"
#define STATE_FILE_VERSION 1

typedef struct StateFile StateFile;

/* Numbers the changes, from 1. */
typedef uint64_t Ticket;
/* For changes of which some could not be queued, for want of memory. */
#define TICKET_LOST UINT64_MAX

typedef struct {
    const char *world;
    int64_t id;
    int rank;          /* a world's records are read in this order */
    const void *bytes; /* NULL takes the record out */
    size_t size;
} StateRecord;

typedef struct {
    Ticket queued, committed;
    Ticket failed; /* the last that a failed commit held. They are all tried again. */
    Error error;   /* while `failed` is beyond `committed` */
} StateProgress;

/* Creates the file if there is none. One that is damaged, newer or in use is left as it is. */
StateFile *state_file_open(const char *folder, Error *error);
/* Commits what is queued first. False if that fails. */
bool state_file_close(StateFile *file, Error *error);

/* Shows every record, by rank. It is for before the first change. */
typedef bool StateVisitor(void *context, const StateRecord *record, Error *error);
bool state_file_read(StateFile *file, StateVisitor *visit, void *context, Error *error);

/* These copy what they are given. */
void state_file_put(StateFile *file, const StateRecord *record);
void state_file_drop_world(StateFile *file, const char *world);
/* What was queued since the last call goes into one commit, whole or not at all. */
Ticket state_file_submit(StateFile *file);

StateProgress state_file_progress(StateFile *file);
/* `wake` is called on the file's thread after each commit or failure. It may be NULL. */
void state_file_listen(StateFile *file, void (*wake)(void *context), void *context);

#endif
