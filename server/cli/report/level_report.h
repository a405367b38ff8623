/* What `inspect` says of a level, on standard output, in metres and the world's axes. */
#ifndef FOOTING_CLI_REPORT_LEVEL_REPORT_H
#define FOOTING_CLI_REPORT_LEVEL_REPORT_H

#include "space/level.h"

/* Lists the first few defects of each kind, or `all` of them. */
void level_report_text(const Level *level, bool all);
bool level_report_json(const Level *level, Error *error);

#endif
