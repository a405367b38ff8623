/* Copies what a scene says of its nodes' physics into a survey, for `inspect`. */
#ifndef FOOTING_SCENE_PHYSICS_LIST_H
#define FOOTING_SCENE_PHYSICS_LIST_H

#include "scene/scene.h"
#include "space/survey.h"

bool scene_list_physics(const Scene *scene, Survey *survey, Error *error);

#endif
