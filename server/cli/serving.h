/* The daemon's life: checking its access, loading its worlds and saved state, running, and closing.
 */
#ifndef FOOTING_CLI_SERVING_H
#define FOOTING_CLI_SERVING_H

#include "cli/config.h"

/* Returns once it has been told to stop, or could not start. */
bool serve(const Config *config, Error *error);

#endif
