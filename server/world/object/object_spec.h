/* An object's description: its defaults, its limits, and who owns its envelope and its texts. */
#ifndef FOOTING_WORLD_OBJECT_OBJECT_SPEC_H
#define FOOTING_WORLD_OBJECT_OBJECT_SPEC_H

#include "world/state/types.h"

#define MAX_USER_BYTES 1024

/* No shapes, at the origin, and otherwise as the protocol's defaults. */
ObjectSpec object_defaults(void);
void object_spec_take_behaviour(ObjectSpec *spec, const Behaviour *behaviour);
/* Makes each hull that has a mesh count as the one or the other, as its properties ask. */
void object_spec_choose_meshes(ObjectSpec *spec);
/* Fails, naming it, on the first value that is out of range. It doesn't look at the envelope. */
bool object_spec_check(const ObjectSpec *spec, Error *error);
/* `copy` is overwritten, and owns its envelope and texts. Without memory it owns nothing. */
bool object_spec_copy(ObjectSpec *copy, const ObjectSpec *spec);
void object_spec_free(ObjectSpec *spec);

#endif
