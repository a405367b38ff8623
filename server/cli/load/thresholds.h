/* Whether what a load measured is within the thresholds that it was given. Holds no memory. */
#ifndef FOOTING_CLI_LOAD_THRESHOLDS_H
#define FOOTING_CLI_LOAD_THRESHOLDS_H

#include "cli/load/report.h"

/* Prints each miss on standard error, and fails if there is one. */
bool thresholds_check(const Tally *tally, const Load *load, Error *error);

#endif
