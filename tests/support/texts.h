/* Texts that tests write and read. Each lasts until the test's process ends, and may be changed. */
#ifndef FOOTING_TESTS_TEXTS_H
#define FOOTING_TESTS_TEXTS_H

/* A copy in which each apostrophe has become a double quote. */
char *requoted(const char *text);
/* A file that must be there, up to any zero byte. */
char *file_text(const char *path);

#endif
