/* What `inspect` says of a model's interior, in the world's axes. The caller owns the JSON. */
#ifndef FOOTING_CLI_REPORT_INTERIOR_REPORT_H
#define FOOTING_CLI_REPORT_INTERIOR_REPORT_H

#include <cjson/cJSON.h>

#include "space/level.h"

/* Lists at most `most` surfaces. */
void interior_report_text(const Level *level, const Model *model, size_t most);
/* Adds to the model's own object. False without memory. */
bool interior_report_json(cJSON *item, const Level *level, const Model *model);

#endif
