/* What a world reports to whoever saves it. Each change to an entity marks its slot until the mark
 * is taken, and goes at once to the watcher if there is one. Some reports change nothing. */
#ifndef FOOTING_WORLD_STATE_CHANGES_H
#define FOOTING_WORLD_STATE_CHANGES_H

#include "world/state/views.h"

/* It must not call back into the world. An id may be reported many times. */
typedef void ChangeWatcher(void *context, Id id, bool removed);
/* It may be NULL. */
void world_watch(World *world, ChangeWatcher *watcher, void *context);

/* The first marked slot from `slot` on, or the number of slots if there is none. */
size_t world_next_changed(const World *world, EntityKind kind, size_t slot);
/* Clears a slot's mark, and says whether it had one. */
bool world_take_change(World *world, EntityKind kind, size_t slot);
void world_clear_changes(World *world);

/* 0 for a free slot. */
Id world_id_in_slot(const World *world, EntityKind kind, size_t slot);
/* False if nothing has that id. */
bool world_slot_of(const World *world, Id id, EntityKind *kind, size_t *slot);

#endif
