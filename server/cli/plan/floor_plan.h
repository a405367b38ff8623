/* Draws a level from above as SVG: floors shaded by height, outlines and defects. */
#ifndef FOOTING_CLI_PLAN_FLOOR_PLAN_H
#define FOOTING_CLI_PLAN_FLOOR_PLAN_H

#include <stdio.h>

#include "space/level.h"

/* Whatever is higher than `below` is cut away, to show what lies under a roof. */
void floor_plan_write(FILE *out, const Level *level, const char *title, double below);

#endif
