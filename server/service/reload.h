/* Gives a new level to a world and to those that were created from it. */
#ifndef FOOTING_SERVICE_RELOAD_H
#define FOOTING_SERVICE_RELOAD_H

#include "service/restore.h"

/* Adds the world if there is none. Each world is locked only for its own turn, so the job must hold
 * no lock that it needs. It sets `service->unsaved`. */
bool reload_world(Service *service, const WorldOnLevel *wanted, RestoreReport *report,
                  Error *error);

#endif
