/* What assimp would read only in part, without a word. Each fails with the cause. */
#ifndef FOOTING_SCENE_ASSIMP_CHECKS_H
#define FOOTING_SCENE_ASSIMP_CHECKS_H

#include "scene/assimp/formats.h"

bool check_stl(const Import *import);
bool check_ply(const Import *import);
bool check_collada(const Import *import);
bool check_dxf(const Import *import);

#endif
