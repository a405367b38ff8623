#include "store/state_file.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <uv.h>
#include <zlib.h>

/* "Foot", which tells this file from another program's. */
#define APPLICATION_ID 0x466f6f74
#define RETRY_NS 500000000U

#define QUOTED(x) #x
#define TEXT_OF(x) QUOTED(x)

typedef enum {
    PUT,
    DROP,
    DROP_WORLD,
    ACTION_COUNT
} Action;

static const char *const SQL[ACTION_COUNT] = {
    [PUT] = "INSERT OR REPLACE INTO records VALUES (?1, ?2, ?3, ?4, ?5)",
    [DROP] = "DELETE FROM records WHERE world = ?1 AND id = ?2",
    [DROP_WORLD] = "DELETE FROM records WHERE world = ?1",
};

static const char SCHEMA[] =
    "BEGIN; CREATE TABLE records (world TEXT NOT NULL, id INTEGER NOT NULL, rank INTEGER NOT NULL,"
    " body BLOB NOT NULL, crc INTEGER NOT NULL, PRIMARY KEY (world, id)) WITHOUT ROWID;"
    " PRAGMA application_id = " TEXT_OF(APPLICATION_ID) "; PRAGMA user_version = " TEXT_OF(
        STATE_FILE_VERSION) "; COMMIT";

typedef struct Change {
    STAILQ_ENTRY(Change) next;
    Action action;
    int64_t id;
    int rank;
    size_t size;
    char data[]; /* the bytes, then the world's name */
} Change;

typedef STAILQ_HEAD(, Change) Changes;

struct StateFile {
    char *path;
    sqlite3 *database;
    sqlite3_stmt *statements[ACTION_COUNT];
    Changes draft;       /* the caller's alone */
    bool draft_is_short; /* memory ran out for part of it */
    uv_thread_t thread;
    uv_mutex_t lock; /* for the rest */
    uv_cond_t signal;
    Changes queue;
    StateProgress progress;
    bool closing;
    void (*wake)(void *);
    void *wake_context;
};

static bool fail_database(const StateFile *file, Error *error)
{
    int code = sqlite3_errcode(file->database), cause = sqlite3_system_errno(file->database);
    if (code == SQLITE_BUSY)
        return FAIL(error, ERROR_SYSTEM, "%s is in use by another program", file->path);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return FAIL(error, ERROR_INVALID, "%s is damaged, and was left as it is: %s", file->path,
                    sqlite3_errmsg(file->database));
    return FAIL(error, ERROR_SYSTEM, "%s: %s%s%s", file->path, sqlite3_errmsg(file->database),
                cause ? ": " : "", cause ? strerror(cause) : "");
}

static bool run(const StateFile *file, const char *sql, Error *error)
{
    return sqlite3_exec(file->database, sql, NULL, NULL, NULL) == SQLITE_OK ||
           fail_database(file, error);
}

static bool ask(const StateFile *file, const char *sql, int64_t *answer, Error *error)
{
    sqlite3_stmt *statement;
    bool ok = (sqlite3_prepare_v2(file->database, sql, -1, &statement, NULL) == SQLITE_OK &&
               sqlite3_step(statement) == SQLITE_ROW) ||
              fail_database(file, error);
    *answer = ok ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return ok;
}

static bool check_file(const StateFile *file, bool *is_new, Error *error)
{
    int64_t tables, application, version, sound;
    if (!ask(file, "SELECT count(*) FROM sqlite_master", &tables, error) ||
        !ask(file, "PRAGMA application_id", &application, error) ||
        !ask(file, "PRAGMA user_version", &version, error) ||
        !ask(file, "SELECT min(quick_check = 'ok') FROM pragma_quick_check", &sound, error))
        return false;
    *is_new = tables == 0;
    if (!sound)
        return FAIL(error, ERROR_INVALID, "%s is damaged, and was left as it is", file->path);
    if (!*is_new && application != APPLICATION_ID)
        return FAIL(error, ERROR_INVALID, "%s is another program's database", file->path);
    return version <= STATE_FILE_VERSION ||
           FAIL(error, ERROR_INVALID,
                "%s has version %d, from a newer Footing; this one reads up to %d", file->path,
                (int)version, STATE_FILE_VERSION);
}

