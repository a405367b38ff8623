/* A correction in plain words, and times as people read them. */
#ifndef FOOTING_COMMANDS_EXPLANATION_H
#define FOOTING_COMMANDS_EXPLANATION_H

#include "world/state/event.h"

#define EXPLANATION_SIZE 320
#define UTC_SIZE 40

/* What was claimed, what was allowed, and by how much it was over. */
void explain_correction(const Event *correction, char text[EXPLANATION_SIZE]);

/* As RFC 3339, to the millisecond. */
void utc_format(double utc_ms, char text[UTC_SIZE]);
/* Takes a fraction of a second, and Z or an offset. */
bool utc_parse(const char *text, double *utc_ms);

#endif
