/* A space's fields as surfaces, joined with each other and with its landscape meshes. */
#ifndef FOOTING_BAKE_GROUND_LANDSCAPE_H
#define FOOTING_BAKE_GROUND_LANDSCAPE_H

#include "bake/ground/seams.h"

/* Patches whose edges are this near, in metres, are one piece of ground. */
#define JOIN_WIDTH 0.015

/* Finds the face with all of `flags` at a place that is nearest to its height. */
bool ground_nearest(const Space *space, Vec3 place, uint32_t flags, Triangle *face, double *height);
/* Finds the landscape's face at `reach` metres outside a point on a border, or inside if that is
 * negative, and how far its plane passes above that point. */
bool ground_beside(const Space *space, const Border *border, double part, double reach,
                   Triangle *face, double *rise);

/* The triangles' surfaces are numbered, and these are their borders. Adds the fields', and numbers
 * all of them again. False without memory. */
bool landscape_join(Space *space, Borders *borders, const Progress *progress);
/* Adds the fields' faces to the sizes of the listed surfaces. False without memory. */
bool landscape_measure(Space *space);

#endif
