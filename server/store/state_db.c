#include "store/state_db.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "base/array.h"

/* "Foot", which tells this file from another program's. */
#define APPLICATION_ID 0x466f6f74

#define QUOTED(x) #x
#define TEXT_OF(x) QUOTED(x)

#define CREATE_RECORDS                                                                             \
    "CREATE TABLE records (world TEXT NOT NULL, id INTEGER NOT NULL, body BLOB NOT NULL,"          \
    " crc INTEGER NOT NULL, PRIMARY KEY (world, id)) WITHOUT ROWID"
#define CREATE_SUMMARY                                                                             \
    "CREATE TABLE summary (commits INTEGER, records INTEGER, sum INTEGER, in_use INTEGER,"         \
    " crc INTEGER)"
#define CREATE_TABLES                                                                              \
    CREATE_RECORDS "; " CREATE_SUMMARY "; INSERT INTO summary DEFAULT VALUES;"                     \
                   " PRAGMA application_id = " TEXT_OF(                                            \
                       APPLICATION_ID) ";"                                                         \
                                       " PRAGMA user_version = " TEXT_OF(STATE_DB_VERSION)
#define SELECT_RECORDS "SELECT world, id, body, crc FROM records"

typedef enum {
    PUT,
    DROP,
    DROP_WORLD,
    TALLY,
    TALLY_WORLD,
    SUMMARISE,
} Statement;

static const char *const SQL[] = {
    [PUT] = "INSERT OR REPLACE INTO records VALUES (?1, ?2, ?3, ?4)",
    [DROP] = "DELETE FROM records WHERE world = ?1 AND id = ?2",
    [DROP_WORLD] = "DELETE FROM records WHERE world = ?1",
    [TALLY] = "SELECT count(*), sum(crc) FROM records WHERE world = ?1 AND id = ?2",
    [TALLY_WORLD] = "SELECT count(*), sum(crc) FROM records WHERE world = ?1",
    [SUMMARISE] = "UPDATE summary SET commits = ?1, records = ?2, sum = ?3, in_use = ?4, crc = ?5",
};
_Static_assert(COUNT_OF(SQL) == STATE_DB_STATEMENTS, "each one is prepared");

bool state_db_damaged(StateDb *db, const char *how, Error *error)
{
    db->is_damaged = true;
    return FAIL(error, ERROR_INVALID, "%s is damaged: %s", db->path, how);
}

bool state_db_fail(StateDb *db, Error *error)
{
    int code = sqlite3_errcode(db->sqlite), cause = sqlite3_system_errno(db->sqlite);
    if (code == SQLITE_BUSY)
        return FAIL(error, ERROR_SYSTEM, "%s is in use by another program", db->path);
    if (code != SQLITE_IOERR && code != SQLITE_FULL && code != SQLITE_NOMEM &&
        code != SQLITE_CANTOPEN)
        return state_db_damaged(db, sqlite3_errmsg(db->sqlite), error);
    return FAIL(error, ERROR_SYSTEM, "%s: %s%s%s", db->path, sqlite3_errmsg(db->sqlite),
                cause ? ": " : "", cause ? strerror(cause) : "");
}

static bool run(StateDb *db, const char *sql, Error *error)
{
    return sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL) == SQLITE_OK || state_db_fail(db, error);
}

/* Gives the first row's columns, or zeros if there is none. */
static bool step(StateDb *db, sqlite3_stmt *statement, int64_t *answers, int count, Error *error)
{
    int status = sqlite3_step(statement);
    for (int i = 0; i < count; i++)
        answers[i] = status == SQLITE_ROW ? sqlite3_column_int64(statement, i) : 0;
    bool ok = status == SQLITE_ROW || status == SQLITE_DONE || state_db_fail(db, error);
    sqlite3_reset(statement);
    return ok;
}

static bool prepare(StateDb *db, const char *sql, sqlite3_stmt **statement, Error *error)
{
    return sqlite3_prepare_v2(db->sqlite, sql, -1, statement, NULL) == SQLITE_OK ||
           state_db_fail(db, error);
}

static bool ask(StateDb *db, const char *sql, int64_t *answers, int count, Error *error)
{
    sqlite3_stmt *statement;
    bool ok = prepare(db, sql, &statement, error) && step(db, statement, answers, count, error);
    sqlite3_finalize(statement);
    return ok;
}

static uint32_t add_number(uint32_t crc, int64_t number)
{
    uint64_t stored = htole64((uint64_t)number);
    return (uint32_t)crc32_z(crc, (const Bytef *)&stored, sizeof stored);
}

/* Version 1 left out the world and the id. */
static uint32_t record_checksum(const JournalRecord *record, int64_t version)
{
    uint32_t crc = (uint32_t)crc32_z(0, record->bytes, record->size);
    if (version == 1)
        return crc;
    crc = (uint32_t)crc32_z(crc, (const Bytef *)record->world, strlen(record->world));
    return add_number(crc, record->id);
}

