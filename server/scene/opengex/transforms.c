/* OpenGEX's four ways to place a node. */
#include <string.h>

#include "scene/opengex/opengex.h"

/* 0 to 2 for "x" to "z", or else -1. */
static int axis_named(const char *kind)
{
    return kind[0] >= 'x' && kind[0] <= 'z' && !kind[1] ? kind[0] - 'x' : -1;
}

bool ogex_read_matrix(const Ddl *ddl, const DdlItem *item, Transform *transform)
{
    static const struct {
        uint32_t count;
        int rows;
        bool moves; /* whether its last column is a translation */
    } layouts[] = {{16, 4, true}, {12, 3, true}, {9, 3, false}, {6, 2, true}, {4, 2, false}};
    const DdlItem *data = ddl_data(item);
    for (size_t i = 0; data && i < COUNT_OF(layouts); i++) {
        double numbers[16];
        if (data->count != layouts[i].count)
            continue;
        if (!ddl_read_numbers(ddl, item, data->count, numbers))
            return false;
        int rows = layouts[i].rows, columns = (int)data->count / rows;
        *transform = TRANSFORM_IDENTITY;
        for (int column = 0; column < columns; column++)
            for (int row = 0; row < rows && row < 3; row++)
                transform->m[row][layouts[i].moves && column == columns - 1 ? 3 : column] =
                    numbers[column * rows + row];
        return true;
    }
    return DDL_FAIL(ddl, item, "expected a matrix of 16, 12, 9, 6 or 4 numbers");
}

/* Sets all three numbers, or the one that the structure's kind names. */
static bool read_components(const Ddl *ddl, const DdlItem *item, double numbers[3])
{
    const char *kind = ddl_text_property(ddl, item, "kind", "xyz");
    int axis = axis_named(kind);
    if (axis >= 0)
        return ddl_read_numbers(ddl, item, 1, &numbers[axis]);
    if (strcmp(kind, "xyz") != 0)
        return DDL_FAIL(ddl, item, "kind must be x, y, z or xyz, not \"%.100s\"", kind);
    return ddl_read_numbers(ddl, item, 3, numbers);
}

static bool read_transform(const Ogex *ogex, const DdlItem *item, Transform *transform)
{
    return ogex_read_matrix(&ogex->ddl, item, transform);
}

static bool read_translation(const Ogex *ogex, const DdlItem *item, Transform *transform)
{
    double by[3] = {0, 0, 0};
    bool ok = read_components(&ogex->ddl, item, by);
    *transform = TRANSFORM_IDENTITY;
    for (int row = 0; row < 3; row++)
        transform->m[row][3] = by[row];
    return ok;
}

static bool read_scale(const Ogex *ogex, const DdlItem *item, Transform *transform)
{
    double by[3] = {1, 1, 1};
    bool ok = read_components(&ogex->ddl, item, by);
    *transform = transform_scaling(vec3(by[0], by[1], by[2]));
    return ok;
}

/* The quaternion may have any length. One with none, like a turn about no axis, turns nothing. */
static Transform turning(Vec3 vector, double scalar)
{
    double square = vec3_dot(vector, vector) + scalar * scalar;
    Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; square > 0 && i < 3; i++) {
        Vec3 across = vec3_scale(vec3_cross(vector, axes[i]), 2 / square);
        axes[i] =
            vec3_add(axes[i], vec3_add(vec3_scale(across, scalar), vec3_cross(vector, across)));
    }
    return transform_from_columns(axes[0], axes[1], axes[2], vec3(0, 0, 0));
}

static bool read_rotation(const Ogex *ogex, const DdlItem *item, Transform *transform)
{
    const char *kind = ddl_text_property(&ogex->ddl, item, "kind", "axis");
    bool is_quaternion = strcmp(kind, "quaternion") == 0;
    int named = axis_named(kind);
    if (named < 0 && !is_quaternion && strcmp(kind, "axis") != 0)
        return DDL_FAIL(&ogex->ddl, item,
                        "kind must be x, y, z, axis or quaternion, not \"%.100s\"", kind);
    double n[4] = {0, named == 0, named == 1, named == 2};
    if (!ddl_read_numbers(&ogex->ddl, item, named < 0 ? 4 : 1, n))
        return false;
    Vec3 axis = vec3(n[1], n[2], n[3]);
    double half = n[0] * ogex->radians / 2;
    *transform = is_quaternion
                     ? turning(vec3(n[0], n[1], n[2]), n[3])
                     : turning(vec3_scale(axis, sin(half)), vec3_length(axis) * cos(half));
    return true;
}

static const struct {
    const char *word;
    bool (*read)(const Ogex *ogex, const DdlItem *item, Transform *transform);
} STEPS[] = {{"Transform", read_transform},
             {"Translation", read_translation},
             {"Rotation", read_rotation},
             {"Scale", read_scale}};

bool ogex_read_transforms(const Ogex *ogex, const DdlItem *node, OgexPlace *place)
{
    place->local = place->object = TRANSFORM_IDENTITY;
    DDL_EACH (child, node)
        for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
            Transform step;
            if (!ddl_is(&ogex->ddl, child, STEPS[i].word))
                continue;
            if (!STEPS[i].read(ogex, child, &step))
                return false;
            Transform *product = ddl_number_property(&ogex->ddl, child, "object", 0) > 0
                                     ? &place->object
                                     : &place->local;
            *product = transform_compose(product, step);
        }
    return true;
}
