/* A body as text that any world of any daemon can take in: base64 of a version, a checksum and its
 * motion. The checksum shows damage. It is no signature. */
#ifndef FOOTING_STORE_BODY_STATE_H
#define FOOTING_STORE_BODY_STATE_H

#include "world/world.h"

/* The caller frees it. NULL, with an error, if it fails. */
char *body_state_export(const World *world, Id id, Error *error);
/* Adds the body. `*id` is 0 for its own, and is then set. `position` is NULL for its own. */
bool body_state_import(World *world, const char *text, size_t size, Id *id, const Vec3 *position,
                       Error *error);

#endif
