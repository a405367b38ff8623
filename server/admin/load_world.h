/* Worlds that an operator loads, reloads and unloads, from the folder `service->worlds_dir`. */
#ifndef FOOTING_ADMIN_LOAD_WORLD_H
#define FOOTING_ADMIN_LOAD_WORLD_H

#include "admin/request.h"
#include "commands/restore.h"

/* For before the daemon's loop runs. It waits for the bake. */
LevelOpener loading_reopen;

/* Warns of the props that a world had to start without. */
void loading_log_faults(const Instance *instance);

#endif
