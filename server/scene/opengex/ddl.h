/* An OpenDDL document as a tree of structures. It owns its arrays and borrows its source text. */
#ifndef FOOTING_SCENE_OPENGEX_DDL_H
#define FOOTING_SCENE_OPENGEX_DDL_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

#define DDL_MAX_BYTES (1U << 30)
#define DDL_MAX_DEPTH 1000
#define DDL_MAX_STRUCTURES 20000000 /* with their properties */
#define DDL_MAX_PROPERTIES 256      /* of one structure */
#define DDL_MAX_VALUES 200000000

typedef enum {
    DDL_STRUCTURE, /* it holds other structures; the rest hold values */
    DDL_BOOL,
    DDL_SIGNED,
    DDL_UNSIGNED,
    DDL_REAL,
    DDL_STRING,
    DDL_REF,
    DDL_TYPE,
    DDL_BASE64
} DdlKind;

/* A stretch of the source. */
typedef struct {
    uint32_t at, length;
} DdlWord;

/* Types and base64 are checked but not kept. */
typedef union {
    double number; /* a bool is 0 or 1 */
    uint32_t text; /* where a string or a reference starts in `text`; the null reference is "" */
} DdlValue;

/* Each is followed in the array by its properties, and then by all that it holds. */
typedef struct {
    DdlWord word; /* its identifier, its data type, or a property's key */
    DdlWord name; /* with the $ or %, or empty */
    DdlKind kind;
    uint32_t parent, property_count;
    uint32_t span;               /* how far on its next sibling is */
    uint32_t first_value, count; /* sub-arrays lie end to end */
    uint32_t width;              /* of a sub-array, or 0 */
} DdlItem;

typedef struct {
    const char *text;
    uint32_t length;
    uint32_t scope; /* the item that holds a local name; 0 for a global one */
    uint32_t item;
} DdlName;

typedef struct {
    const char *source;
    ARRAY(DdlItem) items; /* the first stands for the file */
    ARRAY(DdlValue) values;
    ARRAY(char) text;
    ARRAY(DdlName) names; /* sorted */
    Error *error;         /* where every function here reports */
} Ddl;

/* `source` has a NUL after its `size` bytes. The caller frees the document, even after a failure.
 */
bool ddl_parse(Ddl *ddl, const char *source, size_t size, Error *error);
void ddl_sort_names(Ddl *ddl);
void ddl_free(Ddl *ddl);

/* Puts the line and column of that byte of the source before the error's message. */
void ddl_locate(const Ddl *ddl, size_t at);
#define DDL_FAIL_AT(ddl, at, ...) (error_set((ddl)->error, __VA_ARGS__), ddl_locate(ddl, at), false)
#define DDL_FAIL(ddl, item, ...) DDL_FAIL_AT(ddl, (item)->word.at, ERROR_INVALID, __VA_ARGS__)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DDL_EACH(child, item)                                                                      \
    for (const DdlItem *child = (item) + 1 + (item)->property_count;                               \
         child < (item) + (item)->span; child += child->span)
/* NOLINTEND(bugprone-macro-parentheses) */

bool ddl_is(const Ddl *ddl, const DdlItem *item, const char *word);
/* These give the first that fits, or NULL; also for an `item` that is NULL. */
const DdlItem *ddl_child(const Ddl *ddl, const DdlItem *item, const char *word);
const DdlItem *ddl_data(const DdlItem *item);

/* The text of the first value, or NULL unless `data` holds strings. */
const char *ddl_string(const Ddl *ddl, const DdlItem *data);
/* The values, or NULL unless `data` holds numbers, and at least one. */
const DdlValue *ddl_numbers(const Ddl *ddl, const DdlItem *data);
/* Copies the numbers that `item` holds, and fails unless there are `count`, all finite. */
bool ddl_read_numbers(const Ddl *ddl, const DdlItem *item, size_t count, double *numbers);

/* A property's value: `otherwise` if it is absent, and "" or NaN if it is of another kind. */
const char *ddl_text_property(const Ddl *ddl, const DdlItem *item, const char *key,
                              const char *otherwise);
double ddl_number_property(const Ddl *ddl, const DdlItem *item, const char *key, double otherwise);

/* Finds what the reference in `item` names, or NULL for `null`. Fails unless there is just one. */
bool ddl_follow(const Ddl *ddl, const DdlItem *item, const DdlItem **target);

#endif
