/* Adds, moves and removes frames. */
#ifndef FOOTING_WORLD_FRAME_FRAME_H
#define FOOTING_WORLD_FRAME_FRAME_H

#include "world/state/lookup.h"

/* It is part of a broad phase's keys, which have 20 bits for it. */
#define MAX_FRAMES 1000000

/* A new frame with its elevators, which the mover sees at once. NULL, with an error, if its id is
 * taken or memory runs out. It tells nobody, and moves nothing out of its way. */
Frame *frame_add(World *world, Id id, FrameKind kind, const Model *model, Frame *parent,
                 Vec3 position, Quat rotation, Error *error);
/* Moves a vehicle or an elevator, with all that is in it, whatever is in the way. After a jump it
 * has no velocity, and no claim is judged against where it was. */
void frame_move(World *world, Frame *frame, Vec3 position, Quat rotation, bool jumps);
/* Nothing may be in it, or remember one of its surfaces. Its elevators go too. */
void frame_remove(World *world, Frame *frame);
/* Only its memory, for a world that ends. It may be NULL. */
void frame_free(Frame *frame);
size_t frame_count(const World *world, FrameKind kind);
/* Of a slot of ENTITY_FRAME; NULL if it is free. */
const Frame *frame_in_slot(const World *world, size_t slot);

#endif
