/* Whole files, read and written. Every error names the file. */
#ifndef FOOTING_BASE_FILE_H
#define FOOTING_BASE_FILE_H

#include <stddef.h>
#include <stdio.h>

#include "base/error.h"

/* Opens a regular file that isn't empty, and gives its size. The caller closes it. */
FILE *file_open(const char *path, size_t *size, Error *error);

/* The bytes of such a file, with a NUL after them. The caller frees them. */
char *file_read(const char *path, size_t limit, size_t *size, Error *error);

/* Writes to a stream, whose errors the caller finds. */
typedef void FileWriter(FILE *stream, const void *context);

/* Replaces a file in one step, so that a failure leaves the old one as it was. */
bool file_replace(const char *path, FileWriter *writer, const void *context, Error *error);

/* Whether a file that starts with these bytes, which have a NUL after them, is of some kind. */
typedef bool FileTest(const void *start, size_t size);

/* Fails if writing `output` would replace `input`, or any file with content that is not `kind`. */
bool file_check_output(const char *input, const char *output, const char *kind, FileTest *is_kind,
                       Error *error);

/* What follows the last dot of the file's name, or "". */
const char *file_extension(const char *path);

/* Where `path` leads when it is written inside the file `from`. The caller frees it. */
char *file_beside(const char *from, const char *path);

#endif
