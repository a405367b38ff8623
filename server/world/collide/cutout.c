#include "world/collide/cutout.h"

#include <string.h>

#include "geometry/polygon.h"

/* Pieces are this much larger than drawn, in metres, so that no hair of landscape is left between
 * two of them. */
#define OVERCUT 1e-6

#define CUT_WORK 4

typedef struct {
    Cutout *cutout;
    const Pose *pose;
} Adding;

bool cutout_add_piece(Cutout *cutout, const Triangle *triangle, const Pose *pose)
{
    Vec2 piece[3] = {vec2_of(pose_apply(pose, triangle->a)), vec2_of(pose_apply(pose, triangle->b)),
                     vec2_of(pose_apply(pose, triangle->c))};
    for (int i = 0; i < cutout->count; i++)
        if (vec2_equal(cutout->pieces[i][0], piece[0]) &&
            vec2_equal(cutout->pieces[i][1], piece[1]) &&
            vec2_equal(cutout->pieces[i][2], piece[2]))
            return true;
    if (cutout->count == MAX_CUT_PIECES) {
        *cutout->work = -1;
        return false;
    }
    memcpy(cutout->pieces[cutout->count++], piece, sizeof piece);
    return true;
}

static bool add_piece(void *context, const Triangle *triangle)
{
    const Adding *adding = context;
    return cutout_add_piece(adding->cutout, triangle, adding->pose);
}

bool cutout_add(Cutout *cutout, const Model *model, const Pose *pose)
{
    Pose inverse = pose_inverse(pose);
    Box near = pose_box(&inverse, box_grown(cutout->box, CUT_MARGIN));
    near.min.y = -1;
    near.max.y = 1;
    Adding adding = {cutout, pose};
    return space_scan(&model->footprint, &near, add_piece, &adding, cutout->work);
}

typedef struct {
    const Cutout *cutout;
    const Triangle *whole;
    SpaceVisitor *visit;
    void *context;
} Cutting;

static bool show_part(const Cutting *cutting, const Polygon *part)
{
    Triangle triangle = *cutting->whole;
    triangle.a = part->corners[0];
    for (int i = 2; i < part->count; i++) {
        triangle.b = part->corners[i - 1];
        triangle.c = part->corners[i];
        Vec3 area = vec3_cross(vec3_sub(triangle.b, triangle.a), vec3_sub(triangle.c, triangle.a));
        if (vec3_dot(area, triangle.normal) > 1e-12 && !cutting->visit(cutting->context, &triangle))
            return false;
    }
    return true;
}

/* Splits by the upright plane through `from` whose normal is `out`. */
static void split(const Polygon *whole, Vec2 from, Vec2 out, Polygon *inside, Polygon *outside)
{
    inside->count = outside->count = 0;
    Vec3 last = whole->corners[whole->count - 1];
    double was = vec2_dot(vec2_sub(vec2_of(last), from), out) - OVERCUT;
    for (int i = 0; i < whole->count; i++) {
        Vec3 corner = whole->corners[i];
        double is = vec2_dot(vec2_sub(vec2_of(corner), from), out) - OVERCUT;
        if ((was > 0) != (is > 0)) {
            Vec3 crossing = vec3_lerp(last, corner, was / (was - is));
            polygon_add(inside, crossing);
            polygon_add(outside, crossing);
        }
        polygon_add(is > 0 ? outside : inside, corner);
        last = corner;
        was = is;
    }
}

static Vec2 outward(const Vec2 piece[3], int edge)
{
    Vec2 along = vec2_sub(piece[(edge + 1) % 3], piece[edge]), out = {along.z, -along.x};
    double side = vec2_dot(out, vec2_sub(piece[(edge + 2) % 3], piece[edge])) > 0 ? -1 : 1;
    return vec2_scale(out, side / greater(vec2_length(out), 1e-30));
}

static bool lies_apart(const Polygon *part, const Vec2 piece[3])
{
    for (int edge = 0; edge < 3; edge++) {
        Vec2 out = outward(piece, edge);
        double nearest = INFINITY;
        for (int i = 0; i < part->count; i++)
            nearest =
                lesser(nearest, vec2_dot(vec2_sub(vec2_of(part->corners[i]), piece[edge]), out));
        if (nearest >= OVERCUT / 2)
            return true;
    }
    return false;
}

static bool subtract(const Cutting *cutting, const Polygon *part, int first);

/* Each cut adds a corner, so a part that has many goes on as two. */
static bool subtract_halves(const Cutting *cutting, const Polygon *part, int first)
{
    Polygon halves[2] = {{0}, {0}};
    for (int i = 0; i <= part->count / 2; i++)
        polygon_add(&halves[0], part->corners[i]);
    for (int i = part->count / 2; i <= part->count; i++)
        polygon_add(&halves[1], part->corners[i % part->count]);
    return subtract(cutting, &halves[0], first) && subtract(cutting, &halves[1], first);
}

static bool subtract(const Cutting *cutting, const Polygon *part, int first)
{
    const Cutout *cutout = cutting->cutout;
    while (first < cutout->count &&
           (*cutout->work -= CUT_WORK, lies_apart(part, cutout->pieces[first])))
        first++;
    if (*cutout->work < 0)
        return false;
    if (first == cutout->count)
        return show_part(cutting, part);
    if (part->count > POLYGON_CORNERS - 4)
        return subtract_halves(cutting, part, first);
    Polygon rest = *part, inside, outside;
    for (int edge = 0; edge < 3 && rest.count >= 3; edge++) {
        split(&rest, cutout->pieces[first][edge], outward(cutout->pieces[first], edge), &inside,
              &outside);
        if (outside.count >= 3 && !subtract(cutting, &outside, first + 1))
            return false;
        rest = inside;
    }
    return true;
}

bool cutout_show(const Cutout *cutout, const Triangle *triangle, SpaceVisitor *visit, void *context)
{
    Box box = box_grown(cutout->box, CUT_MARGIN);
    Polygon whole, strip, part;
    polygon_of(&whole, triangle);
    if (!polygon_clip(&whole, AXIS_X, box.min.x, box.max.x, &strip) ||
        !polygon_clip(&strip, AXIS_Z, box.min.z, box.max.z, &part))
        return true;
    Cutting cutting = {cutout, triangle, visit, context};
    return subtract(&cutting, &part, 0);
}
