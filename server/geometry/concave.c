#include "geometry/concave.h"

#include "geometry/measures.h"

#define STILL vec3(0, 0, 0)

/* In the units of space_scan: placing a face, and an exact test of one. */
#define FACE_WORK 4
#define TEST_WORK 20

/* A face whose normal points up by less than this is a wall. */
#define LEAST_FLOOR 0.1
/* Normals whose product is above this are the same. */
#define SAME_WAY 0.9999

typedef struct {
    const Convex *mesh;
    uint32_t blocks;
    PlacedFaceVisitor *visit;
    void *context;
} Scan;

static bool pay(const Convex *mesh, long work)
{
    pacer_pause(mesh->pacer);
    return !mesh->work || (*mesh->work -= work) >= 0;
}

static Vec3 placed(const Convex *mesh, Vec3 corner)
{
    return pose_apply(&mesh->pose, vec3_times(corner, mesh->half));
}

static bool place_face(void *context, const TriFace *face)
{
    const Scan *scan = context;
    const Convex *mesh = scan->mesh;
    Vec3 a = placed(mesh, face->a), b = placed(mesh, face->b), c = placed(mesh, face->c);
    PlacedFace shown;
    if (!pay(mesh, FACE_WORK))
        return false;
    if (!(face->blocks & scan->blocks) || !triangle_make(&shown.triangle, a, b, c))
        return true;
    shown.triangle.flags = face->blocks;
    shown.front = vec3_scale(shown.triangle.normal, vec3_equal(shown.triangle.b, b) ? 1 : -1);
    shown.closed = face->closed;
    return scan->visit(scan->context, &shown);
}

static Vec3 unscaled(const Convex *mesh, Vec3 v)
{
    return vec3(v.x / mesh->half.x, v.y / mesh->half.y, v.z / mesh->half.z);
}

bool concave_scan(const Convex *mesh, Box box, Vec3 delta, uint32_t blocks,
                  PlacedFaceVisitor *visit, void *context)
{
    Pose inverse = pose_inverse(&mesh->pose);
    Box own = pose_box(&inverse, box);
    return tri_mesh_scan(&mesh->hull->mesh, (Box){unscaled(mesh, own.min), unscaled(mesh, own.max)},
                         unscaled(mesh, pose_unturn(&mesh->pose, delta)), place_face,
                         &(Scan){mesh, blocks, visit, context});
}

/* Whether the visitor ended a scan of the faces that count. */
static bool finds(const Convex *mesh, Box box, Vec3 delta, PlacedFaceVisitor *visit, void *context)
{
    uint32_t blocks = mesh->for_sight ? FACE_BLOCKS_SIGHT : FACE_BLOCKS_MOVE;
    return !concave_scan(mesh, box, delta, blocks, visit, context) &&
           (!mesh->work || *mesh->work >= 0);
}

/* A triangle as a shape. Its bounds are those of no small thing, so that it grazes as one. */
typedef struct {
    Vec3 points[3];
    Hull hull;
    Convex convex;
} Sheet;

static const Convex *sheet_of(Sheet *sheet, const Triangle *triangle)
{
    Vec3 middle = centroid(triangle->a, triangle->b, triangle->c);
    for (int i = 0; i < 3; i++)
        sheet->points[i] = vec3_sub(corner_of(triangle, i), middle);
    sheet->hull = (Hull){.points = {sheet->points, 3, 3}, .bounds = {{-1, -1, -1}, {1, 1, 1}}};
    sheet->convex = (Convex){SHAPE_HULL, {1, 1, 1}, &sheet->hull, .pose = POSE_IDENTITY};
    sheet->convex.pose.origin = middle;
    return &sheet->convex;
}

/* ---- Overlaps ---- */

static bool holds(const Convex *mesh, Vec3 point)
{
    pay(mesh, TEST_WORK);
    return tri_mesh_holds(&mesh->hull->mesh, unscaled(mesh, pose_unapply(&mesh->pose, point)));
}

static bool is_far_from(void *point, const PlacedFace *face)
{
    return vec3_distance(triangle_closest(&face->triangle, *(Vec3 *)point), *(Vec3 *)point) >
           0.99 * TOUCH_DEPTH;
}

static bool holds_deep(const Convex *mesh, Vec3 point)
{
    return holds(mesh, point) &&
           !finds(mesh, box_grown((Box){point, point}, TOUCH_DEPTH), STILL, is_far_from, &point);
}

