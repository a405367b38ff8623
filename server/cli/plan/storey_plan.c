#include "cli/plan/storey_plan.h"

#include <inttypes.h>
#include <string.h>

#include "geometry/measures.h"

/* Floors less than this far above a storey's lowest belong to it, in metres. */
#define STOREY_SPAN 1.5
/* How far under a storey's floor something may end and still be on it, in metres. */
#define SILL 0.25
/* The rise from one drawn tread to the next, in metres. */
#define RISER 0.25
#define MAX_TREADS 200
/* Storeys beyond this many in one model are not drawn. */
#define MAX_STOREYS 200

/* In pixels. */
#define PANEL_WIDTH 300.0
#define PANEL_HEIGHT 262.0
#define CAPTION 26.0
#define GUTTER 24.0
#define LETTER 4.5
#define LADDER_DEPTH 7.0
#define PANEL_COLUMNS 2
/* Panels are this much larger where there is no map. */
#define ALONE 1.6

typedef struct {
    FILE *out;
    const Model *model;
    Pose pose;        /* from the model to the page, but for the scale */
    double scale;     /* pixels to the metre */
    double low, high; /* the storey's floor, and the next one's */
} View;

static Vec2 place_of(const View *view, Vec3 point)
{
    return vec2_of(pose_apply(&view->pose, vec3_scale(point, view->scale)));
}

static void write_points(const View *view, const Vec3 *points, int count)
{
    for (int i = 0; i < count; i++) {
        Vec2 place = place_of(view, points[i]);
        fprintf(view->out, "%c%.1f %.1f", i ? 'L' : 'M', place.x, place.z);
    }
    fputs(count > 2 ? "z" : "", view->out);
}

static void begin_path(const View *view, const char *class)
{
    fprintf(view->out, "<path class='%s' d='", class);
}

static void end_path(const View *view)
{
    fputs("'/>\n", view->out);
}

/* The lowest storey above the one at `height`, or infinity. */
static double storey_above(const Model *model, double height)
{
    double next = INFINITY;
    for (size_t i = 0; i < model->space.plan.surfaces.count; i++) {
        const Surface *surface = &model->space.plan.surfaces.items[i];
        if (!surface->walkway && surface->bounds.min.y >= height + STOREY_SPAN)
            next = lesser(next, surface->bounds.min.y);
    }
    return next;
}

static int list_storeys(const Model *model, double floors[MAX_STOREYS + 1])
{
    int count = 0;
    floors[0] = storey_above(model, -INFINITY);
    for (; count < MAX_STOREYS && isfinite(floors[count]); count++)
        floors[count + 1] = storey_above(model, floors[count]);
    return count;
}

static bool is_on_storey(const View *view, double height)
{
    return height >= view->low - SILL && height < view->high - SILL;
}

static void write_faces(const View *view, const Space *space, uint32_t surface, const char *class)
{
    begin_path(view, class);
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *t = &space->triangles.items[i];
        if (!surface || (t->surface == surface && !(t->flags & FACE_UNSEEN)))
            write_points(view, (Vec3[]){t->a, t->b, t->c}, 3);
    }
    end_path(view);
}

/* Where the face crosses a height, if it does. */
static void write_contour(const View *view, const Triangle *face, double height)
{
    Vec3 corners[] = {face->a, face->b, face->c}, ends[2];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 a = corners[i], b = corners[(i + 1) % 3];
        if ((a.y < height) != (b.y < height))
            ends[count++] = vec3_lerp(a, b, (height - a.y) / (b.y - a.y));
    }
    write_points(view, ends, count);
}

static void write_treads(const View *view, uint32_t number, Box bounds)
{
    const Space *space = &view->model->space;
    begin_path(view, "tread");
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *face = &space->triangles.items[i];
        if (face->surface != number || face->flags & FACE_UNSEEN)
            continue;
        for (int k = 1; k < MAX_TREADS && bounds.min.y + k * RISER < bounds.max.y; k++)
            write_contour(view, face, bounds.min.y + k * RISER);
    }
    end_path(view);
}

