/* Turns a scene's physics into a level's props, and into triangles for its ground. */
#ifndef FOOTING_BAKE_PROPS_PHYSICS_H
#define FOOTING_BAKE_PROPS_PHYSICS_H

#include "bake/siting.h"
#include "bake/soup.h"
#include "space/level.h"

bool physics_bake(const Siting *siting, Level *level, Soup *ground, Error *error);
/* Fills a model's empty envelope. Sensors and occluders count only if it has nothing else. */
bool physics_bake_model(const Siting *siting, Model *model, Error *error);
/* Adds a prop that has no shapes yet. NULL, with an error, if it can't be. */
Prop *physics_add_prop(const Siting *siting, const ScenePhysics *physics,
                       const Behaviour *behaviour, Level *level, Error *error);

#endif
