#include "cli/plan/relief.h"

#include "bake/draft.h"

/* The side of one sample, in pixels. */
#define DOT 3
/* Slopes are lit from the top left, in this many steps each side of level ground. */
#define SHADES 3
#define NO_GROUND 0U
#define STEEP_COLOUR 0xb4b8bfU

typedef struct {
    const Space *space;
    Vec2 place;
    double height;
    Triangle face;
} Sample;

/* A height field's triangles are made for the scan; the stored ones are drawn as they are. */
static bool take_face(void *context, const Triangle *triangle)
{
    Sample *sample = context;
    uintptr_t offset = (uintptr_t)triangle - (uintptr_t)sample->space->triangles.items;
    double height;
    if (offset >= sample->space->triangles.count * sizeof *triangle &&
        triangle_height_at(triangle, sample->place, &height) && height > sample->height) {
        sample->height = height;
        sample->face = *triangle;
    }
    return true;
}

static unsigned lit(unsigned colour, Vec3 normal)
{
    double steps = round(clamp(-(normal.x + normal.z) * 2, -1, 1) * SHADES);
    unsigned result = 0;
    for (unsigned shift = 0; shift < 24; shift += 8)
        result |= (unsigned)lesser((colour >> shift & 255) * (1 + 0.035 * steps), 255) << shift;
    return result;
}

static unsigned colour_at(const Sheet *sheet, int column, int row, double below)
{
    Box bounds = sheet->bounds;
    Vec2 place = vec2_add(vec2_of(bounds.min),
                          vec2_scale(vec2(column + 0.5, row + 0.5), DOT / sheet->scale));
    Sample sample = {&sheet->level->ground, place, .height = -INFINITY};
    Box line = {vec2_at(place, bounds.min.y - 1), vec2_at(place, sample.space->bounds.max.y + 1)};
    space_scan_all(sample.space, &line, take_face, &sample);
    if (isinf(sample.height) || sample.height > below)
        return NO_GROUND;
    double share = (sample.height - bounds.min.y) / (bounds.max.y - bounds.min.y);
    unsigned colour = sheet_band_colour((int)clamp(share * SHEET_BANDS, 0, SHEET_BANDS - 1));
    return lit(sample.face.flags & FACE_FLOOR ? colour : STEEP_COLOUR, sample.face.normal);
}

void relief_write(const Sheet *sheet, double below)
{
    if (!sheet->level->ground.grid)
        return;
    Vec3 size = vec3_scale(vec3_sub(sheet->bounds.max, sheet->bounds.min), sheet->scale / DOT);
    int columns = (int)ceil(size.x), rows = (int)ceil(size.z);
    fprintf(sheet->out, "<g transform='translate(%g %g)scale(%d)' shape-rendering='crispEdges'>\n",
            sheet->corner.x, sheet->corner.z, DOT);
    for (int row = 0; row < rows; row++) {
        unsigned run = NO_GROUND;
        for (int column = 0, start = 0; column <= columns; column++) {
            unsigned colour = column < columns ? colour_at(sheet, column, row, below) : NO_GROUND;
            if (colour == run)
                continue;
            if (run != NO_GROUND)
                fprintf(sheet->out, "<path fill='#%06x' d='M%d %dH%dv1H%d'/>\n", run, start, row,
                        column, start);
            run = colour;
            start = column;
        }
    }
    fputs("</g>\n", sheet->out);
}