/* Whether it reaches further than a touch to both sides of the other's plane. */
static bool straddles(const Triangle *triangle, const Triangle *other)
{
    Vec3 n = other->normal;
    double a = vec3_dot(n, vec3_sub(triangle->a, other->a)),
           b = vec3_dot(n, vec3_sub(triangle->b, other->a)),
           c = vec3_dot(n, vec3_sub(triangle->c, other->a));
    return lesser(lesser(a, b), c) < -TOUCH_DEPTH && greater(greater(a, b), c) > TOUCH_DEPTH;
}

/* The middle of the line in which two triangles meet. False if they don't. */
static bool find_meeting(const Triangle *first, const Triangle *second, Vec3 *middle)
{
    Box ends = box_empty();
    for (int i = 0; i < 6; i++) {
        const Triangle *own = i < 3 ? first : second;
        Vec3 from = corner_of(own, i), to = corner_of(own, i + 1);
        double fraction;
        if (triangle_ray(i < 3 ? second : first, from, vec3_sub(to, from), &fraction))
            ends = box_with(ends, vec3_lerp(from, to, fraction));
    }
    *middle = vec3_lerp(ends.min, ends.max, 0.5);
    return !box_is_empty(ends);
}

static Triangle shifted(Triangle triangle, double distance)
{
    Vec3 way = vec3_scale(triangle.normal, distance);
    triangle.a = vec3_add(triangle.a, way);
    triangle.b = vec3_add(triangle.b, way);
    triangle.c = vec3_add(triangle.c, way);
    return triangle;
}

typedef struct {
    const Convex *mesh, *owner; /* the second is NULL unless `other` is a mesh's */
    const PlacedFace *other;
} Meeting;

/* Two sheets that lie on each other and face the same way are one thing, placed twice. */
static bool is_twin(const PlacedFace *face, const PlacedFace *other)
{
    const Triangle *t = &other->triangle;
    Vec3 middle = centroid(t->a, t->b, t->c);
    return !face->closed && !other->closed && vec3_dot(face->front, other->front) > SAME_WAY &&
           vec3_distance(triangle_closest(&face->triangle, middle), middle) < TOUCH_DEPTH / 2;
}

/* Pieces on a grid meet edge to edge, where no two faces cross. So a closed face is also tried a
 * touch behind its place. */
static bool misses_face(void *context, const PlacedFace *face)
{
    const Meeting *meeting = context;
    const Triangle *own = &face->triangle, *other = &meeting->other->triangle;
    Sheet sheet;
    if (straddles(own, other) && straddles(other, own) && pay(meeting->mesh, TEST_WORK) &&
        convex_overlaps_triangle(sheet_of(&sheet, own), other))
        return false;
    for (int side = -1; face->closed && side <= 1; side += 2) {
        Triangle behind = shifted(*own, side * TOUCH_DEPTH);
        Vec3 point;
        if (find_meeting(&behind, other, &point) && holds_deep(meeting->mesh, point))
            return false;
    }
    return !is_twin(face, meeting->other);
}

static bool misses_mesh(void *context, const PlacedFace *other)
{
    Meeting meeting = *(const Meeting *)context;
    const Triangle *t = &other->triangle;
    Vec3 middle = centroid(t->a, t->b, t->c);
    meeting.other = other;
    for (int side = -1; other->closed && side <= 1; side += 2) {
        Vec3 behind = vec3_add(middle, vec3_scale(t->normal, side * TOUCH_DEPTH));
        if (holds(meeting.mesh, behind) && holds_deep(meeting.owner, behind))
            return false;
    }
    return !holds_deep(meeting.mesh, middle) &&
           !finds(meeting.mesh, box_grown(triangle_bounds(t), TOUCH_DEPTH), STILL, misses_face,
                  &meeting);
}

bool concave_overlaps_triangle(const Convex *mesh, const Triangle *triangle)
{
    return !misses_mesh(&(Meeting){.mesh = mesh}, &(PlacedFace){.triangle = *triangle});
}

static bool reaches_into(const Convex *owner, const Convex *mesh)
{
    return finds(owner, convex_bounds(mesh), STILL, misses_mesh, &(Meeting){mesh, owner, NULL});
}

/* ---- Moves ---- */

typedef struct {
    const Convex *mesh, *other; /* the second is NULL where there is a triangle */
    const Triangle *triangle;
    Vec3 from, delta;
    double radius; /* of a ray */
    Impact first;  /* its fraction is beyond 1 until there is one */
} Move;

#define NO_IMPACT ((Impact){.fraction = INFINITY})

static bool is_not_passed(void *context, const PlacedFace *face)
{
    const Move *move = context;
    Sheet sheet;
    return !pay(move->mesh, TEST_WORK) ||
           !convex_passes(move->other, move->delta, sheet_of(&sheet, &face->triangle));
}

