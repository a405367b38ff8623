#include "atlas/outline.h"

#include <stdlib.h>

#include "base/order.h"

#define ROUND_CORNERS 24
/* Metres above the envelope's lowest point. */
#define SHOULDER 1.6

typedef struct {
    OutlineVisitor *visit;
    void *context;
    double cut;
    ARRAY(Vec2) points; /* with room for their hull after them */
    bool failed;
} Outliner;

static void add(Outliner *outliner, Vec2 point)
{
    outliner->failed |= !ARRAY_PUSH(&outliner->points, point);
}

static int left_to_right(const void *first, const void *second)
{
    const Vec2 *a = first, *b = second;
    return a->x != b->x ? ORDER(a->x, b->x) : ORDER(a->z, b->z);
}

/* Shows the hull of the points that were added, by its lower and then its upper chain. */
static void show_hull(Outliner *outliner, bool overhead)
{
    size_t count = outliner->points.count, kept = 0;
    outliner->points.count = 0;
    outliner->failed |= !ARRAY_RESERVE(&outliner->points, 3 * count);
    if (count < 2 || outliner->failed)
        return;
    Vec2 *points = outliner->points.items, *hull = points + count;
    qsort(points, count, sizeof *points, left_to_right);
    for (int chain = 0; chain < 2; chain++, kept--)
        for (size_t i = 0, first = kept; i < count; i++) {
            Vec2 next = points[chain ? count - 1 - i : i];
            while (kept >= first + 2 && vec2_cross(vec2_sub(hull[kept - 1], hull[kept - 2]),
                                                   vec2_sub(next, hull[kept - 2])) <= 1e-9)
                kept--;
            hull[kept++] = next;
        }
    outliner->visit(outliner->context, hull, kept, overhead);
}

static Vec3 placed(const Convex *convex, Vec3 point)
{
    return pose_apply(&convex->pose, vec3_times(point, convex->half));
}

static void add_round(Outliner *outliner, const Convex *convex)
{
    double radius = convex->half.x;
    for (int i = 0; i < 2 * ROUND_CORNERS; i++) {
        double angle = 360.0 * i / ROUND_CORNERS, end = i < ROUND_CORNERS ? -1 : 1;
        Vec2 out = vec2(cos_degrees(angle), sin_degrees(angle));
        Vec3 pole = pose_apply(&convex->pose, vec3(0, end * (convex->half.y - radius), 0));
        add(outliner, convex->kind == SHAPE_CYLINDER
                          ? vec2_of(placed(convex, vec2_at(out, end)))
                          : vec2_add(vec2_of(pole), vec2_scale(out, radius)));
    }
}

static void add_shape(Outliner *outliner, const Convex *convex)
{
    if (convex->hull) {
        for (size_t i = 0; i < convex->hull->points.count; i++)
            add(outliner, vec2_of(placed(convex, convex->hull->points.items[i])));
    } else if (convex->kind == SHAPE_BOX) {
        for (int i = 0; i < 8; i++)
            add(outliner,
                vec2_of(placed(convex, vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1))));
    } else {
        add_round(outliner, convex);
    }
}

/* Upright faces end at the cut, so that a doorway is open. A slope that starts below it is whole.
 */
static void show_face(Outliner *outliner, const Convex *convex, const TriFace *face)
{
    Vec3 corners[] = {placed(convex, face->a), placed(convex, face->b), placed(convex, face->c)};
    Triangle triangle;
    if (!(face->blocks & FACE_BLOCKS_MOVE) ||
        !triangle_make(&triangle, corners[0], corners[1], corners[2]))
        return;
    bool overhead = triangle_bounds(&triangle).min.y > outliner->cut;
    bool is_upright = triangle.normal.y < 0.1;
    if (overhead && is_upright)
        return;
    for (int i = 0; i < 3; i++) {
        Vec3 a = corners[i], b = corners[(i + 1) % 3];
        if (!is_upright || a.y <= outliner->cut)
            add(outliner, vec2_of(a));
        if (is_upright && (a.y <= outliner->cut) != (b.y <= outliner->cut))
            add(outliner, vec2_of(vec3_lerp(a, b, (outliner->cut - a.y) / (b.y - a.y))));
    }
    show_hull(outliner, overhead);
}

bool outline_envelope(const Envelope *envelope, Quat rotation, size_t most_faces,
                      OutlineVisitor *visit, void *context)
{
    Pose pose = pose_make(vec3(0, 0, 0), rotation);
    Outliner outliner = {visit, context, .cut = envelope_bounds(envelope, &pose).min.y + SHOULDER};
    for (size_t i = 0; i < envelope->count; i++) {
        Convex convex = shape_place(&envelope->items[i], &pose);
        if (convex.kind == SHAPE_MESH && convex.hull->mesh.faces.count <= most_faces) {
            for (size_t k = 0; k < convex.hull->mesh.faces.count; k++)
                show_face(&outliner, &convex, &convex.hull->mesh.faces.items[k]);
        } else {
            add_shape(&outliner, &convex);
            show_hull(&outliner, convex_bounds(&convex).min.y > outliner.cut);
        }
    }
    free(outliner.points.items);
    return !outliner.failed;
}
