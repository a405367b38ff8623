/* Notes what a level's source files hold, before any cleaning, in the survey that `inspect` prints.
 */
#ifndef FOOTING_BAKE_SURVEYING_H
#define FOOTING_BAKE_SURVEYING_H

#include "bake/siting.h"
#include "space/level.h"

bool survey_triangle(Survey *survey, const Vec3 *corners, Error *error);
/* Its triangles, and its nodes' physics. */
bool survey_scene(Survey *survey, const Siting *siting, Error *error);
/* For once all the heightmaps are in. */
void survey_fields(Level *level);

#endif
