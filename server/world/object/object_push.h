/* Bodies against objects and each other: pushing, and telling of contacts. */
#ifndef FOOTING_WORLD_OBJECT_OBJECT_PUSH_H
#define FOOTING_WORLD_OBJECT_OBJECT_PUSH_H

#include "world/body/body.h"

/* Pushes whatever has a mass and is in the way of a move by `delta`. False if nothing gave way. */
bool push_ahead(World *world, Body *body, Vec2 delta);

/* Notes what stops the body now, or 0, and tells of it if that is new. */
void push_note_contact(World *world, Body *body, Id other);

#endif
