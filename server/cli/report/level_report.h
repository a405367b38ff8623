/* What `inspect` says of a level and of a new world on it, on standard output, in metres and the
 * world's axes. */
#ifndef FOOTING_CLI_REPORT_LEVEL_REPORT_H
#define FOOTING_CLI_REPORT_LEVEL_REPORT_H

#include "world/world.h"

/* Lists the first few defects of each kind, or `all` of them. */
void level_report_text(const World *world, bool all);
bool level_report_json(const World *world, Error *error);

#endif
