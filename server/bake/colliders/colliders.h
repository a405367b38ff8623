/* What is solid in a scene whose file declares its colliders, or whose manifest overrules it. The
 * scene keeps all that is added to it. */
#ifndef FOOTING_BAKE_COLLIDERS_COLLIDERS_H
#define FOOTING_BAKE_COLLIDERS_COLLIDERS_H

#include "scene/manifest.h"
#include "scene/scene.h"
#include "space/bake_report.h"

typedef enum {
    AS_GROUND,   /* triangles, and physics for what moves or senses */
    AS_INTERIOR, /* only triangles */
    AS_ENVELOPE, /* only physics */
} ColliderUse;

/* Whether the scene's own physics decide, so that its triangles don't collide in a level. */
static inline bool colliders_are_physics(const Scene *scene, const ManifestFile *file)
{
    return scene->physics.count > 0 && file->colliders == COLLIDERS_AUTO;
}

/* Replaces the scene's triangles and physics with those that are solid, and tells the survey why.
 * A scene that declares nothing stays as it is. `scale` makes metres of its units. */
bool colliders_apply(Scene *scene, const ManifestFile *file, double scale, ColliderUse use,
                     Survey *survey, Error *error);

#endif
