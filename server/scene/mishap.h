/* What editors and version control do to files, as a file's first bytes show it. */
#ifndef FOOTING_SCENE_MISHAP_H
#define FOOTING_SCENE_MISHAP_H

#include "base/error.h"

/* Whether the file has met with one. If so it replaces the error, and doesn't name the file. */
bool mishap_explain(const char *path, Error *error);

#endif
