/* Shades a map's height fields from samples, so the picture's size doesn't depend on theirs. */
#ifndef FOOTING_BAKE_RELIEF_H
#define FOOTING_BAKE_RELIEF_H

#include "bake/sheet.h"

/* Ground that is higher than `below` is left out. */
void relief_write(const Sheet *sheet, double below);

#endif
