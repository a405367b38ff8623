/* A scene as a manifest puts it in a world: how its coordinates become Footing's. It owns nothing.
 */
#ifndef FOOTING_BAKE_SITING_H
#define FOOTING_BAKE_SITING_H

#include "geometry/axes.h"
#include "scene/scene.h"

typedef struct {
    const Scene *scene;
    Axes own; /* from Footing's axes to the file's */
    double scale;
    Pose pose;
    Behaviour behaviour; /* the manifest's, in Footing's axes */
    unsigned overruled;  /* a bit for each tag that it stands in for */
} Siting;

static inline Vec3 siting_point(const Siting *siting, Vec3 point)
{
    return pose_apply(&siting->pose, axes_in(siting->own, vec3_scale(point, siting->scale)));
}

/* A transform that only turns and moves, as a pose whose own axes are its `axes`. */
Pose siting_pose(const Siting *siting, const Transform *rigid, Axes axes);
/* A node's pose without its scale. Its Y is the node's own axis that is up in the file. */
Pose siting_node(const Siting *siting, uint32_t node);
/* Fails, naming the node, for a corner that is not finite or is out of range. */
bool siting_triangle(const Siting *siting, const SceneTriangle *triangle, Vec3 corners[3],
                     Error *error);

/* The FACE_BLOCKS flags that these tags give. */
uint32_t tags_blocks(const Scene *scene, uint32_t tags);

#endif
