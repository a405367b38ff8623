/* Shows on the terminal how far the baking of a level has come. */
#ifndef FOOTING_CLI_PROGRESS_BAR_H
#define FOOTING_CLI_PROGRESS_BAR_H

#include "bake/bake.h"

/* As level_load. Where standard error is a terminal, slow work shows its progress there. */
Level *level_load_showing_progress(const char *path, const LevelOptions *options, Error *error);

#endif
