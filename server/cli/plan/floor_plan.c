#include "cli/plan/floor_plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/order.h"
#include "cli/plan/relief.h"
#include "cli/plan/storey_plan.h"

/* A face that leans more than this has no width from above, and is drawn as a line. */
#define UPRIGHT_LEAN 0.995
/* Upright faces lower than this, in metres, are the risers of steps. */
#define LEAST_UPRIGHT 0.4
/* Two level cuts leave at most five corners of a triangle. */
#define MAX_CORNERS 6
/* How many triangles are asked where the detail is. */
#define POLL_SIZE 1000

typedef struct {
    Sheet sheet;
    double below;
    bool shows_undersides;
    double low, high; /* the band being drawn */
} Drawing;

typedef struct {
    Vec3 corners[MAX_CORNERS];
    int count;
} Outline;

typedef enum {
    LAYER_NONE,
    LAYER_STEEP,
    LAYER_FLOOR,
    LAYER_UPRIGHT
} Layer;

static bool shows(const Drawing *drawing, const Surface *surface)
{
    return drawing->shows_undersides || !surface->underside;
}

/* Ceilings would hide the rooms, so they are drawn only where nothing else is a floor. */
static bool is_upside_down(const Plan *plan)
{
    double areas[2] = {0, 0};
    for (size_t i = 0; i < plan->surfaces.count; i++)
        areas[plan->surfaces.items[i].underside] += plan->surfaces.items[i].area;
    return areas[0] < areas[1] / 10;
}

/* Keeps the part above `height` if `side` is 1, or below it if -1. */
static Outline cut(Outline whole, double height, double side)
{
    Outline part = {.count = 0};
    for (int i = 0; i < whole.count; i++) {
        Vec3 a = whole.corners[i], b = whole.corners[(i + 1) % whole.count];
        bool keeps_a = (a.y - height) * side >= 0, keeps_b = (b.y - height) * side >= 0;
        if (keeps_a && part.count < MAX_CORNERS)
            part.corners[part.count++] = a;
        if (keeps_a != keeps_b && part.count < MAX_CORNERS)
            part.corners[part.count++] = vec3_lerp(a, b, (height - a.y) / (b.y - a.y));
    }
    return part;
}

static void write_outline(const Drawing *drawing, Outline outline)
{
    for (int i = 0; i < outline.count; i++) {
        Vec2 place = sheet_place(&drawing->sheet, outline.corners[i]);
        fprintf(drawing->sheet.out, "%c%.1f %.1f", i ? 'L' : 'M', place.x, place.z);
    }
    fputs(outline.count > 2 ? "z\n" : "\n", drawing->sheet.out);
}

static bool is_in_frame(const Drawing *drawing, Box box)
{
    Box frame = drawing->sheet.bounds;
    return box.min.x <= frame.max.x && box.max.x >= frame.min.x && box.min.z <= frame.max.z &&
           box.max.z >= frame.min.z;
}

static bool ends_in_band(const Drawing *drawing, Box box)
{
    double top = lesser(box.max.y, drawing->below);
    return box.min.y <= drawing->below && top >= drawing->low && top <= drawing->high;
}

static Layer layer_of(const Drawing *drawing, const Triangle *triangle)
{
    Box box = triangle_bounds(triangle);
    if (box.max.y < drawing->low || box.min.y > drawing->high || !is_in_frame(drawing, box))
        return LAYER_NONE;
    const Surface *surfaces = drawing->sheet.level->ground.plan.surfaces.items;
    if (triangle->surface)
        return shows(drawing, &surfaces[triangle->surface - 1]) ? LAYER_FLOOR : LAYER_NONE;
    if (triangle->lean < UPRIGHT_LEAN)
        return LAYER_STEEP;
    bool is_tall = box.max.y - box.min.y > LEAST_UPRIGHT;
    return is_tall && ends_in_band(drawing, box) ? LAYER_UPRIGHT : LAYER_NONE;
}