static uint32_t summary_checksum(StateSummary summary)
{
    return add_number(
        add_number(add_number(add_number(0, summary.commits), summary.records), summary.sum),
        summary.in_use);
}

static void tally(StateSummary *summary, int64_t records, int64_t sum)
{
    summary->records += records;
    summary->sum = (uint32_t)(summary->sum + sum);
}

static bool open_file(StateDb *db, const char *path, int flags, Error *error)
{
    db->path = path;
    if (sqlite3_open_v2(path, &db->sqlite, SQLITE_OPEN_READWRITE | flags, NULL) != SQLITE_OK)
        return state_db_fail(db, error);
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    /* No file is needed outside its folder, since the rest of the disk may be read-only. */
    return run(db,
               "PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY;"
               " PRAGMA cell_size_check = ON; PRAGMA synchronous = FULL",
               error);
}

bool state_db_open(StateDb *db, const char *path, Error *error)
{
    int64_t tables, application;
    if (!open_file(db, path, 0, error) ||
        !ask(db, "SELECT count(*) FROM sqlite_master", &tables, 1, error) ||
        !ask(db, "PRAGMA application_id", &application, 1, error) ||
        !ask(db, "PRAGMA user_version", &db->version, 1, error))
        return false;
    if (tables == 0)
        return state_db_damaged(db, "it has no tables", error);
    if (application != APPLICATION_ID || db->version < 1)
        return state_db_damaged(db, "its header is wrong, or it is another program's", error);
    return db->version <= STATE_DB_VERSION ||
           FAIL(error, ERROR_INVALID,
                "%s has version %d, from a newer Footing, or is damaged; this one reads up to %d",
                path, (int)db->version, STATE_DB_VERSION);
}

void state_db_close(StateDb *db)
{
    for (size_t i = 0; i < STATE_DB_STATEMENTS; i++)
        sqlite3_finalize(db->statements[i]);
    sqlite3_close(db->sqlite);
    *db = (StateDb){.path = db->path, .is_damaged = db->is_damaged};
}

/* False unless it is sound. */
static bool read_row(const StateDb *db, sqlite3_stmt *row, JournalRecord *record)
{
    bool is_typed = sqlite3_column_type(row, 0) == SQLITE_TEXT;
    *record = (JournalRecord){(const char *)sqlite3_column_text(row, 0),
                              sqlite3_column_int64(row, 1), sqlite3_column_blob(row, 2), 0};
    record->size = (size_t)sqlite3_column_bytes(row, 2);
    return is_typed && record->world && record->bytes &&
           record_checksum(record, db->version) == sqlite3_column_int64(row, 3);
}

static bool read_rows(StateDb *db, const char *sql, JournalVisitor *visit, void *context,
                      Error *error)
{
    sqlite3_stmt *row;
    int status = SQLITE_DONE;
    bool ok = prepare(db, sql, &row, error);
    while (ok && (status = sqlite3_step(row)) == SQLITE_ROW) {
        JournalRecord record;
        char how[400];
        if (read_row(db, row, &record)) {
            ok = visit(context, &record, error);
            continue;
        }
        snprintf(how, sizeof how, "the record of id %lld in \"%.255s\" has the wrong checksum",
                 (long long)record.id, record.world ? record.world : "");
        ok = state_db_damaged(db, how, error);
    }
    ok = ok && (status == SQLITE_DONE || state_db_fail(db, error));
    sqlite3_finalize(row);
    return ok;
}

bool state_db_read(StateDb *db, JournalVisitor *visit, void *context, Error *error)
{
    return read_rows(db, SELECT_RECORDS " ORDER BY world, id", visit, context, error);
}

/* SQLite stops at a broken page, so the table is read from both ends. */
void state_db_salvage(StateDb *db, JournalBatch *batch)
{
    static const char *const ways[] = {SELECT_RECORDS " ORDER BY world, id",
                                       SELECT_RECORDS " ORDER BY world DESC, id DESC"};
    db->version = db->version == 1 ? 1 : STATE_DB_VERSION;
    int status = SQLITE_CORRUPT;
    for (size_t way = 0; way < COUNT_OF(ways) && status != SQLITE_DONE; way++) {
        sqlite3_stmt *row;
        JournalRecord record;
        sqlite3_prepare_v2(db->sqlite, ways[way], -1, &row, NULL);
        while (row && (status = sqlite3_step(row)) == SQLITE_ROW)
            if (read_row(db, row, &record))
                journal_batch_add(batch, record);
        sqlite3_finalize(row);
    }
}

static bool count_record(void *summary, const JournalRecord *record, Error *error)
{
    (void)error;
    tally(summary, 1, record_checksum(record, STATE_DB_VERSION));
    return true;
}

static bool read_summary(StateDb *db, Error *error)
{
    int64_t tables, row[5];
    if (!ask(db,
             "SELECT count(*) FROM sqlite_master WHERE sql IN ('" CREATE_RECORDS
             "', '" CREATE_SUMMARY "')",
             &tables, 1, error) ||
        !ask(db, "SELECT * FROM summary", row, COUNT_OF(row), error))
        return false;
    db->summary = (StateSummary){row[0], row[1], row[2], row[3]};
    return (tables == 2 && summary_checksum(db->summary) == row[4]) ||
           state_db_damaged(db, "its tables or their summary have changed", error);
}

