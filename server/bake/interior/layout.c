#include "bake/interior/layout.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* More defects than this in one model are not listed. */
#define MAX_MODEL_DEFECTS 10000

bool layout_note(Layout *layout, DefectKind kind, Vec3 place)
{
    Model *model = layout->model;
    if (model->defects.count == MAX_MODEL_DEFECTS)
        return true;
    for (size_t i = 0; i < model->defects.count; i++)
        if (model->defects.items[i].kind == kind &&
            vec3_distance(model->defects.items[i].place, place) < 3 * BESIDE)
            return true;
    return ARRAY_PUSH(&model->defects, (Defect){kind, place});
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool faces_alike(const Face *a, const Face *b)
{
    return a->tags.walkway == b->tags.walkway && a->tags.ceiling == b->tags.ceiling &&
           a->tags.speed == b->tags.speed && same_text(a->tags.room, b->tags.room) &&
           same_text(a->tags.user, b->tags.user);
}

static char *text_of(const Scene *scene, uint32_t tags, TagKey key)
{
    const Tag *tag = tags_find(scene, tags, key);
    return tag ? scene->text.items + tag->text : NULL;
}

static double number_of(const Scene *scene, uint32_t tags, TagKey key)
{
    const Tag *tag = tags_find(scene, tags, key);
    return tag ? tag->number : 0;
}

static bool add_car_face(Layout *layout, CarFace car)
{
    if (layout->cars.count == MAX_CAR_FACES)
        return FAIL(layout->error, ERROR_LIMIT, "its elevators have more than %d triangles",
                    MAX_CAR_FACES);
    car.face.tags.walkway = WALKWAY_ELEVATOR;
    return ARRAY_PUSH(&layout->cars, car) || FAIL_MEMORY(layout->error);
}

static bool read_face(Layout *layout, const Scene *scene, const SceneTriangle *drawn,
                      const Vec3 *corners)
{
    uint32_t tags = drawn->tags;
    for (TagKey key = TAG_BLOCKS; key <= TAG_SPEED; key++)
        if (!tags_check(scene, tags, key, layout->error))
            return fail_in_node(scene, drawn->node, layout->error);
    if (layout->faces.count == MAX_INTERIOR_FACES)
        return FAIL(layout->error, ERROR_LIMIT, "its interior has more than %d triangles",
                    MAX_INTERIOR_FACES);
    Face face = {.tags = {.room = text_of(scene, tags, TAG_ROOM),
                          .user = text_of(scene, tags, TAG_USER),
                          .ceiling = number_of(scene, tags, TAG_CEILING),
                          .speed = number_of(scene, tags, TAG_SPEED),
                          .walkway = tags_say(scene, tags, TAG_WALKWAY, "stairs")   ? WALKWAY_STAIRS
                                     : tags_say(scene, tags, TAG_WALKWAY, "ladder") ? WALKWAY_LADDER
                                                                                    : WALKWAY_NONE},
                 .tread = NO_FACE};
    Triangle triangle;
    if (!triangle_make(&triangle, corners[0], corners[1], corners[2]))
        return layout_note(layout, DEFECT_DEGENERATE, corners[0]) || FAIL_MEMORY(layout->error);
    triangle.flags = tags_blocks(scene, tags);
    if (tags_say(scene, tags, TAG_WALKWAY, "elevator"))
        return add_car_face(layout, (CarFace){triangle, face, tags, drawn->node});
    return (ARRAY_PUSH(&layout->mesh.triangles, triangle) && ARRAY_PUSH(&layout->faces, face)) ||
           FAIL_MEMORY(layout->error);
}

static bool add_exterior(Layout *layout, const Vec3 *corners)
{
    for (int i = 0; i < 3; i++)
        if (!ARRAY_PUSH(&layout->exterior, corners[i]))
            return FAIL_MEMORY(layout->error);
    return true;
}

static bool read_line(Layout *layout, const Siting *siting, const SceneLine *drawn)
{
    const Scene *scene = siting->scene;
    Vec3 ends[3];
    SceneTriangle thin = {{drawn->ends[0], drawn->ends[1], drawn->ends[1]}, .node = drawn->node};
    if (!tags_check(scene, drawn->tags, TAG_EDGE, layout->error))
        return fail_in_node(scene, drawn->node, layout->error);
    if (!siting_triangle(siting, &thin, ends, layout->error))
        return false;
    if (!tags_find(scene, drawn->tags, TAG_EDGE))
        return !tags_say(scene, drawn->tags, TAG_PART, "exterior") || add_exterior(layout, ends);
    if (layout->lines.count == MAX_EDGE_LINES)
        return FAIL(layout->error, ERROR_LIMIT, "it has more than %d tagged lines", MAX_EDGE_LINES);
    Mark mark = tags_say(scene, drawn->tags, TAG_EDGE, "wall")   ? MARK_WALL
                : tags_say(scene, drawn->tags, TAG_EDGE, "door") ? MARK_DOOR
                                                                 : MARK_OPEN;
    return ARRAY_PUSH(&layout->lines, (Line){ends[0], ends[1], .mark = mark}) ||
           FAIL_MEMORY(layout->error);
}

/* One triangle, as it is drawn to those before it. */
typedef struct {
    const Triangle *own;
    Vec3 corners[3];
    bool is_copy;
} Weld;

static bool weld_to(void *context, const Triangle *other)
{
    Weld *weld = context;
    int shared = 0;
    for (int i = 0; i < 9 && other < weld->own && other->flags; i++)
        if (vec3_distance(corner_of(weld->own, i / 3), corner_of(other, i)) <= SEAM_WIDTH) {
            weld->corners[i / 3] = corner_of(other, i);
            shared |= 1 << i / 3;
        }
    weld->is_copy |= shared == 7;
    return true;
}

/* What welding leaves nothing of is left without flags. */
static bool weld_face(Layout *layout, Triangle *triangle)
{
    Weld weld = {triangle, {triangle->a, triangle->b, triangle->c}, false};
    for (int i = 0; i < 3; i++) {
        Box box = box_grown(box_between(weld.corners[i], weld.corners[i]), 2 * SEAM_WIDTH);
        space_scan(&layout->mesh, &box, weld_to, &weld, &(long){LONG_MAX});
    }
    uint32_t flags = triangle->flags;
    const Vec3 *c = weld.corners;
    bool is_kept = !weld.is_copy && triangle_make(triangle, c[0], c[1], c[2]);
    triangle->flags = is_kept ? flags : 0;
    return is_kept || layout_note(layout, weld.is_copy ? DEFECT_DUPLICATE : DEFECT_DEGENERATE,
                                  vec3_scale(vec3_add(c[0], vec3_add(c[1], c[2])), 1.0 / 3));
}

static uint32_t kind_flags(const Triangle *triangle, WalkwayKind walkway, double floor_normal)
{
    double least = walkway == WALKWAY_STAIRS ? UPRIGHT : floor_normal;
    bool is_floor = walkway != WALKWAY_LADDER && triangle->normal.y >= least;
    return (walkway && walkway != WALKWAY_ELEVATOR ? FACE_WALKWAY : 0) |
           (is_floor ? FACE_FLOOR | FACE_BLOCKS_MOVE : 0);
}

bool layout_weld(Layout *layout, double floor_normal)
{
    Space *mesh = &layout->mesh;
    if (!space_index(mesh, layout->error))
        return false;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        if (!weld_face(layout, &mesh->triangles.items[i]))
            return FAIL_MEMORY(layout->error);
    size_t kept = 0;
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        Triangle triangle = mesh->triangles.items[i];
        if (!triangle.flags)
            continue;
        triangle.flags |= kind_flags(&triangle, layout->faces.items[i].tags.walkway, floor_normal);
        mesh->triangles.items[kept] = triangle;
        layout->faces.items[kept++] = layout->faces.items[i];
    }
    mesh->triangles.count = layout->faces.count = kept;
    grid_free(mesh->grid);
    mesh->grid = NULL;
    return space_index(mesh, layout->error);
}

bool layout_read(Layout *layout, const Siting *siting, bool whole, double floor_normal)
{
    const Scene *scene = siting->scene;
    for (size_t i = 0; i < scene->triangles.count; i++) {
        const SceneTriangle *drawn = &scene->triangles.items[i];
        Vec3 corners[3];
        if (!siting_triangle(siting, drawn, corners, layout->error))
            return false;
        if (tags_say(scene, drawn->tags, TAG_PART, "exterior") && !add_exterior(layout, corners))
            return false;
        if ((whole || tags_say(scene, drawn->tags, TAG_PART, "interior")) &&
            !read_face(layout, scene, drawn, corners))
            return false;
    }
    for (size_t i = 0; i < scene->lines.count; i++)
        if (!read_line(layout, siting, &scene->lines.items[i]))
            return false;
    return layout_weld(layout, floor_normal) && cars_bake(layout, scene, floor_normal);
}

void layout_free(Layout *layout)
{
    space_free(&layout->mesh);
    free(layout->faces.items);
    free(layout->lines.items);
    free(layout->stretches.items);
    free(layout->exterior.items);
    free(layout->gaps.items);
    free(layout->cars.items);
    free(layout->joins.items);
}