static void write_faces(const Drawing *drawing, Layer layer, const char *attributes)
{
    const Space *space = &drawing->sheet.level->ground;
    fprintf(drawing->sheet.out, "<path %s d='", attributes);
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *t = &space->triangles.items[i];
        if (layer_of(drawing, t) != layer)
            continue;
        Outline outline = cut((Outline){{t->a, t->b, t->c}, 3}, drawing->high, -1);
        write_outline(drawing, layer == LAYER_UPRIGHT ? outline : cut(outline, drawing->low, 1));
    }
    fputs("'/>\n", drawing->sheet.out);
}

static void write_chain(const Drawing *drawing, const Chain *chain, SegmentKind kind)
{
    const Segment *segments = drawing->sheet.level->ground.plan.segments.items;
    Vec3 pen = segments[chain->first_segment].from;
    for (uint32_t i = 0; i < chain->segment_count; i++) {
        const Segment *segment = &segments[chain->first_segment + i];
        /* Segments too short to see are drawn as one with those that follow. */
        if (vec2_length(vec2_of(vec3_sub(segment->to, pen))) * drawing->sheet.scale < 1)
            continue;
        if (segment->kind == kind && ends_in_band(drawing, box_between(segment->from, segment->to)))
            write_outline(drawing, (Outline){{pen, segment->to}, 2});
        pen = segment->to;
    }
}

static void write_segments(const Drawing *drawing, SegmentKind kind)
{
    const Plan *plan = &drawing->sheet.level->ground.plan;
    fprintf(drawing->sheet.out, "<path class='%s' d='", SEGMENT_NAMES[kind]);
    for (size_t i = 0; i < plan->surfaces.count; i++) {
        const Surface *surface = &plan->surfaces.items[i];
        for (uint32_t k = 0; shows(drawing, surface) && k < surface->chain_count; k++)
            write_chain(drawing, &plan->chains.items[surface->first_chain + k], kind);
    }
    fputs("'/>\n", drawing->sheet.out);
}

/* Bands are painted from the lowest up, so that a storey hides what is under it. */
static void write_band(Drawing *drawing, int band)
{
    Box bounds = drawing->sheet.bounds;
    double thickness = (bounds.max.y - bounds.min.y) / SHEET_BANDS;
    drawing->low = bounds.min.y + band * thickness;
    drawing->high = band == SHEET_BANDS - 1 ? bounds.max.y : bounds.min.y + (band + 1) * thickness;
    char shade[64];
    unsigned colour = sheet_band_colour(band);
    snprintf(shade, sizeof shade, "fill='#%06x' stroke='#%06x' stroke-width='.5'", colour, colour);
    write_faces(drawing, LAYER_STEEP, "class='steep'");
    write_faces(drawing, LAYER_FLOOR, shade);
    write_faces(drawing, LAYER_UPRIGHT, "class='upright'");
    write_segments(drawing, SEGMENT_PORTAL);
    write_segments(drawing, SEGMENT_LEDGE);
    write_segments(drawing, SEGMENT_WALL);
}

static void write_defects(const Drawing *drawing)
{
    const Level *level = drawing->sheet.level;
    for (size_t i = 0; i < level->survey.defects.count; i++) {
        const Defect *defect = &level->survey.defects.items[i];
        Vec2 place = sheet_place(&drawing->sheet, defect->place);
        Vec3 world = axes_out(level->world_axes, defect->place);
        if (defect->place.y <= drawing->below &&
            defect->place.y >= drawing->sheet.bounds.min.y - 1 &&
            is_in_frame(drawing, box_between(defect->place, defect->place)))
            sheet_defect(drawing->sheet.out, place, defect->kind, world);
    }
}

