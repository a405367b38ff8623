/* What the readers of text files share: the byte order mark, and naming a place in the text. */
#ifndef FOOTING_SCENE_SOURCE_TEXT_H
#define FOOTING_SCENE_SOURCE_TEXT_H

#include <stddef.h>

#include "base/error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The size of the mark that starts the text, or 0 if there is none. */
size_t byte_order_mark_size(const char *text);
/* Puts the line and column of `place` before the error's message. */
void error_locate(Error *error, const char *text, const char *place);

#endif
