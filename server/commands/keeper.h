/* Keeps a service's worlds in a state file. What a call adds, removes or sets is queued at once,
 * and its answer waits for the commit; whatever moves is saved a share at each tick. */
#ifndef FOOTING_COMMANDS_KEEPER_H
#define FOOTING_COMMANDS_KEEPER_H

#include "commands/call.h"

/* Every pose is looked at once in this many seconds. */
#define KEEPER_ROUND_SECONDS 2.0

/* Is told of each record that no longer fits. */
typedef void KeeperReport(const char *world, Id id, const char *message);

/* The level of a world that an operator loaded, for the caller to release, or NULL. */
typedef Level *KeeperOpener(const Service *service, const char *source, Error *error);

/* Brings back the state in `service->state`, into the worlds that are served and new instances of
 * them. Records that don't fit are reported, and stay in the file. */
bool keeper_restore(Service *service, KeeperOpener *open, KeeperReport *report, Error *error);
/* These bring back one entity, or one world's setting, and save nothing. The first may succeed and
 * still leave a message. */
bool keeper_put_back(Service *service, const StateRecord *record, Error *error);
bool keeper_put_back_observe(Service *service, const char *world, bool observe, Error *error);

/* Fails while the file can't be written, so that nothing changes that can't be kept. */
bool keeper_is_ready(const Service *service, Error *error);
/* Queues what a call that succeeded names, and sets `service->unsaved`. */
void keeper_note_call(const Call *call);
/* Queues it for the next commit. There must be a state file. */
void keeper_save_entity(Service *service, const Instance *instance, Id id);
void keeper_note_world(Service *service, const Instance *instance);
/* One that came from a file comes back empty at the next start, if it is still given. */
void keeper_forget_world(Service *service, const Instance *instance);

/* Queues what has moved, among that share of the world's entities which comes next. */
void keeper_sweep(Service *service, Instance *instance, double share);
/* Makes later sweeps pass over each entity until it moves from where it is now. */
void keeper_count_as_saved(Service *service, Instance *instance);

#endif
