/* Worlds that an operator loads, reloads and unloads. */
#ifndef FOOTING_ADMIN_LOAD_WORLD_H
#define FOOTING_ADMIN_LOAD_WORLD_H

#include "service/start_up.h"

/* For before the daemon's loop runs. It waits for the bake. */
LevelOpener loading_reopen;

MisfitListener loading_log_misfit;
/* Warns of a level that seems wrong, and of the props that a world had to start without. */
void loading_log_faults(const Instance *instance);

#endif