static bool open_database(StateFile *file, Error *error)
{
    bool is_new;
    if (sqlite3_open(file->path, &file->database) != SQLITE_OK)
        return fail_database(file, error);
    /* A file that turns out to be unusable must not be written to as it is closed. */
    sqlite3_db_config(file->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (!run(file, "PRAGMA locking_mode = EXCLUSIVE", error) || !check_file(file, &is_new, error) ||
        !run(file, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; BEGIN IMMEDIATE; COMMIT",
             error) ||
        (is_new && !run(file, SCHEMA, error)))
        return false;
    for (int action = 0; action < ACTION_COUNT; action++)
        if (sqlite3_prepare_v2(file->database, SQL[action], -1, &file->statements[action], NULL) !=
            SQLITE_OK)
            return fail_database(file, error);
    sqlite3_db_config(file->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return true;
}

static bool apply(const StateFile *file, const Change *change, Error *error)
{
    sqlite3_stmt *statement = file->statements[change->action];
    sqlite3_bind_text(statement, 1, change->data + change->size, -1, SQLITE_STATIC);
    if (change->action != DROP_WORLD)
        sqlite3_bind_int64(statement, 2, change->id);
    if (change->action == PUT) {
        sqlite3_bind_int(statement, 3, change->rank);
        sqlite3_bind_blob64(statement, 4, change->data, change->size, SQLITE_STATIC);
        sqlite3_bind_int64(statement, 5,
                           (int64_t)crc32_z(0, (const Bytef *)change->data, change->size));
    }
    bool ok = sqlite3_step(statement) == SQLITE_DONE || fail_database(file, error);
    sqlite3_reset(statement);
    return ok;
}

static void free_changes(Changes *changes)
{
    for (Change *change = STAILQ_FIRST(changes), *next; change; change = next) {
        next = STAILQ_NEXT(change, next);
        free(change);
    }
    STAILQ_INIT(changes);
}

/* After a failure the changes are kept, to be tried again. */
static bool commit(const StateFile *file, Changes *changes, Error *error)
{
    bool ok = run(file, "BEGIN", error);
    for (const Change *change = STAILQ_FIRST(changes); ok && change;
         change = STAILQ_NEXT(change, next))
        ok = apply(file, change, error);
    ok = ok && run(file, "COMMIT", error);
    if (ok)
        free_changes(changes);
    else
        sqlite3_exec(file->database, "ROLLBACK", NULL, NULL, NULL);
    return ok;
}

static void keep_committing(void *context)
{
    StateFile *file = context;
    StateProgress *progress = &file->progress;
    Changes taken = STAILQ_HEAD_INITIALIZER(taken);
    uv_mutex_lock(&file->lock);
    for (bool last = false; !last;) {
        while (!file->closing && progress->queued == progress->committed)
            uv_cond_wait(&file->signal, &file->lock);
        if (!file->closing && progress->failed == progress->queued)
            uv_cond_timedwait(&file->signal, &file->lock, RETRY_NS);
        last = file->closing;
        Ticket ticket = progress->queued;
        STAILQ_CONCAT(&taken, &file->queue);
        uv_mutex_unlock(&file->lock);
        Error error = {0};
        bool ok = STAILQ_EMPTY(&taken) || commit(file, &taken, &error);
        uv_mutex_lock(&file->lock);
        *(ok ? &progress->committed : &progress->failed) = ticket;
        progress->error = error;
        if (file->wake)
            file->wake(file->wake_context);
    }
    uv_mutex_unlock(&file->lock);
    free_changes(&taken);
}

static void release(StateFile *file)
{
    for (int action = 0; action < ACTION_COUNT; action++)
        sqlite3_finalize(file->statements[action]);
    sqlite3_close(file->database);
    uv_cond_destroy(&file->signal);
    uv_mutex_destroy(&file->lock);
    free(file->path);
    free(file);
}

StateFile *state_file_open(const char *folder, Error *error)
{
    StateFile *file = calloc(1, sizeof *file);
    /* With a folder in front, SQLite can't take the name for a URI. */
    if (!file ||
        asprintf(&file->path, "%s%s/" STATE_FILE_NAME, folder[0] == '/' ? "" : "./", folder) < 0) {
        free(file);
        error_set(error, ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    STAILQ_INIT(&file->draft);
    STAILQ_INIT(&file->queue);
    uv_mutex_init(&file->lock);
    uv_cond_init(&file->signal);
    if (open_database(file, error) &&
        (uv_thread_create(&file->thread, keep_committing, file) == 0 ||
         FAIL(error, ERROR_SYSTEM, "can't start a thread")))
        return file;
    release(file);
    return NULL;
}

bool state_file_close(StateFile *file, Error *error)
{
    state_file_submit(file);
    uv_mutex_lock(&file->lock);
    file->closing = true;
    uv_cond_signal(&file->signal);
    uv_mutex_unlock(&file->lock);
    uv_thread_join(&file->thread);
    bool ok = file->progress.committed == file->progress.queued;
    if (!ok)
        *error = file->progress.error;
    release(file);
    return ok;
}

static bool read_row(const StateFile *file, sqlite3_stmt *row, StateRecord *record, Error *error)
{
    *record = (StateRecord){(const char *)sqlite3_column_text(row, 0), sqlite3_column_int64(row, 1),
                            sqlite3_column_int(row, 2), sqlite3_column_blob(row, 3), 0};
    record->size = (size_t)sqlite3_column_bytes(row, 3);
    return (record->world && record->bytes &&
            (int64_t)crc32_z(0, record->bytes, record->size) == sqlite3_column_int64(row, 4)) ||
           FAIL(
               error, ERROR_INVALID,
               "%s is damaged, and was left as it is: the record of id %lld has the wrong checksum",
               file->path, (long long)record->id);
}

bool state_file_read(StateFile *file, StateVisitor *visit, void *context, Error *error)
{
    sqlite3_stmt *row;
    int status = sqlite3_prepare_v2(
        file->database, "SELECT * FROM records ORDER BY rank, world, id", -1, &row, NULL);
    bool ok = true;
    while (ok && row && (status = sqlite3_step(row)) == SQLITE_ROW) {
        StateRecord record;
        ok = read_row(file, row, &record, error) && visit(context, &record, error);
    }
    ok = ok && (status == SQLITE_DONE || fail_database(file, error));
    sqlite3_finalize(row);
    return ok;
}

static void add_change(StateFile *file, Action action, const StateRecord *record)
{
    size_t name_size = strlen(record->world) + 1, size = record->bytes ? record->size : 0;
    Change *change = malloc(sizeof *change + size + name_size);
    file->draft_is_short |= !change;
    if (!change)
        return;
    *change = (Change){.action = action, .id = record->id, .rank = record->rank, .size = size};
    if (size > 0)
        memcpy(change->data, record->bytes, size);
    memcpy(change->data + size, record->world, name_size);
    STAILQ_INSERT_TAIL(&file->draft, change, next);
}

void state_file_put(StateFile *file, const StateRecord *record)
{
    add_change(file, record->bytes ? PUT : DROP, record);
}

void state_file_drop_world(StateFile *file, const char *world)
{
    add_change(file, DROP_WORLD, &(StateRecord){.world = world});
}

Ticket state_file_submit(StateFile *file)
{
    uv_mutex_lock(&file->lock);
    if (!STAILQ_EMPTY(&file->draft)) {
        STAILQ_CONCAT(&file->queue, &file->draft);
        file->progress.queued++;
        uv_cond_signal(&file->signal);
    }
    Ticket ticket = file->draft_is_short ? TICKET_LOST : file->progress.queued;
    file->draft_is_short = false;
    uv_mutex_unlock(&file->lock);
    return ticket;
}

StateProgress state_file_progress(StateFile *file)
{
    uv_mutex_lock(&file->lock);
    StateProgress progress = file->progress;
    uv_mutex_unlock(&file->lock);
    return progress;
}

void state_file_listen(StateFile *file, void (*wake)(void *context), void *context)
{
    uv_mutex_lock(&file->lock);
    file->wake = wake;
    file->wake_context = context;
    uv_mutex_unlock(&file->lock);
}
