#include "tests/support/places.h"
#include "tests/support/faces.h"

#include <stdlib.h>

bool places_open(Places *places, const Level *level)
{
    return places_open_space(places, &level->ground);
}

bool places_open_space(Places *places, const Space *space)
{
    *places = (Places){space, NULL, space_face_count(space)};
    places->area_up_to = calloc(places->count + 1, sizeof(double));
    double area = 0;
    for (size_t i = 0; places->area_up_to && i < places->count; i++) {
        const Triangle made = space_face(places->space, i), *face = &made;
        if (face->flags & FACE_FLOOR)
            area += vec3_length(vec3_cross(vec3_sub(face->b, face->a), vec3_sub(face->c, face->a)));
        places->area_up_to[i] = area;
    }
    if (area == 0)
        places_free(places);
    return area > 0;
}

void places_free(Places *places)
{
    free(places->area_up_to);
    places->area_up_to = NULL;
}

Vec3 places_pick(const Places *places, Random *random)
{
    size_t low = 0, high = places->count - 1;
    double area = random_between(random, 0, places->area_up_to[high]);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (places->area_up_to[middle] > area)
            high = middle;
        else
            low = middle + 1;
    }
    const Triangle made = space_face(places->space, low), *face = &made;
    Vec3 on_edge = vec3_lerp(face->b, face->c, random_between(random, 0, 1));
    return vec3_lerp(face->a, on_edge, sqrt(random_between(random, 0, 1)));
}

bool places_spawn(const Places *places, Random *random, World *world, Id id,
                  const BodySettings *settings, BodyView *view)
{
    Error error;
    for (int tries = 0; tries < 1000; tries++)
        if (body_spawn(world, id, places_pick(places, random), 0, settings, &error))
            return body_get(world, id, view, &error);
    return false;
}
