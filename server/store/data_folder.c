/* SQLite takes a flaw in its write-ahead log for the end of it, and says nothing. So the number of
 * each commit is also written to a small file, the head, before the commit is acknowledged. That
 * needs no sync: a head that lags after a power cut refuses nothing. */
#include "store/data_folder.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "store/state_db.h"

/* A backup copies this many pages between commits: 1 MiB. */
#define PAGES_AT_ONCE 256

typedef enum {
    DATABASE,
    LOG,
    HEAD,
    DRAFT, /* of a new database or a backup */
    PART_COUNT
} Part;

static const char *const NAMES[PART_COUNT] = {"state.db", "state.db-wal", "state.head",
                                              "state.draft"};

typedef struct {
    JournalBackend backend; /* first, so that its address is the folder's */
    char *paths[PART_COUNT];
    int folder, head;     /* descriptors, or -1 */
    pthread_mutex_t lock; /* for `db` */
    StateDb db;
    atomic_bool is_copying;
} DataFolder;

typedef struct {
    uint64_t commits, complement;
} Head;

static bool fail_system(const char *path, Error *error)
{
    return FAIL(error, ERROR_SYSTEM, "%s: %s", path, strerror(errno));
}

/* -1 if it isn't there. */
static off_t size_of(const DataFolder *folder, Part part)
{
    struct stat status;
    return stat(folder->paths[part], &status) == 0 ? status.st_size : -1;
}

static Head head_of(const DataFolder *folder)
{
    uint64_t commits = htole64((uint64_t)folder->db.summary.commits);
    return (Head){commits, ~commits};
}

static void write_head(FILE *stream, const void *folder)
{
    Head head = head_of(folder);
    fwrite(&head, sizeof head, 1, stream);
}

/* For a database that wasn't closed. */
static bool check_head(DataFolder *folder, Error *error)
{
    StateDb *db = &folder->db;
    if (size_of(folder, HEAD) < 0)
        return size_of(folder, LOG) > 0 ||
               state_db_damaged(db, "it was in use, and state.db-wal is not beside it", error);
    Head head;
    FILE *stream = fopen(folder->paths[HEAD], "rbe");
    if (!stream)
        return fail_system(folder->paths[HEAD], error);
    bool is_sound = fread(&head, sizeof head, 1, stream) == 1 && head.commits == ~head.complement;
    fclose(stream);
    if (!is_sound)
        return state_db_damaged(db, "state.head, which counts its commits, is not valid", error);
    char how[128];
    snprintf(how, sizeof how, "it ends at commit %lld of %lld, so state.db-wal is cut or flawed",
             (long long)db->summary.commits, (long long)le64toh(head.commits));
    return le64toh(head.commits) <= (uint64_t)db->summary.commits ||
           state_db_damaged(db, how, error);
}

static bool open_whole(DataFolder *folder, Error *error)
{
    StateDb *db = &folder->db;
    off_t size = size_of(folder, DATABASE);
    /* SQLite would take it for a new one, and delete its log. */
    if (size <= 0)
        return state_db_damaged(db, size ? "it is missing" : "it is empty", error);
    return state_db_open(db, folder->paths[DATABASE], error) && state_db_check(db, error) &&
           (!db->summary.in_use || check_head(folder, error));
}

/* In one step, so that a database which is there has always been whole. */
static bool install(DataFolder *folder, const JournalChange *records, size_t *count, Error *error)
{
    StateDb db = {0};
    unlink(folder->paths[DRAFT]);
    bool ok =
        state_db_create(&db, folder->paths[DRAFT], error) && state_db_commit(&db, records, error);
    *count = (size_t)db.summary.records;
    state_db_close(&db);
    return ok && (((unlink(folder->paths[LOG]) == 0 || errno == ENOENT) &&
                   rename(folder->paths[DRAFT], folder->paths[DATABASE]) == 0 &&
                   fsync(folder->folder) == 0) ||
                  fail_system(folder->paths[DATABASE], error));
}

static bool set_aside(const DataFolder *folder, char aside[PATH_MAX], Error *error)
{
    snprintf(aside, PATH_MAX, "%s.damaged-XXXXXX", folder->paths[DATABASE]);
    if (!mkdtemp(aside))
        return fail_system(aside, error);
    for (Part part = 0; part < DRAFT; part++) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", aside, NAMES[part]);
        if (link(folder->paths[part], path) != 0 && errno != ENOENT)
            return fail_system(aside, error);
    }
    return true;
}

/* `error` holds the damage, and afterwards also what was done about it. */
static bool salvage_records(DataFolder *folder, Error *error)
{
    Error damage = *error;
    JournalBatch sound = {0};
    char aside[PATH_MAX];
    size_t count;
    if (folder->db.sqlite)
        state_db_salvage(&folder->db, &sound);
    state_db_close(&folder->db);
    bool ok = (!sound.is_short || FAIL_MEMORY(error)) && set_aside(folder, aside, error) &&
              install(folder, sound.first, &count, error) && open_whole(folder, error);
    journal_batch_free(&sound);
    if (ok)
        error_set(error, ERROR_INVALID,
                  "%.500s. %zu records were salvaged, and the damaged files are in %.400s",
                  damage.message, count, aside);
    return ok;
}

static bool advise(Error *error)
{
    Error damage = *error;
    return FAIL(error, ERROR_INVALID,
                "%.700s. Nothing was changed. To recover, move the folder away and put a backup in "
                "a new one as state.db, or serve once with --salvage to keep what can be read",
                damage.message);
}

