/* Saved worlds that are not served, since their level is missing or another world has their name.
 * The list owns them, and a pointer to one is good until it next changes. */
#ifndef FOOTING_SERVICE_WAITING_WORLD_H
#define FOOTING_SERVICE_WAITING_WORLD_H

#include "store/records.h"
#include "store/world_record.h"
#include "wire/text.h"

typedef struct {
    WorldRecord record;
    Records records;
    size_t things; /* how many of those hold anything of the game's */
    char *reason;  /* or NULL, if another world has its name */
    bool is_invalid;
} WaitingWorld;

typedef ARRAY(WaitingWorld) WaitingWorlds;

void waiting_world_free(WaitingWorld *world);
void waiting_world_count_things(WaitingWorld *world);
void waiting_world_explain(WaitingWorld *world, const char *reason);
const char *waiting_world_reason(const WaitingWorld *world);
/* False for a level that was served once, and in which the game did nothing. */
bool waiting_world_matters(const WaitingWorld *world);

/* Of two worlds with one name, whether the first has the better claim to it. */
bool world_record_precedes(const WorldRecord *first, const WorldRecord *second);

/* These are NULL if there is none. */
WaitingWorld *waiting_with_key(const WaitingWorlds *worlds, const char *key);
WaitingWorld *waiting_with_name(const WaitingWorlds *worlds, Text name);
/* The caller then owns it. */
WaitingWorld waiting_take(WaitingWorlds *worlds, WaitingWorld *world);

#endif
