/* The folders that `serve` writes in. */
#ifndef FOOTING_CLI_STATE_FOLDER_H
#define FOOTING_CLI_STATE_FOLDER_H

#include <limits.h>
#include <sys/types.h>

#include "cli/config.h"

/* With any parents that it lacks, so that they outlast a power cut. */
bool folder_make(const char *path, mode_t mode, Error *error);

/* Makes the folder for saved state, and gives its path. That is empty if nothing is to be saved. */
bool state_folder_make(const Config *config, char path[PATH_MAX], Error *error);

#endif
