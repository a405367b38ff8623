/* The keys that a method declares, and the check of a map against them. */
#ifndef FOOTING_WIRE_KEYS_H
#define FOOTING_WIRE_KEYS_H

#include "base/error.h"
#include "wire/value.h"

typedef enum {
    KEY_TEXT,
    KEY_FLAG,
    KEY_NUMBER,  /* finite */
    KEY_COUNT,   /* whole, from 0 */
    KEY_ID,      /* whole, from 1 */
    KEY_USED_ID, /* also one of the server's */
    KEY_ANY_ID,  /* also 0 for none */
    KEY_IDS,     /* one of those, or a list of them */
    KEY_BITS,    /* whole, from 0 to 65535 */
    KEY_VECTOR,
    KEY_SCALE, /* a vector, or one number for all three */
    KEY_ROTATION,
    KEY_LIST,
} KeyType;

typedef enum {
    OPTIONAL,
    REQUIRED,
} KeyNeed;

typedef struct {
    const char *name;
    KeyType type;
    KeyNeed need;
    const char *const *words; /* the only texts that it takes, ending with NULL; or NULL */
} Key;

#define MAX_KEYS 48

/* The declared keys and what came for each. The values are borrowed from the message. */
typedef struct {
    Key keys[MAX_KEYS];
    const Value *values[MAX_KEYS];
    bool nils[MAX_KEYS]; /* it was given, as nil */
    size_t count;
} Arguments;

void arguments_declare(Arguments *arguments, Key key);
/* Fails, naming the key, on one that is unknown, repeated, missing or of the wrong type. */
bool arguments_read(Arguments *arguments, msgpack_object_map map, Error *error);
/* The part of that which concerns the values that it already holds. */
bool arguments_check(Arguments *arguments, Error *error);
/* NULL if the key was left out or nil. */
const Value *arguments_find(const Arguments *arguments, const char *name);
bool arguments_has_nil(const Arguments *arguments, const char *name);

#endif
