/* What `inspect` says of a level's heightmaps, fixed buildings and zones. */
#ifndef FOOTING_CLI_REPORT_LANDSCAPE_REPORT_H
#define FOOTING_CLI_REPORT_LANDSCAPE_REPORT_H

#include <cjson/cJSON.h>

#include "space/level.h"

/* Prints at most `most` of each. */
void landscape_report_text(const Level *level, size_t most);
/* Adds `heightmaps`, `buildings` and `zones`. False without memory. */
bool landscape_report_json(cJSON *root, const Level *level);

#endif
