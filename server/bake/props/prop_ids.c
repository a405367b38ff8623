#include "bake/props/prop_ids.h"

#include "bake/hash_table.h"

/* Games store these ids, so this must never change. */
static int64_t id_of(const char *name, uint32_t occurrence)
{
    uint64_t hash = random_bits(&(Random){occurrence});
    for (; *name; name++)
        hash = random_bits(&(Random){hash ^ (uint8_t)*name});
    return -1 - (int64_t)(hash % (uint64_t)-LEAST_PROP_ID);
}

/* The slot of the prop with this id, or the free one where it belongs. */
static uint32_t *find_id(const HashTable *table, const Level *level, int64_t id)
{
    for (size_t slot = (size_t)id;; slot++) {
        uint32_t *number = &table->slots[slot & table->mask];
        if (!*number || level->props.items[*number - 1].id == id)
            return number;
    }
}

bool prop_ids_assign(Level *level, Error *error)
{
    HashTable table = hash_table(level->props.count);
    uint32_t *repeats = calloc(level->props.count + 1, sizeof *repeats); /* by a name's first */
    bool ok = table.slots && repeats;
    for (uint32_t i = 0; ok && i < level->props.count; i++) {
        Prop *prop = &level->props.items[i];
        prop->id = id_of(prop->name, 0);
        uint32_t *number = find_id(&table, level, prop->id);
        for (uint32_t first = *number; *number; number = find_id(&table, level, prop->id))
            prop->id = id_of(prop->name, ++repeats[first]);
        *number = i + 1;
    }
    free(table.slots);
    free(repeats);
    return ok || FAIL_MEMORY(error);
}
