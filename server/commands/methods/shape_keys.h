/* Envelopes on the wire. There a cylinder or a capsule stands on its offset, where a Shape is
 * centred, and sizes are along the wire's axes. */
#ifndef FOOTING_COMMANDS_METHODS_SHAPE_KEYS_H
#define FOOTING_COMMANDS_METHODS_SHAPE_KEYS_H

#include "commands/call.h"

/* clang-format off */
#define ENVELOPE_KEYS {"shapes", KEY_LIST, OPTIONAL}, {"model", KEY_TEXT, OPTIONAL}
#define SIZE_KEYS     {"radius", KEY_NUMBER, OPTIONAL}, {"height", KEY_NUMBER, OPTIONAL}, \
                      {"half_extents", KEY_VECTOR, OPTIONAL}
#define RESIZE_KEYS   SIZE_KEYS, {"scale", KEY_SCALE, OPTIONAL}, {"shape", KEY_COUNT, OPTIONAL}
/* clang-format on */

static inline bool call_has_envelope(const Call *call)
{
    return call_has(call, "shapes") || call_has(call, "model");
}

/* Fills an empty envelope from ENVELOPE_KEYS. The caller frees it, also after a failure. */
bool read_envelope(const Call *call, Envelope *envelope);
/* Changes the shape that RESIZE_KEYS name, if the call has any. */
bool resize_envelope(const Call *call, Envelope *envelope);
/* Writes `shapes`, in a form that read_envelope takes, hulls apart. */
void describe_envelope(Map *map, const Envelope *envelope);

#endif
