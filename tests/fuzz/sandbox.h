/* Keeps inputs to one scratch folder, which lasts until the program exits. The linker puts the
 * functions in sandbox.c in place of those that open a file or look up a name. */
#ifndef FOOTING_TESTS_FUZZ_SANDBOX_H
#define FOOTING_TESTS_FUZZ_SANDBOX_H

#include "space/level.h"

const char *sandbox_folder(void);
/* Gives the file's path, which is good until the next call. */
const char *sandbox_write(const char *name, const void *bytes, size_t size);

/* These read a file of the repository, whose path no input may choose. The copy has its last name.
 * The caller frees the text, and keeps the level for good. */
char *sandbox_fetch(const char *source, size_t *size);
void sandbox_copy(const char *source);
Level *sandbox_level(const char *source);

#endif
