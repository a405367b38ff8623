/* While an input runs, the only files are those of one folder in memory. The linker puts the
 * functions in sandbox.c in place of those that open a file or look up a name. */
#ifndef FOOTING_TESTS_FUZZ_SANDBOX_H
#define FOOTING_TESTS_FUZZ_SANDBOX_H

#include "space/level.h"

#define SANDBOX "/sandbox"

/* The folder has the meshes of protocol/vectors and the files of tests/fuzz/files. */
void sandbox_enter(void);
/* Removes what was put there. */
void sandbox_leave(void);
/* Borrows the bytes as the file input.EXTENSION, and gives its path. */
const char *sandbox_put(const char *extension, const void *bytes, size_t size);

/* Bakes a file of the repository, whose path no input may choose. The caller keeps it for good. */
Level *sandbox_level(const char *source);

#endif
