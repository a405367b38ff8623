/* The triangles of what a body meets, for a game to draw. */
#include "library/handles.h"
#include "world/state/lookup.h"

/* Round a round shape, and from its equator to a pole. */
#define SIDES 16
#define RINGS 4

typedef struct {
    Axes axes;
    float *corners;
    size_t count, most;
} Drawing;

static void draw(Drawing *drawing, const Pose *pose, Vec3 a, Vec3 b, Vec3 c)
{
    Vec3 corners[] = {a, b, c};
    for (size_t i = 0; i < 3 && drawing->count < drawing->most; i++) {
        Vec3 outer = axes_out(drawing->axes, pose_apply(pose, corners[i]));
        float *to = &drawing->corners[9 * drawing->count + 3 * i];
        to[0] = (float)outer.x;
        to[1] = (float)outer.y;
        to[2] = (float)outer.z;
    }
    drawing->count++;
}

static Vec3 cut_off(Vec3 corner, Box bounds)
{
    return vec3(corner.x, clamp(corner.y, bounds.min.y, bounds.max.y), corner.z);
}

/* Endless walls are cut off at the bounds. */
static void draw_space(Drawing *drawing, const Space *space)
{
    Pose own = pose_make(vec3(0, 0, 0), QUAT_IDENTITY);
    Box bounds = space->bounds;
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *face = &space->triangles.items[i];
        draw(drawing, &own, cut_off(face->a, bounds), cut_off(face->b, bounds),
             cut_off(face->c, bounds));
    }
    for (size_t i = 0; i < space->fields.count; i++) {
        const Field *field = &space->fields.items[i];
        uint32_t across = field_row_faces(field);
        for (size_t number = 0; number < field_face_count(field); number++) {
            Triangle face = field_face(field, (uint32_t)(number / across), number % across);
            draw(drawing, &own, face.a, face.b, face.c);
        }
    }
}

/* A point of the rings that make a box or a round shape. The first and the last are its poles. */
static Vec3 ring_point(const Shape *shape, int ring, int side, int rings)
{
    static const int CORNERS[] = {1, 1, -1, -1};
    Vec3 half = shape->half;
    double up = ring < rings / 2 ? -1 : 1, width = ring > 0 && ring < rings - 1;
    if (shape->kind == SHAPE_BOX)
        return vec3(width * CORNERS[side % 4] * half.x, up * half.y,
                    width * CORNERS[(side + 1) % 4] * half.z);
    double height = up * half.y, turn = 360.0 * side / SIDES;
    if (shape->kind != SHAPE_CYLINDER) {
        double from_pole = 90.0 * (up < 0 ? ring : rings - 1 - ring) / RINGS;
        width = sin_degrees(from_pole);
        height -= up * half.x * (1 - cos_degrees(from_pole));
    }
    return vec3(width * half.x * cos_degrees(turn), height, width * half.x * sin_degrees(turn));
}

static void draw_rings(Drawing *drawing, const Pose *pose, const Shape *shape)
{
    int sides = shape->kind == SHAPE_BOX ? 4 : SIDES,
        rings = shape->kind == SHAPE_BOX || shape->kind == SHAPE_CYLINDER ? 4 : 2 * RINGS + 2;
    for (int ring = 0; ring + 1 < rings; ring++)
        for (int side = 0; side < sides; side++) {
            Vec3 low = ring_point(shape, ring, side, rings),
                 high = ring_point(shape, ring + 1, side + 1, rings);
            if (ring > 0)
                draw(drawing, pose, low, high, ring_point(shape, ring, side + 1, rings));
            if (ring + 2 < rings)
                draw(drawing, pose, low, ring_point(shape, ring + 1, side, rings), high);
        }
}

static Vec3 hull_corner(const Shape *shape, size_t corner)
{
    Vec3 point = shape->hull->points.items[shape->hull->corners.items[corner]];
    return vec3(point.x * shape->half.x, point.y * shape->half.y, point.z * shape->half.z);
}

static void draw_envelope(Drawing *drawing, const Envelope *envelope)
{
    for (size_t i = 0; i < envelope->count; i++) {
        const Shape *shape = &envelope->items[i];
        Pose pose = pose_make(shape->centre, shape->rotation);
        if (!shape->hull)
            draw_rings(drawing, &pose, shape);
        for (size_t at = 0; shape->hull && at < shape->hull->corners.count; at += 3)
            draw(drawing, &pose, hull_corner(shape, at), hull_corner(shape, at + 1),
                 hull_corner(shape, at + 2));
    }
}

size_t footing_triangles(const FootingWorld *world, int64_t id, float *corners, size_t most)
{
    Drawing drawing = {.axes = axes_of(world), .most = most};
    drawing.corners = corners;
    const World *inner = world_of(world);
    const Object *object = world_object(inner, id);
    const Frame *frame = id ? frame_find(inner, id) : &inner->ground;
    if (object)
        draw_envelope(&drawing, &object->spec.envelope);
    else if (frame && frame->model && !model_has_interior(frame->model))
        draw_envelope(&drawing, &frame->model->envelope);
    else if (frame)
        draw_space(&drawing, frame->space);
    return drawing.count;
}
