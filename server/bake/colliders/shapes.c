/* Chosen colliders as a scene's own triangles and physics. What is static becomes triangles, which
 * stop every body whatever its mask, and cost a world no object. */
#include <stdlib.h>

#include "bake/colliders/choice.h"
#include "bake/colliders/pieces.h"
#include "bake/props/hull.h"
#include "base/order.h"
#include "geometry/measures.h"
#include "space/space.h"

/* By what part a node's scales may differ, or its axes lean, for a shape to stay exact. */
#define DISTORTION 1e-4
#define POLL_SIZE 1000

/* A collider's axis is its Y, and a scene shape's is its Z. */
static Transform frame_of(const Choice *choice, const SceneCollider *collider)
{
    return transform_compose(
        &choice->scene->nodes.items[collider->node].transform,
        transform_from_columns(vec3(1, 0, 0), vec3(0, 0, -1), vec3(0, 1, 0), vec3(0, 0, 0)));
}

static Vec3 half_of(const SceneCollider *collider)
{
    double radius = collider->radii[0];
    if (collider->kind == SCENE_BOX)
        return vec3(collider->size.x / 2, collider->size.z / 2, collider->size.y / 2);
    return vec3(radius, radius,
                collider->height / 2 + (collider->kind == SCENE_CYLINDER ? 0 : radius));
}

static bool is_square(const Transform *frame)
{
    for (int i = 0; i < 3; i++) {
        Vec3 a = transform_column(frame, i), b = transform_column(frame, (i + 1) % 3);
        if (fabs(vec3_dot(a, b)) > DISTORTION * vec3_length(a) * vec3_length(b))
            return false;
    }
    return true;
}

static SceneShape fit_sphere(Box bounds)
{
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    double radius = greater(size.x, greater(size.y, size.z)) / 2;
    return (SceneShape){.kind = SCENE_SPHERE,
                        .half = vec3(radius, radius, radius),
                        .placement =
                            transform_from_columns(vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1),
                                                   vec3_lerp(bounds.min, bounds.max, 0.5))};
}

/* False where only a hull can say what it is. */
static bool find_exact(const Choice *choice, const SceneCollider *collider, SceneShape *shape)
{
    if (collider->is_fitted) {
        *shape = fit_sphere(choice->nodes[collider->source].bounds);
        return collider->kind == SCENE_SPHERE;
    }
    Transform frame = frame_of(choice, collider);
    Vec3 scale;
    *shape = (SceneShape){.kind = collider->kind, .placement = transform_rigid(&frame, &scale)};
    shape->half = vec3_times(half_of(collider), scale);
    bool is_round =
        collider->radii[0] == collider->radii[1] &&
        fabs(scale.x - scale.y) <= DISTORTION * scale.x &&
        (collider->kind == SCENE_CYLINDER || fabs(scale.x - scale.z) <= DISTORTION * scale.x);
    return is_square(&frame) && (collider->kind == SCENE_BOX || is_round);
}

static bool becomes_triangles(const Choice *choice, const SceneCollider *collider)
{
    return choice->use == AS_INTERIOR ||
           (choice->use == AS_GROUND && collider->type == PROP_STATIC);
}

/* The scale at which a round shape is sampled. Triangles are not thinned afterwards, so they are
 * sampled four times as coarsely, with gaps of 8 mm. */
static double fineness(const Choice *choice, const SceneCollider *collider)
{
    return becomes_triangles(choice, collider) ? choice->scale / 4 : choice->scale;
}

/* A disc or a ball at one end of a round shape. `metres` is the most that a unit may come to. */
static bool outline_end(const SceneCollider *collider, int end, double metres, Points *points)
{
    size_t first = points->count;
    double radius = collider->radii[end];
    bool ok = collider->kind == SCENE_CYLINDER ? points_add_circle(points, radius * metres, 0)
                                               : points_add_sphere(points, radius * metres);
    for (size_t i = first; i < points->count; i++)
        points->items[i] = vec3_add(vec3_scale(points->items[i], radius),
                                    vec3(0, 0, (end - 0.5) * collider->height));
    return ok;
}

static bool outline(const Choice *choice, const SceneCollider *collider, Points *points)
{
    Transform frame = frame_of(choice, collider);
    Vec3 scale;
    transform_rigid(&frame, &scale);
    double metres = fineness(choice, collider) * greater(scale.x, greater(scale.y, scale.z));
    bool ok = true;
    if (collider->kind == SCENE_BOX)
        ok = points_add_box(points, half_of(collider));
    else
        ok = outline_end(collider, 0, metres, points) &&
             (collider->kind == SCENE_SPHERE || outline_end(collider, 1, metres, points));
    for (size_t i = 0; i < points->count; i++)
        points->items[i] = transform_apply(&frame, points->items[i]);
    return ok;
}