static void write_segments(const View *view, const Surface *surface, SegmentKind kind)
{
    const Plan *plan = &view->model->space.plan;
    begin_path(view, SEGMENT_NAMES[kind]);
    for (uint32_t i = 0; i < surface->chain_count; i++) {
        const Chain *chain = &plan->chains.items[surface->first_chain + i];
        for (uint32_t k = 0; k < chain->segment_count; k++) {
            const Segment *segment = &plan->segments.items[chain->first_segment + k];
            if (segment->kind == kind)
                write_points(view, (Vec3[]){segment->from, segment->to}, 2);
        }
    }
    end_path(view);
}

static void write_ladder(const View *view, const Ladder *ladder)
{
    Vec3 side = vec3_scale(vec3(ladder->out.z, 0, -ladder->out.x), ladder->half_width),
         out = vec3_scale(vec2_at(ladder->out, 0), LADDER_DEPTH / view->scale);
    begin_path(view, "ladder");
    for (int rung = 0; rung < 3; rung++) {
        Vec3 a = vec3_add(ladder->foot, vec3_scale(side, rung * 2 / 3.0 - 1)),
             b = vec3_add(a, vec3_scale(side, 2 / 3.0));
        write_points(view, (Vec3[]){a, b, vec3_add(b, out), vec3_add(a, out)}, 4);
    }
    end_path(view);
}

/* A point of the surface near its middle: that of its bounds, or else of its largest face. */
static Vec3 middle_of(const Space *space, uint32_t number)
{
    Box bounds = space->plan.surfaces.items[number - 1].bounds;
    Vec3 middle = vec3_lerp(bounds.min, bounds.max, 0.5), best = middle;
    double largest = 0, height;
    bool covered = false;
    /* Far enough down the page not to sit on a wall that runs through the middle. */
    middle.z += lesser((bounds.max.z - bounds.min.z) / 4, 1);
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *t = &space->triangles.items[i];
        if (t->surface != number || t->flags & FACE_UNSEEN)
            continue;
        covered |= triangle_height_at(t, vec2_of(middle), &height);
        double area = fabs(area_normal(t->a, t->b, t->c).y);
        if (area > largest) {
            largest = area;
            best = centroid(t->a, t->b, t->c);
        }
    }
    return covered ? middle : best;
}

/* A name that is too long for its room is left to the tooltip. */
static void write_name(const View *view, uint32_t number, const Surface *surface)
{
    Box box = surface->bounds;
    const char *name = surface->room ? surface->room : "";
    Vec3 size = vec3_scale(vec3_sub(box.max, box.min), view->scale);
    if (size.x < greater((double)strlen(name), 4) * LETTER || size.z < 22 ||
        (surface->walkway && !*name))
        return;
    Vec2 place = place_of(view, middle_of(&view->model->space, number));
    place.z -= 2;
    sheet_label(view->out, "name", place, name);
    char ceiling[32];
    snprintf(ceiling, sizeof ceiling, "%.3g m", surface->ceiling);
    if (surface->ceiling > 0)
        sheet_label(view->out, "note", vec2(place.x, place.z + 10), ceiling);
}

static void write_floor(const View *view, uint32_t number, const Surface *surface)
{
    fputs("<g><title>", view->out);
    sheet_text(view->out, surface->room ? surface->room : "");
    fprintf(view->out, " (surface %" PRIu32 ")</title>", number);
    write_faces(view, &view->model->space, number, surface->walkway ? "walkway" : "room");
    if (surface->walkway == WALKWAY_STAIRS)
        write_treads(view, number, surface->bounds);
    fputs("</g>\n", view->out);
}

static void write_edges(const View *view, uint32_t number, const Surface *surface)
{
    (void)number;
    write_segments(view, surface, SEGMENT_PORTAL);
    write_segments(view, surface, SEGMENT_LEDGE);
    write_segments(view, surface, SEGMENT_WALL);
}

/* Stairs show on the storeys at both of their ends. */
static void each_surface(const View *view, void (*write)(const View *, uint32_t, const Surface *))
{
    const Plan *plan = &view->model->space.plan;
    for (uint32_t i = 0; i < plan->surfaces.count; i++) {
        const Surface *surface = &plan->surfaces.items[i];
        if (surface->walkway != WALKWAY_LADDER && (is_on_storey(view, surface->bounds.min.y) ||
                                                   is_on_storey(view, surface->bounds.max.y)))
            write(view, i + 1, surface);
    }
}

