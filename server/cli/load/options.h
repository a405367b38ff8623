/* The flags of `footing load`. The texts that they give stay in `argv`. */
#ifndef FOOTING_CLI_LOAD_OPTIONS_H
#define FOOTING_CLI_LOAD_OPTIONS_H

#include "cli/load/load.h"

/* Fills in the defaults too. Failure is bad usage. */
bool options_read(Load *load, int argc, char **argv, bool *help, Error *error);
void options_print_help(void);

#endif