bool state_db_check(StateDb *db, Error *error)
{
    int64_t sound;
    StateSummary found = {0};
    if (!ask(db, "SELECT min(integrity_check = 'ok') FROM pragma_integrity_check", &sound, 1,
             error) ||
        !(sound || state_db_damaged(db, "it fails SQLite's integrity check", error)) ||
        !state_db_read(db, count_record, &found, error))
        return false;
    if (db->version == 1) {
        db->summary = found;
        return true;
    }
    return read_summary(db, error) &&
           ((found.records == db->summary.records && found.sum == db->summary.sum) ||
            state_db_damaged(db, "its records are not those of its last commit", error));
}

static bool prepare_statements(StateDb *db, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(SQL); i++)
        if (!db->statements[i] && !prepare(db, SQL[i], &db->statements[i], error))
            return false;
    return true;
}

static sqlite3_stmt *bound(StateDb *db, Statement which, const JournalRecord *record)
{
    sqlite3_stmt *statement = db->statements[which];
    sqlite3_bind_text(statement, 1, record->world, -1, SQLITE_STATIC);
    if (sqlite3_bind_parameter_count(statement) > 1)
        sqlite3_bind_int64(statement, 2, record->id);
    return statement;
}

static bool put(void *context, const JournalRecord *record, Error *error)
{
    sqlite3_stmt *statement = bound(context, PUT, record);
    sqlite3_bind_blob64(statement, 3, record->bytes, record->size, SQLITE_STATIC);
    sqlite3_bind_int64(statement, 4, record_checksum(record, STATE_DB_VERSION));
    return step(context, statement, NULL, 0, error);
}

static bool apply(StateDb *db, const JournalRecord *record, StateSummary *summary, Error *error)
{
    bool whole_world = !record->bytes && record->id == 0;
    int64_t replaced[2];
    if (!step(db, bound(db, whole_world ? TALLY_WORLD : TALLY, record), replaced, 2, error))
        return false;
    tally(summary, -replaced[0], -replaced[1]);
    if (!record->bytes)
        return step(db, bound(db, whole_world ? DROP_WORLD : DROP, record), NULL, 0, error);
    return put(db, record, error) && count_record(summary, record, error);
}

/* Ends the transaction: with that summary if all went well, and otherwise without a trace. */
static bool conclude(StateDb *db, bool ok, StateSummary summary, Error *error)
{
    summary.commits++;
    int64_t row[] = {summary.commits, summary.records, summary.sum, summary.in_use,
                     summary_checksum(summary)};
    for (size_t i = 0; ok && i < COUNT_OF(row); i++)
        sqlite3_bind_int64(db->statements[SUMMARISE], (int)i + 1, row[i]);
    ok = ok && step(db, db->statements[SUMMARISE], NULL, 0, error) && run(db, "COMMIT", error);
    if (ok)
        db->summary = summary;
    else
        sqlite3_exec(db->sqlite, "ROLLBACK", NULL, NULL, NULL);
    return ok;
}

bool state_db_commit(StateDb *db, const JournalChange *changes, Error *error)
{
    StateSummary summary = db->summary;
    bool ok = run(db, "BEGIN", error);
    for (; ok && changes; changes = changes->next)
        ok = apply(db, &changes->record, &summary, error);
    return conclude(db, ok, summary, error);
}

bool state_db_create(StateDb *db, const char *path, Error *error)
{
    db->version = STATE_DB_VERSION;
    return open_file(db, path, SQLITE_OPEN_CREATE, error) &&
           run(db, "PRAGMA journal_mode = MEMORY; BEGIN; " CREATE_TABLES, error) &&
           conclude(db, prepare_statements(db, error), db->summary, error);
}

static bool upgrade(StateDb *db, Error *error)
{
    return run(db, "ALTER TABLE records RENAME TO old; " CREATE_TABLES, error) &&
           prepare_statements(db, error) &&
           read_rows(db, "SELECT world, id, body, crc FROM old", put, db, error) &&
           run(db, "DROP TABLE old", error);
}

/* The mark goes into the file itself, so that it is seen even if the log is lost. */
static bool mark(StateDb *db, bool in_use, Error *error)
{
    StateSummary summary = db->summary;
    summary.in_use = in_use;
    bool ok = run(db, "BEGIN IMMEDIATE", error) && (db->version > 1 || upgrade(db, error)) &&
              prepare_statements(db, error);
    db->version = STATE_DB_VERSION;
    return conclude(db, ok, summary, error) && run(db, "PRAGMA wal_checkpoint(TRUNCATE)", error);
}

bool state_db_use(StateDb *db, Error *error)
{
    return run(db, "PRAGMA journal_mode = WAL", error) && mark(db, true, error);
}

bool state_db_finish(StateDb *db, Error *error)
{
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return read_summary(db, error) && mark(db, false, error);
}
