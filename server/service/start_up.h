/* Decides which worlds a daemon starts with: those that it was given, and those that are saved. */
#ifndef FOOTING_SERVICE_START_UP_H
#define FOOTING_SERVICE_START_UP_H

#include "service/restore.h"

/* The level that a record's `source` asks for, which the caller releases, or NULL. */
typedef Level *LevelOpener(const Service *service, const WorldRecord *record, Error *error);

/* `levels` are those of `service->given`. A saved world whose level can't be had, or whose name
 * another has, waits and is reported. */
bool start_up(Service *service, Level *const *levels, LevelOpener *open, RestoreReport *report,
              Error *error);

#endif
