/* Bakes a model's collision mesh and footprint into the model, which owns the result. */
#ifndef FOOTING_BAKE_INTERIOR_INTERIOR_H
#define FOOTING_BAKE_INTERIOR_INTERIOR_H

#include "bake/siting.h"
#include "space/model.h"

/* Whether a scene's tags say that it has an interior. */
bool interior_is_tagged(const Scene *scene);

/* Leaves a model that has none as it is. A building with no `part` tags is all interior. `extent`
 * gets the box of the floors and the head room over them. */
bool interior_bake(const Siting *siting, bool is_building, double floor_normal, Model *model,
                   Box *extent, Error *error);

#endif
