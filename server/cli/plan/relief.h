/* Shades a map's height fields from samples, so the picture's size doesn't depend on theirs. */
#ifndef FOOTING_CLI_PLAN_RELIEF_H
#define FOOTING_CLI_PLAN_RELIEF_H

#include "cli/plan/sheet.h"

/* Ground that is higher than `below` is left out. */
void relief_write(const Sheet *sheet, double below);

#endif
