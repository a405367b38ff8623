/* What `inspect` says of the defects of a level and its models. */
#ifndef FOOTING_CLI_REPORT_DEFECT_REPORT_H
#define FOOTING_CLI_REPORT_DEFECT_REPORT_H

#include <cjson/cJSON.h>

#include "space/level.h"

/* Prints at most `most` of each kind. */
void defect_report_text(const Level *level, size_t most);
/* Adds `defect_counts` and `defects`. False without memory. */
bool defect_report_json(cJSON *root, const Level *level);

#endif
