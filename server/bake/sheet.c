#include "bake/sheet.h"

#include "scene/printable.h"

/* In pixels. */
#define MARGIN 40.0
#define HEADING 90.0
#define DRAWING 1000.0
#define KEY_LEFT (DRAWING + 2 * MARGIN)
#define KEY_WIDTH 190.0
#define KEY_ROW 24.0
#define LEAST_HEIGHT 460.0
#define RAMP_STEP 6.0
#define BLEED 4.0

const char *const SEGMENT_NAMES[] = {
    [SEGMENT_WALL] = "wall", [SEGMENT_LEDGE] = "ledge", [SEGMENT_PORTAL] = "portal"};

static const char STYLE[] =
    "text{font-family:sans-serif;font-size:13px;fill:#39424e}"
    ".title{font-size:22px;font-weight:bold;fill:#1b222c}"
    "path{stroke-linecap:round;stroke-linejoin:round}"
    ".wall,.ledge,.portal,.upright,.rule,.defect{fill:none}"
    ".wall{stroke:#1b222c;stroke-width:1.6}.ledge{stroke:#e07b1a;stroke-width:1.1}"
    ".portal{stroke:#1668dc;stroke-width:.9}.upright{stroke:#59626e;stroke-width:.9}"
    ".steep{fill:#b4b8bf;stroke:#b4b8bf;stroke-width:.4}.rule{stroke:#39424e;stroke-width:1.5}"
    ".defect{stroke:#d6185a;stroke-width:1.2}";

unsigned sheet_band_colour(int band)
{
    static const Vec3 stops[] = {
        {104, 160, 176}, {146, 200, 182}, {204, 226, 174}, {246, 232, 178}, {252, 240, 226}};
    double at = band * 3.999 / (SHEET_BANDS - 1);
    Vec3 colour = vec3_lerp(stops[(int)at], stops[(int)at + 1], at - floor(at));
    return (unsigned)colour.x << 16 | (unsigned)colour.y << 8 | (unsigned)colour.z;
}

Vec2 sheet_place(const Sheet *sheet, Vec3 point)
{
    return vec2_add(sheet->corner,
                    vec2_scale(vec2_of(vec3_sub(point, sheet->bounds.min)), sheet->scale));
}

static void write_text(FILE *out, const char *text)
{
    char shown[256];
    snprintf(shown, sizeof shown, "%s", text);
    make_printable(shown);
    for (const char *c = shown; *c; c++)
        if (*c == '&' || *c == '<' || *c == '>')
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c, out);
}

Sheet sheet_begin(FILE *out, const Level *level, Box bounds, const char *title)
{
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    Sheet sheet = {out, level, bounds, .scale = DRAWING / greater(greater(size.x, size.z), 1e-3)};
    double height = greater(size.z * sheet.scale, LEAST_HEIGHT), width = KEY_LEFT + KEY_WIDTH;
    sheet.corner = vec2(MARGIN + (DRAWING - size.x * sheet.scale) / 2,
                        HEADING + (height - size.z * sheet.scale) / 2);
    sheet.bottom = HEADING + height;
    height = sheet.bottom + 1.5 * MARGIN;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%.0f' height='%.0f' "
            "viewBox='0 0 %.0f %.0f'>\n<style>%s</style>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n<text class='title' x='%g' y='42'>",
            width, height, width, height, STYLE, MARGIN);
    write_text(out, title);

    Box world = axes_box_out(level->world_axes, bounds);
    bool z_up = level->world_axes.from[2] == 1;
    fprintf(out,
            "</text>\n<text x='%g' y='66'>x %.1f to %.1f m, left to right; %s %.1f to %.1f m, %s. "
            "%zu triangles, %zu surfaces.</text>\n",
            MARGIN, world.min.x, world.max.x, z_up ? "y" : "z", z_up ? world.min.y : world.min.z,
            z_up ? world.max.y : world.max.z, z_up ? "bottom to top" : "top to bottom",
            level->ground.triangles.count, level->ground.plan.surfaces.count);
    fprintf(out,
            "<clipPath id='frame'><rect x='%g' y='%g' width='%g' height='%g'/></clipPath>\n"
            "<g clip-path='url(#frame)'>\n",
            sheet.corner.x - BLEED, sheet.corner.z - BLEED, size.x * sheet.scale + 2 * BLEED,
            size.z * sheet.scale + 2 * BLEED);
    return sheet;
}

static void write_key_row(const Sheet *sheet, int row, const char *class, const char *shape,
                          const char *label)
{
    double y = HEADING + KEY_ROW * (row + 0.5);
    fprintf(sheet->out, "<path class='%s' d='M%g %g%s'/><text x='%g' y='%g'>%s</text>\n", class,
            KEY_LEFT, y, shape, KEY_LEFT + 36, y + 4, label);
}

/* Returns where it ends. */
static double write_key(const Sheet *sheet)
{
    int row = 0;
    for (size_t kind = 0; kind < COUNT_OF(SEGMENT_NAMES); kind++)
        write_key_row(sheet, row++, SEGMENT_NAMES[kind], "h26", SEGMENT_NAMES[kind]);
    write_key_row(sheet, row++, "upright", "h26", "upright face");
    write_key_row(sheet, row++, "steep", "v-6h26v12h-26z", "too steep to walk");
    write_key_row(sheet, row++, "defect", "m10 -3l6 6m0 -6l-6 6", "defect");
    return HEADING + KEY_ROW * (row + 1);
}

static void write_ramp(const Sheet *sheet, double top)
{
    fprintf(sheet->out, "<text x='%g' y='%g'>floor height</text>\n", KEY_LEFT, top);
    top += KEY_ROW * 0.75;
    for (int i = 0; i < SHEET_BANDS; i++)
        fprintf(sheet->out, "<rect x='%g' y='%g' width='26' height='%g' fill='#%06x'/>\n", KEY_LEFT,
                top + i * RAMP_STEP, RAMP_STEP + 0.5, sheet_band_colour(SHEET_BANDS - 1 - i));
    for (int i = 0; i <= 4; i++)
        fprintf(sheet->out, "<text x='%g' y='%g'>%.1f m</text>\n", KEY_LEFT + 36,
                top + i * RAMP_STEP * SHEET_BANDS / 4 + 4,
                round(vec3_lerp(sheet->bounds.max, sheet->bounds.min, i / 4.0).y * 10) / 10 + 0.0);
}

/* The longest of 1, 2 or 5 times a power of ten that fits a quarter of the drawing. */
static void write_scale_bar(const Sheet *sheet)
{
    double room = DRAWING / 4 / sheet->scale, metres = pow(10, floor(log10(room)));
    metres *= room >= 5 * metres ? 5 : room >= 2 * metres ? 2 : 1;
    double y = sheet->bottom + MARGIN * 0.75, length = metres * sheet->scale;
    fprintf(sheet->out, "<path class='rule' d='M%g %gv6h%gv-6'/><text x='%g' y='%g'>%g m</text>\n",
            MARGIN, y, length, MARGIN + length + 10, y + 8, metres);
}

void sheet_end(const Sheet *sheet)
{
    fputs("</g>\n", sheet->out);
    write_ramp(sheet, write_key(sheet));
    write_scale_bar(sheet);
    fputs("</svg>\n", sheet->out);
}