static bool take_folder(DataFolder *folder, const char *path, Error *error)
{
    /* With a folder in front, SQLite can't take a name for a URI. */
    for (Part part = 0; part < PART_COUNT; part++)
        if (asprintf(&folder->paths[part], "%s%s/%s", *path == '/' ? "" : "./", path, NAMES[part]) <
            0) {
            folder->paths[part] = NULL;
            return FAIL_MEMORY(error);
        }
    folder->db.path = folder->paths[DATABASE];
    folder->folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->folder < 0 || access(path, W_OK | X_OK) != 0)
        return FAIL(error, ERROR_SYSTEM, "can't save in %s: %s", path, strerror(errno));
    for (Part part = 0; part < DRAFT; part++)
        if (access(folder->paths[part], R_OK | W_OK) != 0 && errno != ENOENT)
            return fail_system(folder->paths[part], error);
    return flock(folder->folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           FAIL(error, ERROR_SYSTEM, "%s is in use by another program", folder->db.path);
}

static bool open_database(DataFolder *folder, bool salvage, Error *error)
{
    bool is_new =
        size_of(folder, DATABASE) < 0 && size_of(folder, LOG) < 0 && size_of(folder, HEAD) < 0;
    if (is_new && !install(folder, NULL, &(size_t){0}, error))
        return false;
    if (open_whole(folder, error))
        return true;
    if (!folder->db.is_damaged)
        return false;
    return salvage ? salvage_records(folder, error) : advise(error);
}

static bool begin_use(DataFolder *folder, Error *error)
{
    unlink(folder->paths[DRAFT]);
    if (!file_replace(folder->paths[HEAD], write_head, folder, error) ||
        !(fsync(folder->folder) == 0 || fail_system(folder->paths[HEAD], error)) ||
        !state_db_use(&folder->db, error))
        return false;
    folder->head = open(folder->paths[HEAD], O_WRONLY | O_CLOEXEC);
    return folder->head >= 0 || fail_system(folder->paths[HEAD], error);
}

static bool read_records(JournalBackend *backend, JournalVisitor *visit, void *context,
                         Error *error)
{
    return state_db_read(&((DataFolder *)backend)->db, visit, context, error);
}

static bool commit(JournalBackend *backend, const JournalChange *changes, Error *error)
{
    DataFolder *folder = (DataFolder *)backend;
    pthread_mutex_lock(&folder->lock);
    bool ok = state_db_commit(&folder->db, changes, error);
    pthread_mutex_unlock(&folder->lock);
    Head head = head_of(folder);
    return ok && (pwrite(folder->head, &head, sizeof head, 0) == sizeof head ||
                  fail_system(folder->paths[HEAD], error));
}

/* SQLite repeats in the copy whatever is committed between two steps. */
static bool copy_pages(DataFolder *folder, StateDb *copy, Error *error)
{
    /* The copy is only sent, and commits would wait for its sync. */
    sqlite3_exec(copy->sqlite, "PRAGMA synchronous = OFF", NULL, NULL, NULL);
    pthread_mutex_lock(&folder->lock);
    sqlite3_backup *backup = sqlite3_backup_init(copy->sqlite, "main", folder->db.sqlite, "main");
    while (backup && sqlite3_backup_step(backup, PAGES_AT_ONCE) == SQLITE_OK) {
        pthread_mutex_unlock(&folder->lock);
        usleep(1000);
        pthread_mutex_lock(&folder->lock);
    }
    bool ok = backup && sqlite3_backup_finish(backup) == SQLITE_OK;
    pthread_mutex_unlock(&folder->lock);
    return ok || state_db_fail(copy, error);
}

static int copy(JournalBackend *backend, Error *error)
{
    DataFolder *folder = (DataFolder *)backend;
    const char *path = folder->paths[DRAFT];
    if (atomic_exchange(&folder->is_copying, true)) {
        error_set(error, ERROR_BLOCKED, "another backup is being made; try again after it");
        return -1;
    }
    StateDb db = {0};
    bool ok = state_db_create(&db, path, error) && copy_pages(folder, &db, error) &&
              state_db_finish(&db, error);
    state_db_close(&db);
    int descriptor = ok ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (ok && descriptor < 0)
        fail_system(path, error);
    unlink(path);
    folder->is_copying = false;
    return descriptor;
}

/* A database that can't be finished is left as a kill would leave it. */
static void close_folder(JournalBackend *backend)
{
    DataFolder *folder = (DataFolder *)backend;
    if (folder->head >= 0) {
        state_db_finish(&folder->db, &(Error){0});
        close(folder->head);
    }
    state_db_close(&folder->db);
    if (folder->folder >= 0)
        close(folder->folder);
    for (Part part = 0; part < PART_COUNT; part++)
        free(folder->paths[part]);
    free(folder);
}

JournalBackend *data_folder_open(const char *path, bool salvage, Error *error)
{
    DataFolder *folder = malloc(sizeof *folder);
    *error = (Error){0};
    if (!folder) {
        error_set(error, ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    *folder = (DataFolder){.backend = {read_records, commit, copy, close_folder},
                           .folder = -1,
                           .head = -1,
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    if (take_folder(folder, path, error) && open_database(folder, salvage, error) &&
        begin_use(folder, error))
        return &folder->backend;
    close_folder(&folder->backend);
    return NULL;
}