static void write_storey(const View *view)
{
    const Model *model = view->model;
    each_surface(view, write_floor);
    each_surface(view, write_edges);
    for (size_t i = 0; i < model->openings.count; i++) {
        const Segment *opening = &model->openings.items[i];
        if (!is_on_storey(view, opening->from.y))
            continue;
        begin_path(view, opening->kind == SEGMENT_LEDGE ? "open" : "door");
        write_points(view, (Vec3[]){opening->from, opening->to}, 2);
        end_path(view);
    }
    for (size_t i = 0; i < model->ladders.count; i++) {
        const Ladder *ladder = &model->ladders.items[i];
        if (ladder->top.y >= view->low - SILL && ladder->foot.y < view->high - SILL)
            write_ladder(view, ladder);
    }
    each_surface(view, write_name);
}

void storey_plan_write_building(const Sheet *sheet, const FixedBuilding *building)
{
    const Model *model = &sheet->level->models.items[building->model];
    double floors[MAX_STOREYS + 1];
    int count = list_storeys(model, floors), ground = 0;
    while (ground + 1 < count && fabs(floors[ground + 1]) < fabs(floors[ground]))
        ground++;
    if (!count)
        return;
    Vec3 origin = vec2_at(sheet_place(sheet, building->position), 0);
    View view = {sheet->out,   model,          pose_make(origin, building->rotation),
                 sheet->scale, floors[ground], floors[ground + 1]};
    write_faces(&view, &model->footprint, 0, "footprint");
    write_storey(&view);
    Box box = pose_box(&view.pose, (Box){vec3_scale(model->bounds.min, view.scale),
                                         vec3_scale(model->bounds.max, view.scale)});
    char label[128];
    snprintf(label, sizeof label, "%.80s %" PRId64, model->name, building->id);
    sheet_label(sheet->out, "place", vec2((box.min.x + box.max.x) / 2, box.min.z - 7), label);
}

static Vec2 panel_size(bool has_map)
{
    return vec2_scale(vec2(PANEL_WIDTH, PANEL_HEIGHT), has_map ? 1 : ALONE);
}

Vec2 storey_plans_size(const Level *level, bool has_map)
{
    double floors[MAX_STOREYS + 1], count = 0;
    for (size_t i = 0; i < level->models.count; i++)
        count += list_storeys(&level->models.items[i], floors);
    Vec2 panel = panel_size(has_map);
    return vec2(lesser(count, PANEL_COLUMNS) * panel.x, ceil(count / PANEL_COLUMNS) * panel.z);
}

static void write_panel(const Sheet *sheet, const Model *model, const double *floor, Vec2 corner)
{
    Vec2 panel = panel_size(!box_is_empty(sheet->bounds));
    Vec3 size = vec3_sub(model->bounds.max, model->bounds.min);
    View view = {sheet->out, model, POSE_IDENTITY, .low = floor[0], .high = floor[1]};
    view.scale = lesser((panel.x - GUTTER) / greater(size.x, 1),
                        (panel.z - CAPTION - GUTTER) / greater(size.z, 1));
    view.pose.origin =
        vec3_sub(vec3(corner.x, 0, corner.z + CAPTION), vec3_scale(model->bounds.min, view.scale));
    char caption[160];
    snprintf(caption, sizeof caption, "%.80s, floor at %.4g m", model->name, floor[0] + 0.0);
    sheet_label(sheet->out, "caption", vec2(corner.x, corner.z + 16), caption);
    write_faces(&view, &model->footprint, 0, "footprint");
    write_storey(&view);
    for (size_t i = 0; i < model->defects.count; i++) {
        const Defect *defect = &model->defects.items[i];
        if (is_on_storey(&view, defect->place.y))
            sheet_defect(sheet->out, place_of(&view, defect->place), defect->kind,
                         axes_out(sheet->level->world_axes, defect->place));
    }
}

void storey_plans_write(const Sheet *sheet)
{
    Vec2 panel = panel_size(!box_is_empty(sheet->bounds));
    int drawn = 0;
    for (size_t i = 0; i < sheet->level->models.count; i++) {
        const Model *model = &sheet->level->models.items[i];
        double floors[MAX_STOREYS + 1];
        for (int k = 0, count = list_storeys(model, floors); k < count; k++, drawn++) {
            int column = drawn % PANEL_COLUMNS, row = drawn / PANEL_COLUMNS;
            write_panel(sheet, model, &floors[k],
                        vec2_add(sheet_aside(sheet), vec2(column * panel.x, row * panel.z)));
        }
    }
}
