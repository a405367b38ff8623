#include "bake/interior/layout.h"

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
