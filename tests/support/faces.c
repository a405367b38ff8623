#include "tests/support/faces.h"

#include "bake/ground/ground.h"
#include "bake/surveying.h"

static bool bake_triangles(const Vec3 *corners, size_t count, Level *level, Error *error)
{
    if (count > MAX_TRIANGLES)
        return FAIL(error, ERROR_LIMIT, "more than %d triangles", MAX_TRIANGLES);
    for (size_t i = 0; i < 3 * count; i++)
        if (!vec3_within(corners[i], MAX_COORDINATE))
            return FAIL(error, ERROR_INVALID, "triangle %zu is out of range", i / 3);
    for (size_t i = 0; i < count; i++)
        survey_triangle(&level->survey, &corners[3 * i], error);
    return ground_bake(corners, NULL, count, &(Progress){0}, level, error);
}

Level *level_bake_triangles(const Vec3 *corners, size_t triangle_count, double gravity,
                            double slope_limit, Error *error)
{
    Level *level = level_create();
    if (level) {
        level->gravity = gravity;
        level->slope_limit = slope_limit;
    }
    if (level ? bake_triangles(corners, triangle_count, level, error) : FAIL_MEMORY(error))
        return level;
    level_release(level);
    return NULL;
}

Triangle space_face(const Space *space, size_t index)
{
    if (index < space->triangles.count)
        return space->triangles.items[index];
    const Field *field = space->fields.items;
    for (index -= space->triangles.count; index >= field_face_count(field); field++)
        index -= field_face_count(field);
    return field_face(field, (uint32_t)index / field_row_faces(field),
                      (uint32_t)index % field_row_faces(field));
}
