/* Paths that one file gives for another. Its author's system may have had backslashes, and ignored
 * letter case and how an accent is encoded. The caller frees what is returned. */
#ifndef FOOTING_SCENE_NAMED_FILE_H
#define FOOTING_SCENE_NAMED_FILE_H

#include "base/error.h"

/* Where `name` leads from inside the file `from`: as it is written if that exists, and otherwise
 * with slashes for its backslashes. */
char *named_file_place(const char *from, const char *name, Error *error);

/* The same, but each part that doesn't exist is also sought in another case or encoding. NULL and
 * an error if several match, or if the name itself shows why none does. */
char *named_file_find(const char *from, const char *name, Error *error);

#endif
