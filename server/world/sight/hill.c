#include "world/sight/hill.h"

/* The way is cut into this many parts, and the lines are tried where those meet. */
#define PARTS 32

static bool is_over(const Field *field, Vec2 place)
{
    Vec2 apart = vec2_sub(place, vec2_of(field->origin));
    double along = vec2_dot(apart, field->across),
           down = vec2_dot(apart, vec2(-field->across.z, field->across.x));
    return along >= 0 && along <= (field->columns - 1) * field->cell && down >= 0 &&
           down <= (field->rows - 1) * field->cell;
}

static bool stop_at_once(void *context, const Triangle *face)
{
    (void)context;
    (void)face;
    return false;
}

/* Whether the field spans all of the box as seen from above, and keeps out of it. */
static bool spans_clear(CoverSearch *search, const Field *field, Box box)
{
    for (int i = 0; i < 4; i++)
        if (!is_over(field, vec2(i % 2 ? box.max.x : box.min.x, i / 2 ? box.max.z : box.min.z)))
            return false;
    return field_scan(field, &box, SPLIT_OWN, stop_at_once, NULL, &search->work);
}

static bool is_no_building(void *world, uint32_t slot)
{
    return ((const World *)world)->frames.items[slot]->kind != FRAME_BUILDING;
}

/* A line could get under the ground by the hole that a footprint cuts. */
static bool passes_no_building(CoverSearch *search, Vec3 eye, Box end)
{
    const World *world = search->world;
    Vec3 middle = vec3_lerp(end.min, end.max, 0.5);
    BroadPhaseRay line = {vec2_of(eye), vec2_of(vec3_sub(middle, eye)),
                          vec2_length(vec2_of(vec3_sub(end.max, middle))), &(double){1}};
    return world->frame_counts[FRAME_BUILDING] == 0 ||
           broad_phase_cast(&world->near_frames, 0, &line, is_no_building, (void *)world,
                            &search->work);
}

static bool field_hides(CoverSearch *search, const Field *field, Vec3 eye, const Reach *reach)
{
    if (!spans_clear(search, field, (Box){eye, vec2_at(vec2_of(eye), ENDLESS)}))
        return false;
    Box whole = box_empty();
    for (const Column *column = reach->columns; column < reach->columns + reach->count; column++)
        whole = box_with(whole, vec2_at(column->place, column->high));
    for (int i = 1; i < PARTS; i++) {
        double share = (double)i / PARTS;
        Box lines = {vec2_at(vec2_of(vec3_lerp(eye, whole.min, share)), -ENDLESS),
                     vec3_lerp(eye, whole.max, share)};
        if (spans_clear(search, field, lines))
            return passes_no_building(search, eye, lines);
    }
    return false;
}

bool hill_hides(CoverSearch *search, Vec3 eye, const Reach *reach)
{
    const Space *ground = search->world->ground.space;
    for (size_t i = 0; i < ground->fields.count; i++)
        if (field_hides(search, &ground->fields.items[i], eye, reach))
            return search->work >= 0;
    return false;
}
