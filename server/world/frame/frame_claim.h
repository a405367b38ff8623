/* Rows near frames that move. A row's `parent` says only how to read its coordinates: it is judged
 * in the frame that the body stands in or took off from, by the usual rules. A player sees moving
 * frames late, so a claim stands if it does against the poses of any time that it can be seeing. */
#ifndef FOOTING_WORLD_FRAME_FRAME_CLAIM_H
#define FOOTING_WORLD_FRAME_FRAME_CLAIM_H

#include "world/body/draft.h"

/* Each runs the draft's row, whose vector is in `named`, and lets the body board or leave. A claim
 * is false, and not judged, if a vehicle that the body saw late has run into it since. */
__attribute__((nonnull)) bool frame_claim(Draft *draft, const Frame *named);
void frame_walk(Draft *draft, const Frame *named);

#endif
