#include "bake/interior/interior.h"

#include "bake/interior/layout.h"
#include "bake/limits.h"

static bool has_tag(const Scene *scene, TagKey key, const char *keyword)
{
    for (uint32_t tags = 1; tags <= scene->tags.count; tags++)
        if (keyword ? tags_say(scene, tags, key, keyword) : tags_find(scene, tags, key) != NULL)
            return true;
    return false;
}

bool interior_is_tagged(const Scene *scene)
{
    if (has_tag(scene, TAG_PART, NULL))
        return has_tag(scene, TAG_PART, "interior");
    return has_tag(scene, TAG_ROOM, NULL) || has_tag(scene, TAG_CEILING, NULL) ||
           has_tag(scene, TAG_WALKWAY, NULL) || has_tag(scene, TAG_EDGE, NULL);
}

static bool check_floors(Layout *layout)
{
    for (size_t i = 0; i < layout->faces.count; i++)
        if (layout->mesh.triangles.items[i].flags & FACE_FLOOR)
            return true;
    return FAIL(
        layout->error, ERROR_INVALID,
        "its interior has no floor to stand on; if Z is up in the file, say so with \"up\"");
}

static bool add_faces(Layout *layout)
{
    for (size_t i = 0; i < layout->faces.count; i++)
        if (!ARRAY_PUSH(&layout->model->space.triangles, layout->mesh.triangles.items[i]))
            return FAIL_MEMORY(layout->error);
    return true;
}

static bool finish(Layout *layout)
{
    Model *model = layout->model;
    model->bounds = box_union(layout_extent(layout), model->footprint.bounds);
    return check_in_range(model->bounds, layout->error) &&
           space_index(&model->space, layout->error);
}

bool layout_bake_car(Layout *layout)
{
    return stretches_find(layout) && rooms_number(layout) && footprint_find(layout) &&
           chains_trace(layout) && add_faces(layout) && ceilings_hang(layout) && finish(layout);
}

bool interior_bake(const Siting *siting, bool is_building, double floor_normal, Model *model,
                   Box *extent, Error *error)
{
    static bool (*const STEPS[])(Layout *) = {check_floors,    stretches_find, elevators_fit,
                                              rooms_number,    ladders_find,   footprint_find,
                                              openings_bridge, chains_trace,   rooms_check_reach,
                                              add_faces,       ceilings_hang,  walls_raise,
                                              elevators_index, finish};
    bool whole = !has_tag(siting->scene, TAG_PART, NULL);
    if (!interior_is_tagged(siting->scene) && !(whole && is_building))
        return true;
    Layout layout = {.model = model, .error = error};
    bool ok = layout_read(&layout, siting, whole, floor_normal);
    for (size_t i = 0; ok && i < COUNT_OF(STEPS); i++)
        ok = STEPS[i](&layout);
    if (ok)
        *extent = layout_extent(&layout);
    layout_free(&layout);
    return ok;
}
