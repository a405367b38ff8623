/* What assimp would read only in part, without a word. Each fails with the cause. */
#ifndef FOOTING_SCENE_ASSIMP_CHECKS_H
#define FOOTING_SCENE_ASSIMP_CHECKS_H

#include "scene/assimp/formats.h"

bool check_stl(Import *import);
bool check_ply(Import *import);
bool check_collada(Import *import);
bool check_dxf(Import *import);
bool check_x3d(Import *import);

/* Where the value of an attribute starts, in the XML tag that starts at `tag`, or NULL. */
const char *xml_attribute(const char *tag, const char *name);

#endif
