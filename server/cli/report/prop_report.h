/* What `inspect` says of a level's props and models. */
#ifndef FOOTING_CLI_REPORT_PROP_REPORT_H
#define FOOTING_CLI_REPORT_PROP_REPORT_H

#include <cjson/cJSON.h>

#include "world/world.h"

/* Prints at most `most` of each. */
void prop_report_text(const World *world, size_t most);
/* Adds `props` and `models`. False without memory. */
bool prop_report_json(cJSON *root, const World *world);

#endif
