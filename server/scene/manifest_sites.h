/* A manifest's `buildings` and `zones`. What is read belongs to the manifest. */
#ifndef FOOTING_SCENE_MANIFEST_SITES_H
#define FOOTING_SCENE_MANIFEST_SITES_H

#include "scene/json_file.h"
#include "scene/manifest.h"

/* Reads `position`, and `yaw` or `rotation`. */
bool manifest_get_placement(const cJSON *object, ManifestPlacement *placement, Error *error);
/* Fails unless the name is short and printable. `whose` is such as "a model's". */
bool manifest_check_name(const char *name, const char *whose, Error *error);
bool manifest_read_sites(const cJSON *root, Manifest *manifest, Error *error);

#endif
