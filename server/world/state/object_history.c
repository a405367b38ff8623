#include "world/state/object_history.h"

#include <stdlib.h>

#define LEAST_SLOTS 4

static void forget_oldest(ObjectHistory *history)
{
    uint32_t slot = history->oldest;
    PastObject *past = &history->entries.items[slot - 1];
    if (past->owns_envelope)
        envelope_free(&past->envelope);
    broad_phase_file(&history->near, slot - 1, 0);
    history->effect_count -= past_has_effect(past);
    history->oldest = past->next;
    past->next = history->free;
    history->free = slot;
}

void object_history_tend(ObjectHistory *history, double before_ms)
{
    while (history->oldest && history->entries.items[history->oldest - 1].until_ms < before_ms)
        forget_oldest(history);
    size_t wanted = (size_t)clamp(2 * (double)history->near.count, LEAST_SLOTS, MAX_PAST_OBJECTS);
    if (wanted <= history->entries.count || !ARRAY_RESERVE(&history->entries, wanted) ||
        !broad_phase_reserve(&history->near, wanted))
        return;
    while (history->entries.count < wanted) {
        history->entries.items[history->entries.count++].next = history->free;
        history->free = (uint32_t)history->entries.count;
    }
}

void object_history_add(ObjectHistory *history, uint32_t frame, PastObject past)
{
    if (!history->free && history->oldest)
        forget_oldest(history);
    uint32_t slot = history->free;
    if (!slot) {
        if (past.owns_envelope)
            envelope_free(&past.envelope);
        return;
    }
    history->free = history->entries.items[slot - 1].next;
    history->effect_count += past_has_effect(&past);
    past.next = 0;
    history->entries.items[slot - 1] = past;
    *(history->oldest ? &history->entries.items[history->newest - 1].next : &history->oldest) =
        slot;
    history->newest = slot;
    broad_phase_file(&history->near, slot - 1, broad_phase_key_for(frame, past.bounds));
}

void object_history_free(ObjectHistory *history)
{
    while (history->oldest)
        forget_oldest(history);
    free(history->entries.items);
    broad_phase_free(&history->near);
}
