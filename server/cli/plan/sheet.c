#include "cli/plan/sheet.h"

#include "scene/printable.h"

/* In pixels. */
#define MARGIN 40.0
#define HEADING 90.0
#define DRAWING 1000.0
#define KEY_WIDTH 190.0
#define KEY_ROW 24.0
#define LEAST_HEIGHT 580.0
#define RAMP_STEP 6.0
#define BLEED 4.0

/* A segment's class is its name. */
static const char STYLE[] =
    "text{font-family:sans-serif;font-size:13px;fill:#39424e}"
    ".title{font-size:22px;font-weight:bold;fill:#1b222c}"
    "path{stroke-linecap:round;stroke-linejoin:round}"
    ".wall,.ledge,.portal,.upright,.rule,.defect{fill:none}"
    ".wall{stroke:#1b222c;stroke-width:1.6}.ledge{stroke:#e07b1a;stroke-width:1.1}"
    ".portal{stroke:#1668dc;stroke-width:.9}.upright{stroke:#59626e;stroke-width:.9}"
    ".steep{fill:#b4b8bf;stroke:#b4b8bf;stroke-width:.4}.rule{stroke:#39424e;stroke-width:1.5}"
    ".defect{stroke:#d6185a;stroke-width:1.2}"
    ".footprint{fill:#e3e0da;stroke:#e3e0da;stroke-width:.5}"
    ".room{fill:#fbf3e2;stroke:#fbf3e2;stroke-width:.5}"
    ".walkway{fill:#e4daf5;stroke:#e4daf5;stroke-width:.5}"
    ".tread{fill:none;stroke:#8467b8;stroke-width:.8}"
    ".ladder{fill:#fff;stroke:#6a3fb5;stroke-width:1.4}"
    ".door,.open{fill:none;stroke-width:4;stroke-linecap:butt}"
    ".door{stroke:#12924f}.open{stroke:#e07b1a}"
    ".zone{fill:#fff;fill-opacity:.35;stroke:#8a5a12;stroke-width:1.4;stroke-dasharray:6 4}"
    ".name,.note,.place{text-anchor:middle}.name{font-size:11px;fill:#1b222c}"
    "g .name{font-size:8.5px}g .note{font-size:7.5px}"
    ".note{font-size:9px;fill:#59626e}.place,.caption{font-weight:bold;fill:#1b222c}";

unsigned sheet_band_colour(int band)
{
    static const Vec3 stops[] = {
        {116, 168, 200}, {146, 200, 182}, {204, 226, 174}, {246, 232, 178}, {252, 240, 226}};
    /* Colours change fastest at the bottom, so that a shore stands out from a sea bed. */
    double at = 3.999 * sqrt((double)band / (SHEET_BANDS - 1));
    Vec3 colour = vec3_lerp(stops[(int)at], stops[(int)at + 1], at - floor(at));
    return (unsigned)colour.x << 16 | (unsigned)colour.y << 8 | (unsigned)colour.z;
}

Vec2 sheet_place(const Sheet *sheet, Vec3 point)
{
    return vec2_add(sheet->corner,
                    vec2_scale(vec2_of(vec3_sub(point, sheet->bounds.min)), sheet->scale));
}

void sheet_text(FILE *out, const char *text)
{
    char shown[256];
    printable_copy(shown, sizeof shown, text);
    for (const char *c = shown; *c; c++)
        if (*c == '&' || *c == '<' || *c == '>')
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c, out);
}

void sheet_defect(FILE *out, Vec2 place, DefectKind kind, Vec3 where)
{
    fprintf(out,
            "<path class='defect' d='M%.1f %.1fm-3 -3l6 6m0 -6l-6 6'>"
            "<title>%s at %.3f, %.3f, %.3f</title></path>\n",
            place.x, place.z, DEFECT_WORDS[kind].name, where.x, where.y, where.z);
}

void sheet_label(FILE *out, const char *class, Vec2 place, const char *text)
{
    fprintf(out, "<text class='%s' x='%.1f' y='%.1f'>", class, place.x, place.z);
    sheet_text(out, text);
    fputs("</text>\n", out);
}

Vec2 sheet_aside(const Sheet *sheet)
{
    return vec2(sheet->key + KEY_WIDTH, HEADING);
}