bool concave_passes(const Convex *mover, Vec3 delta, const Convex *other)
{
    if (other->kind != SHAPE_MESH)
        return concave_passes(other, vec3_scale(delta, -1), mover);
    if (mover->kind == SHAPE_MESH)
        return reaches_into(mover, other) || reaches_into(other, mover) ||
               (!vec3_equal(delta, STILL) && concave_sweep(mover, delta, other, &(Impact){0}));
    return finds(other, convex_bounds(mover), delta, is_not_passed,
                 &(Move){other, mover, .delta = delta}) ||
           holds(other, convex_middle(mover));
}

/* Of two that are met at once, the more level one holds the mover up. */
static void note(Move *move, Impact impact)
{
    if (impact.fraction < move->first.fraction ||
        (impact.fraction == move->first.fraction && impact.normal.y > move->first.normal.y))
        move->first = impact;
}

static bool answer(const Move *move, Impact *impact)
{
    if (move->first.fraction <= 1)
        *impact = move->first;
    return move->first.fraction <= 1;
}

/* A wall is met as a shape, so that the side of the next tile is only a seam in the floor. */
static bool sweep_at_face(const Convex *mover, Vec3 delta, const Triangle *face, Impact *impact)
{
    Sheet sheet;
    return mover->kind == SHAPE_MESH || face->normal.y >= LEAST_FLOOR
               ? convex_sweep_triangle(mover, delta, face, impact)
               : convex_sweep(mover, delta, sheet_of(&sheet, face), impact);
}

static bool stop_other(void *context, const PlacedFace *face)
{
    Move *move = context;
    Impact impact;
    if (sweep_at_face(move->other, move->delta, &face->triangle, &impact))
        note(move, impact);
    return pay(move->mesh, TEST_WORK);
}

bool concave_sweep(const Convex *mover, Vec3 delta, const Convex *obstacle, Impact *impact)
{
    if (obstacle->kind == SHAPE_MESH) {
        Move move = {obstacle, mover, .delta = delta, .first = NO_IMPACT};
        finds(obstacle, box_grown(convex_bounds(mover), TOUCH_DEPTH), delta, stop_other, &move);
        return answer(&move, impact);
    }
    if (!concave_sweep(obstacle, vec3_scale(delta, -1), mover, impact))
        return false;
    impact->normal = vec3_sub(STILL, impact->normal);
    impact->point = vec3_add(impact->point, vec3_scale(delta, impact->fraction));
    return true;
}

static bool stop_own_face(void *context, const PlacedFace *face)
{
    Move *move = context;
    Sheet sheet;
    Impact impact;
    if (sweep_at_face(sheet_of(&sheet, &face->triangle), move->delta, move->triangle, &impact))
        note(move, impact);
    return pay(move->mesh, TEST_WORK);
}

bool concave_sweep_triangle(const Convex *mesh, Vec3 delta, const Triangle *obstacle,
                            Impact *impact)
{
    Move move = {mesh, .triangle = obstacle, .delta = delta, .first = NO_IMPACT};
    finds(mesh, box_grown(triangle_bounds(obstacle), TOUCH_DEPTH), vec3_scale(delta, -1),
          stop_own_face, &move);
    return answer(&move, impact);
}

static bool stop_ray(void *context, const PlacedFace *face)
{
    Move *move = context;
    Impact impact = {.normal = face->triangle.normal};
    if (move->radius > 0) {
        bool hits =
            triangle_sphere_cast(&face->triangle, move->from, move->delta, move->radius, &impact);
        /* Of the faces that it starts on, the nearest counts. */
        if (hits && (impact.fraction > 0 || move->first.fraction > 0))
            note(move, impact);
        else if (hits && vec3_distance(move->from, impact.point) <
                             vec3_distance(move->from, move->first.point))
            move->first = impact;
        return pay(move->mesh, TEST_WORK);
    }
    if (!triangle_ray(&face->triangle, move->from, move->delta, &impact.fraction))
        return true;
    if (vec3_dot(impact.normal, move->delta) > 0)
        impact.normal = vec3_sub(STILL, impact.normal);
    impact.point = vec3_add(move->from, vec3_scale(move->delta, impact.fraction));
    note(move, impact);
    return true;
}

bool concave_ray(const Convex *mesh, Vec3 from, Vec3 delta, double radius, Impact *impact)
{
    Move move = {mesh, .from = from, .delta = delta, .radius = radius, .first = NO_IMPACT};
    finds(mesh, box_grown((Box){from, from}, radius), delta, stop_ray, &move);
    return answer(&move, impact);
}
