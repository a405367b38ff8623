/* What the sections of `inspect`'s report share. Points and boxes are given in Footing's axes, and
 * written in the world's. Each adder is false without memory. */
#ifndef FOOTING_CLI_REPORT_PARTS_H
#define FOOTING_CLI_REPORT_PARTS_H

#include <cjson/cJSON.h>

#include "space/level.h"

/* Ends a list of which `shown` were printed, if that left some out. */
void report_rest(int indent, size_t count, size_t shown);

/* Adds an object to a list, which owns it. NULL without memory, which the adders pass on. */
cJSON *report_add_item(cJSON *list);
/* NULL is null. */
bool report_add_text(cJSON *object, const char *key, const char *text);
/* An empty one is null. */
bool report_add_word(cJSON *object, const char *key, const char *word);
bool report_add_id(cJSON *object, int64_t id);
bool report_add_point(cJSON *object, const char *key, const Level *level, Vec3 point);
/* Null for an empty box. */
bool report_add_bounds(cJSON *object, const Level *level, Box bounds);

#endif
