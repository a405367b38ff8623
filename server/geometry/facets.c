#include "geometry/facets.h"

#include "geometry/concave.h"

/* Strips lie within this of the round side that they stand for, in metres, up to their number. */
#define STRIP_ERROR 0.005
#define MAX_STRIPS 512

/* An axis whose level part is smaller than this is upright. */
#define PLUMB 1e-7

#define FACET_WORK 2
#define VISIT_WORK 6

static bool show_face(const FacetScan *scan, Triangle *triangle, uint32_t blocks)
{
    bool is_floor = (blocks & FACE_BLOCKS_MOVE) && triangle->normal.y >= scan->upright;
    *scan->work -= VISIT_WORK;
    triangle->flags = blocks | (is_floor ? FACE_FLOOR : 0);
    return scan->visit(scan->context, (Solid){.triangle = triangle});
}

static bool show_triangle(const FacetScan *scan, Vec3 a, Vec3 b, Vec3 c)
{
    Box bounds = box_with(box_between(a, b), c);
    Triangle triangle;
    if ((*scan->work -= FACET_WORK) < 0)
        return false;
    return !box_overlaps(&bounds, scan->box) || !triangle_make(&triangle, a, b, c) ||
           show_face(scan, &triangle, FACE_SOLID);
}

static bool show_quad(const FacetScan *scan, Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    return show_triangle(scan, a, b, c) && show_triangle(scan, a, c, d);
}

static bool show_round(const FacetScan *scan, Vec3 centre, double half_spine, double radius,
                       bool rounded)
{
    double floor_share = rounded ? sqrt(1 - scan->upright * scan->upright) : 1;
    Round round = {vec2_of(centre),
                   centre.y - half_spine,
                   centre.y + half_spine,
                   radius,
                   radius * floor_share,
                   rounded,
                   false};
    return (*scan->work -= VISIT_WORK) >= 0 && scan->visit(scan->context, (Solid){.round = &round});
}

static bool show_tube(const FacetScan *scan, const Pose *pose, double half_length, double radius,
                      bool capped)
{
    int strips = (int)clamp(M_PI * sqrt(radius / (2 * STRIP_ERROR)) + 1, 8, MAX_STRIPS);
    double sine = sin_degrees(360.0 / strips), cosine = cos_degrees(360.0 / strips);
    Vec3 bottom = pose_apply(pose, vec3(0, -half_length, 0)),
         top = pose_apply(pose, vec3(0, half_length, 0));
    Vec2 spoke = {radius, 0};
    for (int i = 1; i <= strips; i++) {
        Vec2 next = i == strips ? vec2(radius, 0)
                                : vec2(spoke.x * cosine - spoke.z * sine,
                                       spoke.x * sine + spoke.z * cosine);
        Vec3 a = pose_turn(pose, vec2_at(spoke, 0)), b = pose_turn(pose, vec2_at(next, 0));
        if (!show_quad(scan, vec3_add(bottom, a), vec3_add(bottom, b), vec3_add(top, b),
                       vec3_add(top, a)))
            return false;
        if (capped && !(show_triangle(scan, bottom, vec3_add(bottom, a), vec3_add(bottom, b)) &&
                        show_triangle(scan, top, vec3_add(top, a), vec3_add(top, b))))
            return false;
        spoke = next;
    }
    return true;
}

static bool is_upright(const Convex *convex)
{
    return fabs(convex->pose.y.x) < PLUMB && fabs(convex->pose.y.z) < PLUMB;
}

static bool show_cylinder(const FacetScan *scan, const Convex *convex)
{
    if (is_upright(convex))
        return show_round(scan, convex->pose.origin, convex->half.y, convex->half.x, false);
    return show_tube(scan, &convex->pose, convex->half.y, convex->half.x, true);
}

static bool show_sphere(const FacetScan *scan, const Convex *convex)
{
    return show_round(scan, convex->pose.origin, 0, convex->half.x, true);
}

static bool show_capsule(const FacetScan *scan, const Convex *convex)
{
    const Pose *pose = &convex->pose;
    double radius = convex->half.x, spine = convex->half.y - radius;
    if (is_upright(convex))
        return show_round(scan, pose->origin, spine, radius, true);
    return show_round(scan, pose_apply(pose, vec3(0, spine, 0)), 0, radius, true) &&
           show_round(scan, pose_apply(pose, vec3(0, -spine, 0)), 0, radius, true) &&
           show_tube(scan, pose, spine, radius, false);
}

static bool show_box(const FacetScan *scan, const Convex *convex)
{
    static const uint8_t faces[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                        {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    Vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = pose_apply(
            &convex->pose,
            vec3_times(convex->half, vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)));
    for (int i = 0; i < 6; i++)
        if (!show_quad(scan, corners[faces[i][0]], corners[faces[i][1]], corners[faces[i][2]],
                       corners[faces[i][3]]))
            return false;
    return true;
}

static bool show_hull(const FacetScan *scan, const Convex *convex)
{
    const Hull *hull = convex->hull;
    Pose inverse = pose_inverse(&convex->pose);
    Box near = pose_box(&inverse, *scan->box);
    *scan->work -= (long)hull->corners.count / 6;
    for (size_t i = 0; i + 2 < hull->corners.count; i += 3) {
        Vec3 face[3];
        for (size_t k = 0; k < 3; k++)
            face[k] = vec3_times(hull->points.items[hull->corners.items[i + k]], convex->half);
        Box bounds = box_with(box_between(face[0], face[1]), face[2]);
        if (box_overlaps(&bounds, &near) &&
            !show_triangle(scan, pose_apply(&convex->pose, face[0]),
                           pose_apply(&convex->pose, face[1]), pose_apply(&convex->pose, face[2])))
            return false;
    }
    return *scan->work >= 0;
}

static bool show_drawn(void *context, const PlacedFace *face)
{
    const FacetScan *scan = context;
    Triangle triangle = face->triangle;
    Box bounds = triangle_bounds(&triangle);
    return !box_overlaps(&bounds, scan->box) || show_face(scan, &triangle, triangle.flags);
}

static bool show_mesh(const FacetScan *scan, const Convex *convex)
{
    Convex mesh = *convex;
    mesh.work = scan->work;
    return concave_scan(&mesh, *scan->box, vec3(0, 0, 0),
                        scan->with_sight ? FACE_SOLID : FACE_BLOCKS_MOVE, show_drawn,
                        (FacetScan *)scan);
}

bool facets_of_convex(const FacetScan *scan, const Convex *convex)
{
    static bool (*const show[SHAPE_KIND_COUNT])(const FacetScan *, const Convex *) = {
        [SHAPE_CYLINDER] = show_cylinder, [SHAPE_SPHERE] = show_sphere, [SHAPE_BOX] = show_box,
        [SHAPE_CAPSULE] = show_capsule,   [SHAPE_HULL] = show_hull,     [SHAPE_MESH] = show_mesh,
    };
    Box bounds = convex_bounds(convex);
    if ((*scan->work -= VISIT_WORK) < 0)
        return false;
    return !box_overlaps(&bounds, scan->box) || show[convex->kind](scan, convex);
}
