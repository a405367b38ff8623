/* Buildings that come and go at run time. Placing one bakes nothing and leaves the level as it is,
 * so other worlds never see it. */
#ifndef FOOTING_WORLD_FRAME_BUILDING_H
#define FOOTING_WORLD_FRAME_BUILDING_H

#include "world/frame/frame.h"

/* `model` is the level's. It fails as `blocked` unless the footprint is inside a zone and clear of
 * buildings and solid objects, and every body in it has somewhere to go. */
bool building_place(World *world, Id id, const Model *model, Vec3 position, Quat rotation,
                    Error *error);
/* For one that was placed before a restart: only another building can keep it out. */
bool building_resume(World *world, Id id, const Model *model, Vec3 position, Quat rotation,
                     Error *error);
/* Sets the bodies and objects that were in it on the landscape. It may be a fixed one. */
bool building_remove(World *world, Id id, Error *error);
/* NULL, with an error, if there is none. */
Frame *building_find(const World *world, Id id, Error *error);
/* The building in a slot of ENTITY_FRAME, or NULL. */
const Frame *building_in_slot(const World *world, size_t slot);
/* The first zone that holds a footprint, or NULL. */
const Zone *building_zone(const Level *level, const Model *model, const Pose *pose);

/* Sets the height below which a body has left the world, from the level and the buildings. */
void world_find_abyss(World *world);

#endif
