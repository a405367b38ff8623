#include "service/token.h"

#include <ctype.h>
#include <stdlib.h>

bool token_from_environment(const char *variable, const char **token, Error *error)
{
    const char *text = getenv(variable);
    size_t size = text ? strlen(text) : 0;
    *token = size ? text : NULL;
    if (size > MAX_TOKEN_SIZE)
        return FAIL(error, ERROR_LIMIT, "%s may have %d bytes at most", variable, MAX_TOKEN_SIZE);
    /* HTTP can't carry these, and they are usually left over from a file's line ending. */
    for (size_t i = 0; i < size; i++)
        if (iscntrl((unsigned char)text[i]) || (text[i] == ' ' && (i == 0 || i == size - 1)))
            return FAIL(error, ERROR_INVALID,
                        "%s has a line ending, a control character, or a space at one end",
                        variable);
    return true;
}

bool token_matches(const char *token, Text given)
{
    size_t size = strlen(token);
    volatile size_t difference = size ^ given.size;
    for (size_t i = 0; i < given.size; i++)
        difference |= (unsigned char)(given.bytes[i] ^ token[i % size]);
    return difference == 0;
}
