/* Makes names from other people's files safe to show in a terminal, JSON or XML. */
#ifndef FOOTING_SCENE_PRINTABLE_H
#define FOOTING_SCENE_PRINTABLE_H

#include <stddef.h>

/* Overwrites with '?' each byte that is a control character or isn't part of valid UTF-8. */
void make_printable(char *text);
/* The same for as much of the text as fits in `copy`, which it returns. */
char *printable_copy(char *copy, size_t size, const char *text);

#endif