/* The whole level, unless nearly all of it is a speck on a vast ground plane. */
static Box frame_of(const Space *space, Box whole)
{
    if (space->triangles.count < POLL_SIZE)
        return box_is_empty(whole) ? (Box){{0, 0, 0}, {1, 1, 1}} : whole;
    double x[POLL_SIZE], z[POLL_SIZE];
    for (size_t i = 0; i < POLL_SIZE; i++) {
        Vec3 corner = space->triangles.items[i * space->triangles.count / POLL_SIZE].a;
        x[i] = corner.x;
        z[i] = corner.z;
    }
    qsort(x, POLL_SIZE, sizeof *x, order_doubles);
    qsort(z, POLL_SIZE, sizeof *z, order_doubles);
    size_t first = POLL_SIZE / 200, last = POLL_SIZE - 1 - first;
    double span = greater(x[last] - x[first], z[last] - z[first]), margin = span / 10;
    if (span < 20 || span * 5 > greater(whole.max.x - whole.min.x, whole.max.z - whole.min.z))
        return whole;
    return (Box){vec3_max(whole.min, vec3(x[first] - margin, -INFINITY, z[first] - margin)),
                 vec3_min(whole.max, vec3(x[last] + margin, INFINITY, z[last] + margin))};
}

static void write_zone(const Sheet *sheet, const Zone *zone)
{
    Box box = box_empty();
    fputs("<path class='zone' d='", sheet->out);
    for (size_t i = 0; i < zone->outline.count; i++) {
        Vec2 place = sheet_place(sheet, vec2_at(zone->outline.items[i], 0));
        fprintf(sheet->out, "%c%.1f %.1f", i ? 'L' : 'M', place.x, place.z);
        box = box_with(box, vec2_at(place, 0));
    }
    fputs("z'/>\n", sheet->out);
    if (zone->name)
        sheet_label(sheet->out, "place", vec2_of(vec3_lerp(box.min, box.max, 0.5)), zone->name);
}

static void write_map(Drawing *drawing)
{
    const Sheet *sheet = &drawing->sheet;
    const Level *level = sheet->level;
    relief_write(sheet, drawing->below);
    for (int band = 0; band < SHEET_BANDS && drawing->below >= sheet->bounds.min.y; band++)
        write_band(drawing, band);
    for (size_t i = 0; i < level->zones.count; i++)
        write_zone(sheet, &level->zones.items[i]);
    for (size_t i = 0; i < level->buildings.count; i++)
        storey_plan_write_building(sheet, &level->buildings.items[i]);
    write_defects(drawing);
    sheet_end_map(sheet);
}

void floor_plan_write(FILE *out, const Level *level, const char *title, double below)
{
    /* A file that was read as a model gives the model its name. Its storeys say all there is. */
    bool is_model = level->models.count == 1 && strcmp(level->models.items[0].name, title) == 0;
    bool has_map =
        !(is_model || box_is_empty(level->ground.bounds)) || storey_plans_size(level, true).x == 0;
    Vec2 aside = storey_plans_size(level, has_map);
    Box bounds = box_empty();
    if (has_map) {
        bool has_backdrop = !box_is_empty(level->play_bounds);
        bounds = frame_of(&level->ground, has_backdrop ? level->play_bounds : level->ground.bounds);
        if (has_backdrop && isinf(below))
            below = level->play_bounds.max.y;
        /* A level that is all at one height is shaded as land, not as the bottom of a sea. */
        if (bounds.max.y - bounds.min.y < 0.1) {
            bounds.min.y -= 1;
            bounds.max.y += 3;
        }
        bounds.max.y = greater(lesser(bounds.max.y, below), bounds.min.y + 0.1);
    }
    Drawing drawing = {.sheet = sheet_begin(out, level, bounds, title, aside),
                       .below = below,
                       .shows_undersides = is_upside_down(&level->ground.plan)};
    if (has_map)
        write_map(&drawing);
    storey_plans_write(&drawing.sheet);
    sheet_end(&drawing.sheet);
}
