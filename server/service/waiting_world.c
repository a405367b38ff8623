#include "service/waiting_world.h"

#include <stdlib.h>

#include "store/history.h"
#include "store/ledger.h"

void waiting_world_free(WaitingWorld *world)
{
    world_record_free(&world->record);
    records_free(&world->records);
    free(world->reason);
}

void waiting_world_count_things(WaitingWorld *world)
{
    RecordCursor cursor = {0};
    world->things = 0;
    for (Record record; records_next(&world->records, &cursor, &record);)
        world->things += !record_is_history(record) && record_is_the_games(record);
}

void waiting_world_explain(WaitingWorld *world, const char *reason)
{
    free(world->reason);
    world->reason = reason ? strdup(reason) : NULL;
}

const char *waiting_world_reason(const WaitingWorld *world)
{
    return world->reason ? world->reason : "another world has its name";
}

bool waiting_world_matters(const WaitingWorld *world)
{
    return world->things > 0 || world->record.observe || world->record.history_ms > 0 ||
           !world_record_is_given(&world->record);
}

/* What was made or loaded under a name was meant to take the place of a level given under it. */
bool world_record_precedes(const WorldRecord *first, const WorldRecord *second)
{
    bool is_given = world_record_is_given(first);
    return is_given != world_record_is_given(second) ? !is_given : first->serial > second->serial;
}

WaitingWorld *waiting_with_key(const WaitingWorlds *worlds, const char *key)
{
    for (size_t i = worlds->count; key && i-- > 0;)
        if (strcmp(worlds->items[i].record.key, key) == 0)
            return &worlds->items[i];
    return NULL;
}

WaitingWorld *waiting_with_name(const WaitingWorlds *worlds, Text name)
{
    WaitingWorld *best = NULL;
    for (size_t i = 0; i < worlds->count; i++) {
        WaitingWorld *world = &worlds->items[i];
        if (text_is(name, world->record.name) &&
            (!best || world_record_precedes(&world->record, &best->record)))
            best = world;
    }
    return best;
}

WaitingWorld waiting_take(WaitingWorlds *worlds, WaitingWorld *world)
{
    WaitingWorld taken = *world;
    *world = worlds->items[--worlds->count];
    return taken;
}
