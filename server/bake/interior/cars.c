/* Takes an interior's elevator faces, and bakes each connected group as a model of its own. */
#include <stdlib.h>
#include <string.h>

#include "bake/interior/layout.h"
#include "geometry/measures.h"

#define USUAL_SPEED 2.0
#define USUAL_WAIT 3.0

static bool touches(const Triangle *a, const Triangle *b)
{
    for (int i = 0; i < 3; i++)
        if (vec3_distance(triangle_closest(a, corner_of(b, i)), corner_of(b, i)) <= SEAM_WIDTH ||
            vec3_distance(triangle_closest(b, corner_of(a, i)), corner_of(a, i)) <= SEAM_WIDTH)
            return true;
    return false;
}

/* Moves the faces that are joined to the first up behind it, and counts them with it. */
static size_t gather(CarFace *faces, size_t count)
{
    size_t joined = 1;
    for (size_t i = 0; i < joined; i++)
        for (size_t k = joined; k < count; k++)
            if (touches(&faces[i].triangle, &faces[k].triangle)) {
                CarFace found = faces[k];
                memmove(faces + joined + 1, faces + joined, (k - joined) * sizeof found);
                faces[joined++] = found;
            }
    return joined;
}

static int choice_of(const Scene *scene, uint32_t tags, TagKey key, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (tags_say(scene, tags, key, words[i]))
            return i;
    return 0;
}

static bool read_tags(const Scene *scene, const CarFace *face, Elevator *elevator, Error *error)
{
    for (TagKey key = TAG_STOPS; key <= TAG_CRUSH; key++)
        if (!tags_check(scene, face->tags, key, error))
            return fail_in_node(scene, face->node, error);
    const Tag *wait = tags_find(scene, face->tags, TAG_WAIT),
              *stops = tags_find(scene, face->tags, TAG_STOPS);
    elevator->running = (Running){choice_of(scene, face->tags, TAG_MODE, ELEVATOR_MODES),
                                  choice_of(scene, face->tags, TAG_CRUSH, CRUSH_RULES),
                                  face->face.tags.speed > 0 ? face->face.tags.speed : USUAL_SPEED,
                                  wait ? wait->number : USUAL_WAIT};
    double height;
    for (const char *rest = stops ? scene->text.items + stops->text : "";
         tags_next_height(&rest, &height);)
        if (!ARRAY_PUSH(&elevator->stops, (Landing){.height = height}))
            return FAIL_MEMORY(error);
    const char *name = scene_node_name(scene, face->node);
    size_t length = strcspn(name, "[");
    while (length > 0 && name[length - 1] == ' ')
        length--;
    elevator->car.name =
        face->face.tags.room ? strdup(face->face.tags.room) : strndup(name, length);
    return elevator->car.name || FAIL_MEMORY(error);
}

/* The shaft is cut from the landscape with the rest of the building. */
static bool add_face(Layout *owner, Layout *car, const CarFace *face, Vec3 origin)
{
    Triangle moved = face->triangle;
    moved.a = vec3_sub(moved.a, origin);
    moved.b = vec3_sub(moved.b, origin);
    moved.c = vec3_sub(moved.c, origin);
    bool ok = ARRAY_PUSH(&car->mesh.triangles, moved) && ARRAY_PUSH(&car->faces, face->face);
    for (int i = 0; ok && i < 3; i++)
        ok = ARRAY_PUSH(&owner->exterior, corner_of(&face->triangle, i));
    return ok || FAIL_MEMORY(owner->error);
}

static bool bake_car(Layout *owner, const Scene *scene, const CarFace *faces, size_t count,
                     double floor_normal)
{
    Model *model = owner->model;
    if (model->elevators.count == MAX_ELEVATORS)
        return FAIL(owner->error, ERROR_LIMIT, "it has more than %d elevators", MAX_ELEVATORS);
    if (!ARRAY_PUSH(&model->elevators, (Elevator){0}))
        return FAIL_MEMORY(owner->error);
    Elevator *elevator = &model->elevators.items[model->elevators.count - 1];
    Box floor = box_empty();
    for (size_t i = 0; i < count; i++)
        if (faces[i].triangle.normal.y >= floor_normal)
            floor = box_union(floor, triangle_bounds(&faces[i].triangle));
    if (box_is_empty(floor)) {
        error_set(owner->error, ERROR_INVALID, "an elevator has no floor to stand on");
        return fail_in_node(scene, faces->node, owner->error);
    }
    elevator->origin = vec2_at(vec2_of(vec3_lerp(floor.min, floor.max, 0.5)), floor.min.y);
    Layout car = {.model = &elevator->car, .error = owner->error};
    bool ok = read_tags(scene, faces, elevator, owner->error);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_face(owner, &car, &faces[i], elevator->origin);
    ok = ok && layout_weld(&car, floor_normal) && layout_bake_car(&car);
    layout_free(&car);
    return ok;
}

bool cars_bake(Layout *layout, const Scene *scene, double floor_normal)
{
    for (size_t first = 0, count; first < layout->cars.count; first += count) {
        count = gather(layout->cars.items + first, layout->cars.count - first);
        if (!bake_car(layout, scene, layout->cars.items + first, count, floor_normal))
            return false;
    }
    return true;
}
