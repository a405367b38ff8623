/* What editors and version control do to files, as a file's first bytes show it. */
#ifndef FOOTING_SCENE_MISHAP_H
#define FOOTING_SCENE_MISHAP_H

#include "base/error.h"

/* For a file that its reader has refused: replaces the error if a mishap is the cause. The new
 * message doesn't name the file. */
void mishap_explain(const char *path, Error *error);

#endif
