/* Methods that act on one thing, or on each of a list of them. */
#ifndef FOOTING_COMMANDS_BATCH_H
#define FOOTING_COMMANDS_BATCH_H

#include "commands/call.h"

typedef struct {
    /* The key of the list. Its items are maps of `keys`; or ids, if `keys` is only `id`. */
    const char *list;
    Handler *handle;
    Handler *check;  /* finds what is wrong with an item whatever the world holds; or NULL */
    const Key *keys; /* of one item; ends with a NULL name */
} Batch;

/* Declares the list and the keys of one item, all as optional. */
void batch_declare(const Batch *batch, Arguments *arguments);
/* Handles the call as one item. With the list, it checks every item first, and then answers with
 * `results`: each item's own, or its `id` and `error`. */
bool batch_run(const Batch *batch, Call *call);

#endif
