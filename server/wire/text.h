/* Borrowed stretches of bytes that are meant to be UTF-8, but may be anything. */
#ifndef FOOTING_WIRE_TEXT_H
#define FOOTING_WIRE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t size;
} Text;

/* Shows a user's text in a message, by "%.*s", cut short so that the rest of the message fits. */
#define TEXT_SHOWN(text) (int)((text).size < 255 ? (text).size : 255), (text).bytes

/* A list of strings that ends with NULL. */
#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline bool text_is(Text text, const char *string)
{
    return strlen(string) == text.size && memcmp(text.bytes, string, text.size) == 0;
}

/* Its place in a list that ends with NULL, or else the place of that end. */
size_t text_index(Text text, const char *const *words);
/* How many bytes at the start are well-formed UTF-8. */
size_t text_valid_size(Text text);

#endif
