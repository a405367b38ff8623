/* Where the bytes of every text file become text, and how a place in that text is named. */
#ifndef FOOTING_SCENE_SOURCE_TEXT_H
#define FOOTING_SCENE_SOURCE_TEXT_H

#include <stddef.h>

#include "base/error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Makes UTF-8 with no byte order mark of bytes that have a NUL after them. The caller frees it.
 * They are UTF-16 if their mark says so, and otherwise UTF-8 or, failing that, Latin-1. */
char *text_decode(const char *bytes, size_t size, Error *error);
/* The same for a file of up to `limit` bytes. */
char *text_read(const char *path, size_t limit, Error *error);

/* The size of the mark that starts these bytes, or 0 if there is none. */
size_t byte_order_mark_size(const char *bytes, size_t size);
/* Puts the line and column of `place` before the error's message. */
void error_locate(Error *error, const char *text, const char *place);

#endif
