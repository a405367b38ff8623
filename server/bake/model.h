/* Turns a scene into a model, part by part. */
#ifndef FOOTING_BAKE_MODEL_H
#define FOOTING_BAKE_MODEL_H

#include "bake/siting.h"
#include "space/model.h"

/* Fills in a model that has only its name. Its level frees it, even after a failure. */
bool model_bake(const Siting *siting, bool is_building, double floor_normal, Model *model,
                Error *error);

#endif
