/* Puts a world on a new level, and carries over what the game added to the old one or changed. */
#ifndef FOOTING_COMMANDS_RELOAD_H
#define FOOTING_COMMANDS_RELOAD_H

#include "service/service.h"

/* Adds the world if there is none. Those that were created from it get the level too. It sets
 * `service->unsaved`, and says in `result` what was kept and what no longer fits. */
bool reload_world(Service *service, const char *name, Level *level, const char *source, Map *result,
                  Error *error);

#endif
