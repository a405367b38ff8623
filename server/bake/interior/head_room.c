/* How much room there is over each floor of a collision mesh. */
#include "bake/draft.h"
#include "bake/interior/layout.h"

/* What is taken for the height of a walled room with no ceiling, in metres. */
#define USUAL_HEAD_ROOM 2.5
/* The body that stairs must let by, in metres: a default one, with a little to spare. */
#define USUAL_BODY_HEIGHT 1.8
#define USUAL_BODY_WIDTH 0.82
#define SPARE_HEAD_ROOM 0.02
/* The steepest flight of steps that is allowed for, as rise over run. */
#define STEEPEST_FLIGHT 1.6

static double ground_over(const Layout *layout, double height)
{
    return (height < -HALF_STOREY ? lesser(layout->ground, 0) : layout->ground) - UNDER_FLOOR;
}

typedef struct {
    double highest, limit;
} Treads;

static bool note_tread(void *context, const Triangle *other)
{
    Treads *treads = context;
    Box box = triangle_bounds(other);
    if (other->flags & FACE_FLOOR && box.max.y - box.min.y < BESIDE && box.max.y <= treads->limit)
        treads->highest = greater(treads->highest, box.max.y);
    return true;
}

/* How far above a stair the feet of a body may be, whose head is partly over it. */
static double stair_rise(const Layout *layout, const Triangle *stair)
{
    Box box = triangle_bounds(stair);
    if (box.max.y - box.min.y >= BESIDE)
        return USUAL_BODY_WIDTH * vec2_length(vec2_of(stair->normal)) / stair->normal.y;
    Treads treads = {box.max.y, box.max.y + USUAL_BODY_WIDTH * STEEPEST_FLIGHT};
    Box near = box_grown(box, USUAL_BODY_WIDTH);
    near.max.y = treads.limit;
    space_scan_all(&layout->mesh, &near, note_tread, &treads);
    return treads.highest - box.max.y;
}

/* A cylinder needs more head room on stairs than a person does. Where the tag gives enough for the
 * person, the ceiling hangs high enough for the cylinder. */
static double tagged_head_room(const Layout *layout, uint32_t face)
{
    const Surface *tags = &layout->faces.items[face].tags;
    const Triangle *triangle = &layout->mesh.triangles.items[face];
    if (tags->walkway != WALKWAY_STAIRS || tags->ceiling < USUAL_BODY_HEIGHT ||
        triangle->normal.y < UPRIGHT)
        return tags->ceiling;
    return greater(tags->ceiling,
                   USUAL_BODY_HEIGHT + SPARE_HEAD_ROOM + stair_rise(layout, triangle));
}

double layout_head_room(const Layout *layout, uint32_t face)
{
    const Face *own = &layout->faces.items[face];
    double top = triangle_bounds(&layout->mesh.triangles.items[face]).max.y;
    double room = tagged_head_room(layout, face);
    return own->is_cellar ? lesser(room, layout->ground - 2 * UNDER_FLOOR - top) : room;
}

double layout_lid(const Layout *layout, uint32_t face)
{
    double top = triangle_bounds(&layout->mesh.triangles.items[face]).max.y;
    double head_room = layout_head_room(layout, face);
    return head_room > 0 ? top + head_room : ground_over(layout, top);
}

Box layout_extent(const Layout *layout)
{
    bool has_wall = false;
    for (size_t i = 0; i < layout->drawn_stretches; i++)
        has_wall |= stretch_is_wall(&layout->stretches.items[i]);
    Box box = layout->mesh.bounds;
    for (uint32_t face = 0; face < layout->faces.count; face++) {
        const Triangle *triangle = &layout->mesh.triangles.items[face];
        double room = layout_head_room(layout, face);
        if (room == 0 && has_wall)
            room = USUAL_HEAD_ROOM;
        if (triangle->flags & FACE_FLOOR)
            box.max.y = greater(box.max.y, triangle_bounds(triangle).max.y + room);
    }
    for (size_t i = 0; i < layout->model->elevators.count; i++) {
        const Elevator *elevator = &layout->model->elevators.items[i];
        for (size_t k = 0; k < elevator->stops.count; k++) {
            Vec3 at = vec2_at(vec2_of(elevator->origin), elevator->stops.items[k].height);
            box = box_with(box_with(box, vec3_add(at, elevator->car.bounds.min)),
                           vec3_add(at, elevator->car.bounds.max));
        }
    }
    return box;
}
