#include "tests/support/texts.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"

static char *keep(char *text)
{
    static ARRAY(char *) kept;
    if (!text || !ARRAY_PUSH(&kept, text))
        abort();
    return text;
}

char *requoted(const char *text)
{
    char *copy = keep(strdup(text));
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}

char *file_text(const char *path)
{
    FILE *file = fopen(path, "r");
    cr_assert(file, "can't read %s", path);
    char *text = NULL;
    if (getdelim(&text, &(size_t){0}, '\0', file) < 0) {
        free(text);
        text = strdup("");
    }
    fclose(file);
    return keep(text);
}
