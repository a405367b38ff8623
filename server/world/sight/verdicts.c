#include "world/sight/verdicts.h"

#include <stdlib.h>

#include "base/random.h"

#define LEAST_SIZE 64
#define MOST_SIZE ((size_t)1 << 19)

static SightVerdict *place_of(const Verdicts *verdicts, uint64_t key)
{
    size_t i = (size_t)random_bits(&(Random){key}) & (verdicts->size - 1);
    while (verdicts->table[i].key && verdicts->table[i].key != key)
        i = (i + 1) & (verdicts->size - 1);
    return &verdicts->table[i];
}

SightVerdict *verdicts_find(Verdicts *verdicts, uint64_t key, uint32_t round)
{
    SightVerdict *verdict = verdicts->table ? place_of(verdicts, key) : NULL;
    if (!verdict || !verdict->key)
        return NULL;
    verdict->asked = round;
    return verdict;
}

static bool is_wanted(const SightVerdict *verdict, uint32_t round)
{
    return verdict->key && round - verdict->asked <= 1;
}

/* Leaves it at most half full. If that would be too large, it begins again. */
static bool rebuild(Verdicts *verdicts, uint32_t round)
{
    Verdicts next = {.size = LEAST_SIZE};
    for (size_t i = 0; i < verdicts->size; i++)
        next.count += is_wanted(&verdicts->table[i], round);
    next.count = 2 * next.count > MOST_SIZE ? 0 : next.count;
    while (next.size < 2 * next.count)
        next.size *= 2;
    next.table = calloc(next.size, sizeof *next.table);
    if (!next.table)
        return false;
    for (size_t i = 0; next.count && i < verdicts->size; i++)
        if (is_wanted(&verdicts->table[i], round))
            *place_of(&next, verdicts->table[i].key) = verdicts->table[i];
    free(verdicts->table);
    *verdicts = next;
    return true;
}

SightVerdict *verdicts_keep(Verdicts *verdicts, SightVerdict verdict)
{
    if (4 * verdicts->count >= 3 * verdicts->size && !rebuild(verdicts, verdict.round))
        return NULL;
    SightVerdict *place = place_of(verdicts, verdict.key);
    verdicts->count += !place->key;
    *place = verdict;
    return place;
}

void verdicts_free(Verdicts *verdicts)
{
    free(verdicts->table);
}
