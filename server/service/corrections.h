/* Each body's own history of corrections, for moderators. A world owns its histories, and the
 * daemon's pool shares one limit of memory among them all. Zeroed ones are empty. */
#ifndef FOOTING_SERVICE_CORRECTIONS_H
#define FOOTING_SERVICE_CORRECTIONS_H

#include <sys/queue.h>

#include "store/history.h"

/* A history has room for 4, 8 and so on up to LONGEST_HISTORY. */
#define HISTORY_SIZES 6

typedef struct Instance Instance;
typedef struct KeptHistory KeptHistory;
typedef TAILQ_HEAD(, KeptHistory) HistoryQueue;

struct KeptHistory {
    History history; /* first, so that it begins with its id */
    Instance *owner;
    bool is_transient; /* its holder is, so nothing more is saved */
    bool is_stored;    /* the journal may have a record of it */
    bool is_unsaved[HISTORY_PART_COUNT];
    uint64_t unsaved_tick[HISTORY_PART_COUNT]; /* since which it has been so */
    uint64_t saved_number;                     /* the last in its record of entries */
    TAILQ_ENTRY(KeptHistory) among_all, among_unsaved[HISTORY_PART_COUNT], among_equals;
};

typedef struct {
    void *by_id; /* a tree */
    HistoryQueue all, unsaved[HISTORY_PART_COUNT];
    uint64_t last_number;
} Corrections;

typedef struct {
    size_t bytes;
    HistoryQueue by_size[HISTORY_SIZES];
} HistoryPool;

/* Takes corrections, spawns and removals, and ignores other events. */
void corrections_hear(Instance *instance, const Event *event);
/* Forgets a few that have had their time, and saves a share of what has changed. */
void corrections_tick(Instance *instance);
void corrections_save_all(Instance *instance);
/* Takes a record, in place of any earlier one of its id. One that is not valid is passed over. */
void corrections_restore(Instance *instance, Record record, bool is_transient);
/* Adds the records of them all, or only of those that the journal doesn't get. */
void corrections_copy(const Instance *instance, bool only_transient, Records *records);
/* Leaves their saved records alone. */
void corrections_free(Instance *instance);

/* NULL if that id has none. What has had its time is forgotten first. */
const History *corrections_of(Instance *instance, Id id);

#endif