static void begin_map(const Sheet *sheet)
{
    const Level *level = sheet->level;
    Vec3 size = vec3_sub(sheet->bounds.max, sheet->bounds.min);
    Box world = axes_box_out(level->world_axes, sheet->bounds);
    bool z_up = level_is_z_up(level);
    fprintf(sheet->out,
            "<text x='%g' y='66'>x %.1f to %.1f m, left to right; %s %.1f to %.1f m, %s. "
            "%zu triangles, %zu surfaces.</text>\n",
            MARGIN, world.min.x, world.max.x, z_up ? "y" : "z", z_up ? world.min.y : world.min.z,
            z_up ? world.max.y : world.max.z, z_up ? "bottom to top" : "top to bottom",
            space_face_count(&level->ground), level->ground.plan.surfaces.count);
    fprintf(sheet->out,
            "<clipPath id='frame'><rect x='%g' y='%g' width='%g' height='%g'/></clipPath>\n"
            "<g clip-path='url(#frame)'>\n",
            sheet->corner.x - BLEED, sheet->corner.z - BLEED, size.x * sheet->scale + 2 * BLEED,
            size.z * sheet->scale + 2 * BLEED);
}

Sheet sheet_begin(FILE *out, const Level *level, Box bounds, const char *title, Vec2 aside)
{
    Sheet sheet = {out, level, bounds, .key = MARGIN, .bottom = HEADING + LEAST_HEIGHT * 0.45};
    if (!box_is_empty(bounds)) {
        Vec3 size = vec3_sub(bounds.max, bounds.min);
        sheet.scale = DRAWING / greater(greater(size.x, size.z), 1e-3);
        double height = greater(size.z * sheet.scale, LEAST_HEIGHT);
        sheet.corner = vec2(MARGIN + (DRAWING - size.x * sheet.scale) / 2,
                            HEADING + (height - size.z * sheet.scale) / 2);
        sheet.key = DRAWING + 2 * MARGIN;
        sheet.bottom = HEADING + height;
    }
    double width = sheet_aside(&sheet).x + aside.x,
           height = greater(sheet.bottom + 1.5 * MARGIN, HEADING + aside.z);
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%.0f' height='%.0f' "
            "viewBox='0 0 %.0f %.0f'>\n<style>%s</style>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n",
            width, height, width, height, STYLE);
    sheet_label(out, "title", vec2(MARGIN, 42), title);
    if (!box_is_empty(bounds))
        begin_map(&sheet);
    return sheet;
}

static void write_key_row(const Sheet *sheet, int row, const char *class, const char *shape,
                          const char *label)
{
    double y = HEADING + KEY_ROW * (row + 0.5);
    fprintf(sheet->out, "<path class='%s' d='M%g %g%s'/><text x='%g' y='%g'>%s</text>\n", class,
            sheet->key, y, shape, sheet->key + 36, y + 4, label);
}

/* Returns where it ends. */
static double write_key(const Sheet *sheet)
{
    int row = 0;
    for (size_t kind = 0; kind < COUNT_OF(SEGMENT_NAMES); kind++)
        write_key_row(sheet, row++, SEGMENT_NAMES[kind], "h26", SEGMENT_NAMES[kind]);
    write_key_row(sheet, row++, "upright", "h26", "upright face");
    write_key_row(sheet, row++, "steep", "v-6h26v12h-26z", "too steep to walk");
    if (sheet->level->zones.count)
        write_key_row(sheet, row++, "zone", "v-6h26v12h-26z", "zone to build on");
    if (sheet->level->models.count) {
        write_key_row(sheet, row++, "door", "h26", "door");
        write_key_row(sheet, row++, "open", "h26", "open edge");
        write_key_row(sheet, row++, "room", "v-6h26v12h-26z", "room, and its ceiling");
        write_key_row(sheet, row++, "tread", "m1 -6v12m6 0v-12m6 0v12m6 0v-12m6 0v12", "stairs");
        write_key_row(sheet, row++, "ladder", "v-4h26v8h-26zm9 -4v8m8 0v-8", "ladder");
    }
    write_key_row(sheet, row++, "defect", "m10 -3l6 6m0 -6l-6 6", "defect");
    return HEADING + KEY_ROW * (row + 1);
}

static void write_ramp(const Sheet *sheet, double top)
{
    fprintf(sheet->out, "<text x='%g' y='%g'>floor height</text>\n", sheet->key, top);
    top += KEY_ROW * 0.75;
    for (int i = 0; i < SHEET_BANDS; i++)
        fprintf(sheet->out, "<rect x='%g' y='%g' width='26' height='%g' fill='#%06x'/>\n",
                sheet->key, top + i * RAMP_STEP, RAMP_STEP + 0.5,
                sheet_band_colour(SHEET_BANDS - 1 - i));
    for (int i = 0; i <= 4; i++)
        fprintf(sheet->out, "<text x='%g' y='%g'>%.1f m</text>\n", sheet->key + 36,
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

void sheet_end_map(const Sheet *sheet)
{
    fputs("</g>\n", sheet->out);
}

void sheet_end(const Sheet *sheet)
{
    double below_key = write_key(sheet);
    if (!box_is_empty(sheet->bounds)) {
        write_ramp(sheet, below_key);
        write_scale_bar(sheet);
    }
    fputs("</svg>\n", sheet->out);
}