static Vec3 farthest_from(const Points *points, Vec3 place)
{
    Vec3 farthest = place;
    for (size_t i = 0; i < points->count; i++)
        if (vec3_distance(points->items[i], place) > vec3_distance(farthest, place))
            farthest = points->items[i];
    return farthest;
}

/* Replaces a modelled capsule's points with those of the true one, which has the same two tips. */
static bool fit_capsule(Points *points, double metres)
{
    Vec3 tips[2] = {farthest_from(points, points->items[0])};
    tips[1] = farthest_from(points, tips[0]);
    double length = vec3_distance(tips[0], tips[1]), radius = 0;
    if (length == 0)
        return true;
    Vec3 axis = vec3_scale(vec3_sub(tips[1], tips[0]), 1 / length);
    for (size_t i = 0; i < points->count; i++)
        radius =
            greater(radius, vec3_length(vec3_cross(vec3_sub(points->items[i], tips[0]), axis)));
    radius = lesser(radius, length / 2);
    points->count = 0;
    for (int end = 0; end < 2; end++) {
        size_t first = points->count;
        Vec3 centre = vec3_add(tips[end], vec3_scale(axis, end ? -radius : radius));
        if (!points_add_sphere(points, radius * metres))
            return false;
        for (size_t i = first; i < points->count; i++)
            points->items[i] = vec3_add(centre, vec3_scale(points->items[i], radius));
    }
    return true;
}

static bool outline_fitted(const Choice *choice, const SceneCollider *collider, Points *points)
{
    const NodeChoice *source = &choice->nodes[collider->source];
    bool ok = true;
    if (collider->kind == SCENE_SPHERE) {
        SceneShape ball = fit_sphere(source->bounds);
        ok = points_add_sphere(points, ball.half.x * fineness(choice, collider));
        for (size_t i = 0; i < points->count; i++)
            points->items[i] =
                transform_apply(&ball.placement, vec3_times(points->items[i], ball.half));
        return ok;
    }
    for (size_t i = source->first; ok && i < source->end; i++) {
        const SceneTriangle *triangle = &choice->scene->triangles.items[i];
        for (int k = 0; ok && k < 3 && triangle->node == collider->source; k++)
            ok = ARRAY_PUSH(points, triangle->corners[k]);
    }
    return ok && (collider->kind != SCENE_CAPSULE || !points->items ||
                  fit_capsule(points, fineness(choice, collider)));
}

/* Points whose hull is the collider, in the scene's space. */
static bool gather(const Choice *choice, const SceneCollider *collider, Points *points)
{
    bool ok = (collider->is_fitted ? outline_fitted : outline)(choice, collider, points);
    for (size_t i = 0; ok && i < points->count; i++)
        if (!vec3_within(vec3_scale(points->items[i], choice->scale), MAX_COORDINATE))
            return FAIL(choice->error, ERROR_LIMIT,
                        "its collider must lie within %g km of the origin", MAX_COORDINATE / 1000);
    return ok || FAIL_MEMORY(choice->error);
}

/* A hull has the tags of its first material, where it has one. */
static uint32_t tags_of(const Choice *choice, const SceneCollider *collider)
{
    const Scene *scene = choice->scene;
    if (choice->nodes[collider->node].lent_tags)
        return choice->nodes[collider->node].lent_tags;
    return collider->is_fitted ? scene->triangles.items[choice->nodes[collider->source].first].tags
                               : scene->nodes.items[collider->node].tags;
}

static bool add_faces(Choice *choice, const SceneCollider *collider, const Hull *hull)
{
    Vec3 inside = vec3(0, 0, 0);
    for (size_t i = 0; i < hull->points.count; i++)
        inside = vec3_lerp(inside, hull->points.items[i], 1 / (double)(i + 1));
    SceneTriangle face = {.node = collider->node, .tags = tags_of(choice, collider)};
    for (const uint32_t *c = hull->corners.items; c < hull->corners.items + hull->corners.count;
         c += 3) {
        const Vec3 *at = hull->points.items;
        if (!triangle_make(&(Triangle){0}, at[c[0]], at[c[1]], at[c[2]]))
            continue;
        Vec3 front = area_normal(at[c[0]], at[c[1]], at[c[2]]);
        bool faces_out = vec3_dot(front, vec3_sub(at[c[0]], inside)) > 0;
        for (int k = 0; k < 3; k++)
            face.corners[faces_out ? k : 2 - k] = vec3_scale(at[c[k]], 1 / choice->scale);
        if (!scene_add_triangle(choice->scene, &face, choice->error))
            return false;
    }
    return true;
}

static bool add_triangles(Choice *choice, const SceneCollider *collider, Points *points)
{
    for (size_t i = 0; i < points->count; i++)
        points->items[i] = vec3_scale(points->items[i], choice->scale);
    Hull *hull = hull_wrap_whole(points, choice->error);
    bool ok = hull && add_faces(choice, collider, hull);
    hull_release(hull);
    return ok;
}

