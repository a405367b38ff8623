/* Envelopes on the wire. There a cylinder or a capsule stands on its offset, where a Shape is
 * centred, and sizes are along the wire's axes. */
#ifndef FOOTING_COMMANDS_METHODS_SHAPE_KEYS_H
#define FOOTING_COMMANDS_METHODS_SHAPE_KEYS_H

#include "commands/call.h"

static inline bool call_has_envelope(const Call *call)
{
    return call_has(call, "shapes") || call_has(call, "model");
}

/* Fills an empty envelope from `shapes` or `model`. The caller frees it, also after a failure. */
bool read_envelope(const Call *call, Envelope *envelope);
/* Changes the shape at the index `shape`, if the call gives any size. */
bool resize_envelope(const Call *call, Envelope *envelope);
/* Writes `shapes`, in a form that read_envelope takes, but for hulls and meshes. */
void describe_envelope(Map *map, const Envelope *envelope);

#endif
