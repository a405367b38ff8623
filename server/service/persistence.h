/* Keeps a service's worlds in a state file. What a call adds, removes or sets is queued at once,
 * and its answer waits for the commit; whatever moves is saved a share at each tick. */
#ifndef FOOTING_SERVICE_PERSISTENCE_H
#define FOOTING_SERVICE_PERSISTENCE_H

#include "service/service.h"

/* Every pose is looked at once in this many seconds. */
#define AUTOSAVE_ROUND_SECONDS 2.0

/* Fails while the file can't be written, so that nothing changes that can't be kept. */
bool persistence_is_ready(const Service *service, Error *error);
/* Commits what is queued, and sets `service->unsaved`. */
void persistence_submit(Service *service);
/* Queues it for the next commit. There must be a state file. */
void persistence_save_entity(Service *service, const Instance *instance, Id id);
void persistence_note_world(Service *service, const Instance *instance);
/* One that came from a file comes back empty at the next start, if it is still given. */
void persistence_forget_world(Service *service, const Instance *instance);

/* Queues what has moved, among that share of the world's entities which comes next. */
void persistence_sweep(Service *service, Instance *instance, double share);
/* Makes later sweeps pass over each entity until it moves from where it is now. */
void persistence_count_as_saved(Service *service, Instance *instance);

#endif
