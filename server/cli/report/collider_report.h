/* What `inspect` says of the rules that chose what is solid. */
#ifndef FOOTING_CLI_REPORT_COLLIDER_REPORT_H
#define FOOTING_CLI_REPORT_COLLIDER_REPORT_H

#include <cjson/cJSON.h>

#include "space/bake_report.h"

/* Prints at most `most` of each file's solid nodes, and as many of the others. */
void collider_report_text(const Survey *survey, size_t most);
/* Adds `colliders`. False without memory. */
bool collider_report_json(cJSON *root, const Survey *survey);

#endif
