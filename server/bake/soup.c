#include "bake/soup.h"

#include <stdlib.h>

#include "bake/limits.h"

bool soup_add(Soup *soup, Vec3 a, Vec3 b, Vec3 c, uint32_t flags, Error *error)
{
    if (soup->flags.count >= MAX_TRIANGLES)
        return FAIL_TOO_MANY_TRIANGLES(error);
    if (!vec3_within(a, MAX_COORDINATE) || !vec3_within(b, MAX_COORDINATE) ||
        !vec3_within(c, MAX_COORDINATE))
        return FAIL_TOO_FAR(error);
    return (ARRAY_PUSH(&soup->corners, a) && ARRAY_PUSH(&soup->corners, b) &&
            ARRAY_PUSH(&soup->corners, c) && ARRAY_PUSH(&soup->flags, flags)) ||
           FAIL_MEMORY(error);
}

bool soup_add_if_solid(Soup *soup, Vec3 a, Vec3 b, Vec3 c, uint32_t flags, Error *error)
{
    return !triangle_make(&(Triangle){0}, a, b, c) || soup_add(soup, a, b, c, flags, error);
}

void soup_free(Soup *soup)
{
    free(soup->corners.items);
    free(soup->flags.items);
    *soup = (Soup){0};
}
