/* Loose triangles, as they are gathered from a level's files. A soup owns its arrays; a zeroed one
 * is empty. */
#ifndef FOOTING_BAKE_SOUP_H
#define FOOTING_BAKE_SOUP_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "geometry/vec.h"

typedef struct {
    ARRAY(Vec3) corners;   /* three a triangle */
    ARRAY(uint32_t) flags; /* one a triangle */
} Soup;

bool soup_add(Soup *soup, Vec3 a, Vec3 b, Vec3 c, uint32_t flags, Error *error);
/* The same, but passes over a triangle that has no area. */
bool soup_add_if_solid(Soup *soup, Vec3 a, Vec3 b, Vec3 c, uint32_t flags, Error *error);
void soup_free(Soup *soup);

#endif
