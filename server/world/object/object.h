/* Objects: sets of shapes that come, move and go at any time. The world owns them. */
#ifndef FOOTING_WORLD_OBJECT_OBJECT_H
#define FOOTING_WORLD_OBJECT_OBJECT_H

#include "geometry/convex.h"
#include "world/collide/shape_cast.h"
#include "world/collide/trace.h"
#include "world/object/object_spec.h"

/* These two copy the spec. A body in the way is moved clear, with an event; if one has nowhere
 * to go, the call fails as `blocked`. */
bool object_add(World *world, Id id, const ObjectSpec *spec, Error *error);
bool object_set(World *world, Id id, const ObjectSpec *spec, Error *error);
bool object_remove(World *world, Id id, Error *error);
/* NULL, with an error, if there is none. It is good until the next add or remove. */
Object *object_find(const World *world, Id id, Error *error);

/* For this layer: puts it at a pose to which the way is clear. It tells the sensors on that way,
 * and wakes what rested on it. */
void object_shift(World *world, Object *object, Vec3 position, Quat rotation);

/* The same for a move or a push, which may wake it. False if that is where it was. */
bool object_arrive(World *world, Object *object, Vec3 position, Quat rotation);
/* Tells of a contact, if it is a new one. */
void object_tell_contact(World *world, Object *object, ShapeHit stop);

/* Whether a body is near enough to step on to where it has been. */
bool object_is_seen(const World *world, const Object *object);

/* Wakes the objects and bodies that may have rested on something that was in that box. */
void objects_disturb(World *world, const Frame *frame, Box vacated);

#endif
