#include "scene/mishap.h"

#include <string.h>

#include "base/array.h"
#include "base/file.h"
#include "scene/source_text.h"

static const struct {
    const char *start, *cause;
} MISHAPS[] = {
    /* How PNG, baked and recorded files begin, after a byte order mark. */
    {BYTE_ORDER_MARK "\x89", "is a binary file that was saved as text, with a byte order mark"},
    {"version https://git-lfs.", "is a Git LFS pointer; fetch the file with `git lfs pull`"},
};

bool mishap_explain(const char *path, Error *error)
{
    size_t size;
    FILE *stream = file_open(path, &size, &(Error){0});
    if (!stream)
        return false;
    char start[32];
    start[fread(start, 1, sizeof start - 1, stream)] = '\0';
    fclose(stream);
    for (size_t i = 0; i < COUNT_OF(MISHAPS); i++)
        if (strncmp(start, MISHAPS[i].start, strlen(MISHAPS[i].start)) == 0) {
            error_set(error, ERROR_INVALID, "%s", MISHAPS[i].cause);
            return true;
        }
    return false;
}
