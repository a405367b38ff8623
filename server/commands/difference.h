/* Finds where a replayed result first departs from the recorded one. It holds no memory. */
#ifndef FOOTING_COMMANDS_DIFFERENCE_H
#define FOOTING_COMMANDS_DIFFERENCE_H

#include "wire/value.h"

#define DIFFERENCE_TEXT_SIZE 256

typedef struct {
    char place[DIFFERENCE_TEXT_SIZE]; /* such as rows[3][2] or bodies[0].epoch */
    char recorded[DIFFERENCE_TEXT_SIZE], replayed[DIFFERENCE_TEXT_SIZE];
} Difference;

/* Numbers are compared by their bits. The protocol lets a map gain keys and a row (an array within
 * an array) gain values at its end, so neither counts. */
bool difference_find(const Value *recorded, const Value *replayed, Difference *difference);

#endif
