/* One call, as its handler sees it. The keys were checked against the method's table before the
 * handler runs, so reading one can't fail. Everything here is borrowed for the call. */
#ifndef FOOTING_COMMANDS_CALL_H
#define FOOTING_COMMANDS_CALL_H

#include "service/service.h"
#include "wire/keys.h"

typedef struct {
    Service *service;
    Peer *peer;         /* NULL where notifications can't be sent */
    Instance *instance; /* the one that the key `world` names, if it was given */
    World *world;       /* that instance's */
    Arguments arguments;
    Map result; /* with its vectors in that instance's axes */
    Error *error;
    bool in_batch; /* it is one item of a list */
} Call;

/* False once it has set the error, and then it has changed nothing. */
typedef bool Handler(Call *call);

static inline bool call_has(const Call *call, const char *key)
{
    return arguments_find(&call->arguments, key) != NULL;
}

/* Whether the call has that list in place of the key `single`. Go packs an empty slice as nil, so
 * without `single` a nil counts. */
static inline bool call_has_list(const Call *call, const char *list, const char *single)
{
    return call_has(call, list) ||
           (!call_has(call, single) && arguments_has_nil(&call->arguments, list));
}

/* Makes `inner` the same call, but with the keys of a map within it, checked against `keys`, which
 * ends with a NULL name. */
bool call_enter(const Call *call, const Value *map, const Key *keys, Call *inner);

bool call_flag(const Call *call, const char *key, bool otherwise);
int64_t call_integer(const Call *call, const char *key, int64_t otherwise);
double call_number(const Call *call, const char *key, double otherwise);
/* The place of its text among `words`, which hold all that the schema allows for the key. */
size_t call_choice(const Call *call, const char *key, const char *const *words, size_t otherwise);
/* These are empty or zero for a key that was left out. A vector comes in Footing's own axes. */
Text call_text(const Call *call, const char *key);
Vec3 call_vector(const Call *call, const char *key);
msgpack_object_array call_list(const Call *call, const char *key);

static inline Id call_id(const Call *call)
{
    return call_integer(call, "id", 0);
}

/* For a call that has set them: the values of its keys then no longer follow the level. */
bool call_keep_keys(const Call *call);
/* For a call that has added something: with the key `transient`, it is never saved. */
bool call_note_transient(const Call *call, Id id);
/* For a call that found nothing to remove: true if a saved record of that kind waited instead. */
bool call_remove_waiting(const Call *call, RecordKind kind);

/* The one that the key `model` names. NULL, with an error, if the level has none. */
const Model *call_model(const Call *call);
/* Fails if the world's `count` of those things has reached `most`, which is
 * limits.THINGS_per_world. */
bool call_may_add(const Call *call, const char *things, size_t count, size_t most);
/* The key `limit`, which may be at most `most`, and is that if it was left out. */
bool call_limit(const Call *call, size_t most, const char *most_name, size_t *limit);
#define CALL_LIMIT(call, name, limit) call_limit(call, (call)->service->limits.name, #name, limit)

#endif
