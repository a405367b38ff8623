/* Fingerprints of what a world did that no result shows. Recordings store them, so neither their
 * arithmetic nor the numbers of event types, rules and entity kinds may change. They hold no
 * memory. */
#ifndef FOOTING_SERVICE_DIGEST_H
#define FOOTING_SERVICE_DIGEST_H

#include "world/world.h"

/* At most MAX_ID, so that any reader of MessagePack holds it. */
typedef int64_t Digest;

/* Starts from 0, and depends on the order of the events. */
Digest digest_event(Digest before, const Event *event);
/* Of every entity of the first `kinds` kinds, whatever its slot. */
Digest digest_placements(const World *world, int64_t kinds);

#endif
