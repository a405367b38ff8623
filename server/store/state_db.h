/* One SQLite file of records, and the sums that show it to be whole. docs/formats.md lays it out.
 * Its owner zeroes it, and calls state_db_close also after a failure. */
#ifndef FOOTING_STORE_STATE_DB_H
#define FOOTING_STORE_STATE_DB_H

#include <sqlite3.h>

#include "store/journal.h"

#define STATE_DB_VERSION 2
#define STATE_DB_STATEMENTS 6

/* What each commit says of the whole file. */
typedef struct {
    int64_t commits, records;
    int64_t sum;    /* of the records' checksums, in 32 bits */
    int64_t in_use; /* later commits may be in the write-ahead log alone */
} StateSummary;

typedef struct {
    const char *path; /* borrowed */
    sqlite3 *sqlite;
    sqlite3_stmt *statements[STATE_DB_STATEMENTS];
    int64_t version;
    StateSummary summary;
    bool is_damaged; /* that was why a call failed */
} StateDb;

/* Opens a file that exists. Nothing is written to it, nor at its close, before state_db_use. */
bool state_db_open(StateDb *db, const char *path, Error *error);
/* Reads all of it, and fails unless it is whole. */
bool state_db_check(StateDb *db, Error *error);
/* Brings a checked file up to this version, and marks it as in use. */
bool state_db_use(StateDb *db, Error *error);
/* Makes a file without records, to be filled and then moved into place. */
bool state_db_create(StateDb *db, const char *path, Error *error);
void state_db_close(StateDb *db);

bool state_db_read(StateDb *db, JournalVisitor *visit, void *context, Error *error);
/* Adds to the batch each record of a damaged file that can be read and has the right checksum. */
void state_db_salvage(StateDb *db, JournalBatch *batch);
bool state_db_commit(StateDb *db, const JournalChange *changes, Error *error);
/* Leaves all of it in the one file, and marks that as complete. */
bool state_db_finish(StateDb *db, Error *error);

/* Both are false. The first explains SQLite's last error. */
bool state_db_fail(StateDb *db, Error *error);
bool state_db_damaged(StateDb *db, const char *how, Error *error);

#endif
