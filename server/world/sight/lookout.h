/* Who is hidden from whom, tick after tick. An answer is kept for as long as both bodies stay
 * within the reaches that it was worked out for, and the cover that it leans on is unchanged. */
#ifndef FOOTING_WORLD_SIGHT_LOOKOUT_H
#define FOOTING_WORLD_SIGHT_LOOKOUT_H

#include "world/state/views.h"

typedef struct Lookout Lookout;

/* It serves one world. NULL without memory. */
Lookout *lookout_create(void);
void lookout_free(Lookout *lookout);

/* For each tick, before its questions. The world must not change until they are over. */
void lookout_begin(Lookout *lookout, const World *world);
/* Whether the body in the second slot stays out of the first's sight for all of the first's lag. It
 * is false when in doubt, as when the tick's work or memory has run out. */
bool lookout_hides(Lookout *lookout, size_t viewer, size_t other);

#endif
