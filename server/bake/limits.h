/* The refusals of a level that is too large, which several steps of baking share. */
#ifndef FOOTING_BAKE_LIMITS_H
#define FOOTING_BAKE_LIMITS_H

#include "space/space.h"

#define FAIL_TOO_FAR(error)                                                                        \
    FAIL(error, ERROR_LIMIT, "it reaches more than %g km from the origin", MAX_COORDINATE / 1000)
#define FAIL_TOO_MANY_TRIANGLES(error)                                                             \
    FAIL(error, ERROR_LIMIT, "the world has more than %d triangles", MAX_TRIANGLES)

static inline bool check_in_range(Box box, Error *error)
{
    return (vec3_within(box.min, MAX_COORDINATE) && vec3_within(box.max, MAX_COORDINATE)) ||
           FAIL_TOO_FAR(error);
}

#endif
