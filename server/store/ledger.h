/* What a world's records say that the world itself can't: which values of the level's own things
 * the game has set, which of those things it has removed, and the records that don't fit. A zeroed
 * one suits a world fresh from its level, and its owner calls ledger_free. */
#ifndef FOOTING_STORE_LEDGER_H
#define FOOTING_STORE_LEDGER_H

#include "base/pacer.h"
#include "store/journal.h"
#include "store/records.h"
#include "world/world.h"

typedef struct {
    Id id;
    const Prop *prop; /* NULL for a fixed building */
} LevelThing;

typedef struct {
    Id id, owner;
} WaitingElevator;

typedef struct {
    void *entries;            /* a tree, by id */
    size_t waiting;           /* how many records do */
    ARRAY(LevelThing) things; /* by id; filled when first needed */
    ARRAY(WaitingElevator) elevators;
} Ledger;

void ledger_free(Ledger *ledger);

typedef enum {
    CHANGE_MOVED,  /* by rows, sweeps or ticks */
    CHANGE_MADE,   /* by a call that is saved */
    CHANGE_REMOVED /* likewise; also of a record that waits */
} ChangeCause;

/* Takes note of a change that the world reported, and adds what it does to the records to the batch
 * of the world with that key. Without a key only `batch->is_short` is set. */
void ledger_note(Ledger *ledger, const World *world, Id id, ChangeCause cause, const char *key,
                 JournalBatch *batch);
/* The game has given that key for the entity, so its value no longer follows the level. */
bool ledger_note_key(Ledger *ledger, const World *world, Id id, const char *key);

/* Brings the entity back, or else keeps its record waiting and fails. It may succeed and still
 * leave a message in `error`. */
bool ledger_restore(Ledger *ledger, World *world, Record record, Error *error);
/* The records that would bring the world back, with scores and those that wait. Changes must have
 * been noted. False without memory. */
bool ledger_capture(Ledger *ledger, const World *world, Pacer *pacer, Records *records);

/* Whether a record holds anything of the game's. An elevator's may say only where the car is. */
bool record_is_the_games(Record record);

typedef struct {
    Id id;
    RecordKind kind;
    const char *reason; /* borrowed */
} Waiting;

/* False unless a record with that id waits. */
bool ledger_find_waiting(const Ledger *ledger, Id id, Waiting *waiting);
/* Fills in the first of those beyond `after`, by id, and returns how many. */
size_t ledger_list_waiting(const Ledger *ledger, Id after, Waiting *list, size_t most);

#endif
