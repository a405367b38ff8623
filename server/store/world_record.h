/* What is saved about a world itself: above all, which level its records belong to. It owns its
 * texts. A zeroed one is empty, and its owner calls world_record_free. */
#ifndef FOOTING_STORE_WORLD_RECORD_H
#define FOOTING_STORE_WORLD_RECORD_H

#include "store/fields.h"

typedef struct {
    char *key; /* in the journal: its name, unless a world that waits had that */
    char *name;
    /* It has the level of the world with the key `origin`. Without that, it has its own: as
     * `source` asks for it, or the one that the daemon was `given` under that name. Each may be
     * NULL. */
    char *origin, *source, *given;
    uint64_t serial; /* of two worlds with one name, the later has the greater */
    double history_ms;
    bool observe;
    bool is_transient; /* neither it nor anything in it is saved */
} WorldRecord;

void world_record_free(WorldRecord *record);
/* Copies them. False without memory, and then it is as it was. */
bool world_record_set_level(WorldRecord *record, const char *origin, const char *source,
                            const char *given);
/* All but the key. */
void world_record_write(Codec *codec, const WorldRecord *record);
/* Into one that has its key, and that as its name and `given`. Returns a fault, or NULL. */
const char *world_record_read(WorldRecord *record, const void *bytes, size_t size);

/* Whether it is just the world that the daemon was given under its name. */
static inline bool world_record_is_given(const WorldRecord *record)
{
    return !record->source && record->given && strcmp(record->given, record->name) == 0;
}

static inline bool world_record_comes_from(const WorldRecord *record, const char *key)
{
    return record->origin && strcmp(record->origin, key) == 0;
}

#endif
