/* A level's fixed buildings and buildable zones, from its manifest. The level owns them. */
#ifndef FOOTING_BAKE_SITES_H
#define FOOTING_BAKE_SITES_H

#include "scene/manifest.h"
#include "space/level.h"

/* The level has its ground, models and axes. */
bool sites_bake(const Manifest *manifest, Level *level, Error *error);

#endif
