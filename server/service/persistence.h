/* Keeps a service's worlds in its journal. All that a saved call changes is queued with it, and its
 * answer waits for the commit. Whatever merely moves is saved a share at each tick. Without a
 * journal these only keep the ledgers, which a reload needs. */
#ifndef FOOTING_SERVICE_PERSISTENCE_H
#define FOOTING_SERVICE_PERSISTENCE_H

#include "service/service.h"

/* Fails while the journal can't be written, so that nothing changes that can't be kept. */
bool persistence_is_ready(const Service *service, Error *error);

/* In an instance's `journaled`, a batch counts as at least this many bytes. */
#define LEAST_BATCH_BYTES 4096
/* Empties the batch, which is of that world. 0 without a journal. */
Ticket persistence_submit(Instance *instance, JournalBatch *batch);

/* These come round a saved call. The second sets `service->unsaved` if it succeeded. */
void persistence_begin_call(Instance *instance);
void persistence_end_call(Service *service, Instance *instance, bool succeeded);
/* Within one: removes the record of that id and kind, if it waits. */
bool persistence_remove_waiting(Instance *instance, Id id, RecordKind kind);

/* These set `service->unsaved`. */
void persistence_save_world(Service *service, const WorldRecord *record);
/* Deletes its records, and hands its level down to the worlds that were created from it. */
bool persistence_remove_world(Service *service, const WorldRecord *record, Error *error);

/* One tick's share of what has moved, or all of it. */
void persistence_autosave(Service *service, Instance *instance);
void persistence_save_moved(Service *service, Instance *instance);

#endif
