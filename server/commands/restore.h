/* Brings saved state back into a service. */
#ifndef FOOTING_COMMANDS_RESTORE_H
#define FOOTING_COMMANDS_RESTORE_H

#include "service/persistence.h"

/* Is told of each record that no longer fits. */
typedef void RestoreReport(const char *world, Id id, const char *message);

/* The level of a world that an operator loaded, for the caller to release, or NULL. */
typedef Level *LevelOpener(const Service *service, const char *source, Error *error);

/* Brings back the state in `service->state`, into the worlds that are served and new instances of
 * them. Records that don't fit are reported, and stay in the file. */
bool restore_state(Service *service, LevelOpener *open, RestoreReport *report, Error *error);
/* These bring back one entity, or one world's setting, and save nothing. The first may succeed and
 * still leave a message. */
bool restore_record(Service *service, const StateRecord *record, Error *error);
bool restore_observe(Service *service, const char *world, bool observe, Error *error);

#endif