/* The shapes of one body come one after another, and share its physics. */
static bool add_physics(Choice *choice, const SceneCollider *collider, const SceneShape *shape)
{
    Scene *scene = choice->scene;
    const ScenePhysics *last =
        scene->physics.count ? &scene->physics.items[scene->physics.count - 1] : NULL;
    ScenePhysics next = {.node = collider->body,
                         .type = collider->type,
                         .mass = collider->mass,
                         .group = 1,
                         .mask = UINT16_MAX,
                         .has_shape = true,
                         .first_shape = (uint32_t)scene->shapes.count};
    bool is_same = last && last->node == next.node && last->type == next.type;
    if (!(is_same || ARRAY_PUSH(&scene->physics, next)) || !ARRAY_PUSH(&scene->shapes, *shape))
        return FAIL_MEMORY(choice->error);
    scene->physics.items[scene->physics.count - 1].shape_count++;
    return true;
}

static bool add_hull(Choice *choice, const SceneCollider *collider, Points *points)
{
    if (becomes_triangles(choice, collider))
        return add_triangles(choice, collider, points);
    Scene *scene = choice->scene;
    bool is_mesh = collider->kind == SCENE_MESH && choice->use == AS_ENVELOPE;
    SceneShape shape = {.kind = is_mesh ? SCENE_MESH : SCENE_HULL,
                        .first_point = (uint32_t)scene->shape_points.count,
                        .point_count = (uint32_t)points->count,
                        .first_corner = (uint32_t)scene->shape_corners.count,
                        .corner_count = is_mesh ? (uint32_t)points->count : 0};
    for (uint32_t i = 0; i < points->count; i++)
        if (!ARRAY_PUSH(&scene->shape_points, points->items[i]) ||
            (is_mesh && !ARRAY_PUSH(&scene->shape_corners, i)))
            return FAIL_MEMORY(choice->error);
    return add_physics(choice, collider, &shape);
}

static bool add_pieces(Choice *choice, const SceneCollider *collider, Points *points)
{
    PieceEnds ends = {0};
    bool ok = pieces_split(points, &ends) || FAIL_MEMORY(choice->error);
    for (size_t i = 0, first = 0; ok && i < ends.count; first = ends.items[i++])
        ok = add_hull(choice, collider,
                      &(Points){.items = points->items + first, .count = ends.items[i] - first});
    free(ends.items);
    return ok;
}

static bool build(Choice *choice, const SceneCollider *collider, Points *points)
{
    SceneShape shape;
    if (!becomes_triangles(choice, collider) && find_exact(choice, collider, &shape))
        return add_physics(choice, collider, &shape);
    if (becomes_triangles(choice, collider) && collider->kind == SCENE_MESH) {
        choice->nodes[collider->source].is_kept = true;
        return true;
    }
    return gather(choice, collider, points) &&
           (collider->is_split ? add_pieces : add_hull)(choice, collider, points);
}

static int by_body(const void *first, const void *second)
{
    const SceneCollider *a = first, *b = second;
    const uint32_t keys[][2] = {{a->body, b->body}, {a->type, b->type}, {a->node, b->node}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return ORDER(keys[i][0], keys[i][1]);
    return 0;
}

/* A round shape becomes hundreds of triangles, about two for each point of its outline. A
 * poll of the outlines tells a hopeless file long before its hulls would. */
static bool check_round_shapes(Choice *choice, Points *points)
{
    const Scene *scene = choice->scene;
    size_t least = 0, stride = 1 + scene->colliders.count / POLL_SIZE;
    for (size_t i = 0; i < scene->colliders.count; i += stride) {
        const SceneCollider *collider = &scene->colliders.items[i];
        points->count = 0;
        if (collider->kind == SCENE_MESH || collider->kind == SCENE_HULL ||
            !becomes_triangles(choice, collider))
            continue;
        if (!gather(choice, collider, points))
            return fail_in_node(scene, collider->node, choice->error);
        least += points->count * stride;
        if (least > MAX_TRIANGLES)
            return FAIL(choice->error, ERROR_LIMIT, "its colliders come to more than %d triangles",
                        MAX_TRIANGLES);
    }
    return true;
}

bool choice_build(Choice *choice)
{
    Scene *scene = choice->scene;
    if (scene->colliders.count > 0)
        qsort(scene->colliders.items, scene->colliders.count, sizeof(SceneCollider), by_body);
    Points points = {0};
    bool ok = check_round_shapes(choice, &points);
    for (size_t i = 0; ok && i < scene->colliders.count; i++) {
        const SceneCollider *collider = &scene->colliders.items[i];
        points.count = 0;
        ok = build(choice, collider, &points) || fail_in_node(scene, collider->node, choice->error);
    }
    free(points.items);
    return ok;
}
