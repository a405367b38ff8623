/* Makes names from other people's files safe to show in a terminal, JSON or XML. */
#ifndef FOOTING_SCENE_PRINTABLE_H
#define FOOTING_SCENE_PRINTABLE_H

/* Overwrites with '?' each byte that is a control character or isn't part of valid UTF-8. */
void make_printable(char *text);

#endif
