/* The table of methods, which comes from protocol/schema.json, and the way to call them from any
 * transport. */
#ifndef FOOTING_COMMANDS_TABLE_H
#define FOOTING_COMMANDS_TABLE_H

#include "commands/batch.h"

typedef struct {
    const char *name;
    Handler *handle;
    const Batch *batch; /* in place of `handle`; it brings keys of its own */
    const Key *keys;    /* ends with a NULL name */
    /* A call with the key `world` goes into that world's recording unless this is set: for one that
     * depends on connections, or whose whole effect is recorded as ticks or as the end. */
    bool unrecorded;
    /* It changes what is saved, so its answer waits for `service->unsaved`. */
    bool saved;
    bool anywhere; /* any node answers it, so its world is not looked up for it */
    bool internal; /* no client can call it */
} Method;

/* Ends with a NULL name. */
extern const Method METHODS[];

/* NULL if there is none. */
const Method *method_find(Text name);

/* Every key that it takes. */
void method_declare_keys(const Method *method, Arguments *arguments);

/* Replaces what `result` holds with the packed result, a map. `peer` may be NULL. */
bool method_call(Service *service, Peer *peer, Text name, msgpack_object_map keys, Writer *result,
                 Error *error);

#endif
