#include "atlas/plan_image.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

/* Edges and walls look at their neighbours, so a margin is painted too. */
#define MARGIN 3
#define SIDE (PLAN_IMAGE_SIDE + 2 * MARGIN)
#define SHADES 32
#define PLAIN_SHADE 20

/* In metres. What is in a player's way is between these heights above its floor. */
#define KNEE 0.45
#define SHOULDER 1.5
#define LEAST_STEP 0.08
#define LEAST_RELIEF 8.0
/* The level part of the normal of a face of 76°, which is then drawn as a line. */
#define WALL_LEAN 0.97
/* The upward part of the normal of a face of 87°, under which it has no area worth painting. */
#define LEAST_SHOWN 0.05

typedef enum {
    INK_FLOOR,
    INK_ROOM,
    INK_WALKWAY,
    INK_STEEP,
    INK_OTHER,
    INK_LEDGE,
    INK_WALL,
    INK_NONE
} Ink;

const PlanColour PLAN_COLOURS[] = {
    [INK_FLOOR] = {"floor", 0xcfe3b8},        [INK_ROOM] = {"room", 0xf7e9c8},
    [INK_WALKWAY] = {"walkway", 0xd3c2f2},    [INK_STEEP] = {"steep", 0xc9bfb6},
    [INK_OTHER] = {"other storey", 0xe3e7ec}, [INK_LEDGE] = {"ledge", 0xc9822e},
    [INK_WALL] = {"wall", 0x1b222c},          [INK_NONE] = {0},
};

/* What wins a pixel. Within a rank, the higher face does. */
typedef enum {
    RANK_NONE,
    RANK_OVERHEAD,
    RANK_BACKDROP,
    RANK_BENEATH,
    RANK_STEEP,
    RANK_OWN
} Rank;

typedef struct {
    float height;
    uint8_t rank, ink;
    uint8_t light; /* from 0 to 255, by the face's slope */
    uint8_t grade; /* its rise over run, in sixteenths */
} Pixel;

typedef struct {
    const Storeys *storeys;
    PlanSquare square;
    Vec2 origin; /* the middle of the first pixel */
    double step; /* metres to a pixel */
    Box box;
    Pixel pixels[SIDE][SIDE];
    uint8_t colours[SIDE][SIDE];
} Canvas;

static uint8_t colour_of(Ink ink, int shade)
{
    return (uint8_t)(ink * SHADES + shade);
}

/* In pixels across, and metres up. */
static Vec3 on_canvas(const Canvas *canvas, Vec3 point)
{
    return vec3((point.x - canvas->origin.x) / canvas->step, point.y,
                (point.z - canvas->origin.z) / canvas->step);
}

/* ---- Floors ---- */

/* Its rank is RANK_NONE if the face is not painted. */
static Pixel pixel_of(const Canvas *canvas, const Triangle *face)
{
    Vec3 normal = face->normal;
    Pixel pixel = {.light = (uint8_t)clamp(128 - 150 * normal.x - 110 * normal.z, 0, 255),
                   .grade = (uint8_t)lesser(16 * face->lean / greater(normal.y, 0.01), 255),
                   .ink = INK_OTHER};
    const FloorPiece *piece = floor_piece_of(&canvas->storeys->floors, face);
    int storey = canvas->square.storey;
    if (!piece) {
        bool is_steep = !(face->flags & (FACE_FLOOR | FACE_UNSEEN));
        pixel.rank = !is_steep ? RANK_NONE : storey == 0 ? RANK_STEEP : RANK_OVERHEAD;
        pixel.ink = storey == 0 ? INK_STEEP : INK_OTHER;
    } else if (piece->is_backdrop) {
        pixel.rank = RANK_BACKDROP;
    } else if (piece->storey != storey) {
        pixel.rank = piece->storey < storey ? RANK_BENEATH : storey < 0 ? RANK_OVERHEAD : RANK_NONE;
    } else {
        pixel.rank = RANK_OWN;
        pixel.ink = piece->surface->walkway                           ? INK_WALKWAY
                    : piece->surface->room || canvas->square.is_model ? INK_ROOM
                                                                      : INK_FLOOR;
    }
    return pixel;
}

static inline void offer(Pixel *place, Pixel pixel)
{
    if (pixel.rank > place->rank || (pixel.rank == place->rank && pixel.height > place->height))
        *place = pixel;
}

/* A steep face that rises from one of the storey's floors is in the way there. */
static inline void offer_obstacle(Pixel *place, Pixel pixel)
{
    if (place->rank == RANK_OWN && pixel.height > place->height &&
        pixel.height < place->height + SHOULDER) {
        place->ink = INK_STEEP;
        place->light = pixel.light;
    }
}

static void paint_face(Canvas *canvas, const Triangle *face, Pixel pixel, bool is_obstacle)
{
    Vec3 corners[] = {on_canvas(canvas, face->a), on_canvas(canvas, face->b),
                      on_canvas(canvas, face->c)};
    Box box = box_with(box_between(corners[0], corners[1]), corners[2]);
    double across = -face->normal.x / face->normal.y * canvas->step,
           down = -face->normal.z / face->normal.y * canvas->step;
    int last_row = (int)floor(lesser(box.max.z, SIDE - 1));
    for (int row = (int)ceil(greater(box.min.z, 0)); row <= last_row; row++) {
        double left = INFINITY, right = -INFINITY;
        for (int i = 0; i < 3; i++) {
            Vec3 a = corners[i], b = corners[(i + 1) % 3];
            if (a.z == b.z || lesser(a.z, b.z) > row || greater(a.z, b.z) < row)
                continue;
            double x = a.x + (b.x - a.x) * (row - a.z) / (b.z - a.z);
            left = lesser(left, x - 1e-6);
            right = greater(right, x + 1e-6);
        }
        double start = corners[0].y + (row - corners[0].z) * down - corners[0].x * across;
        int last = (int)floor(clamp(right, -1, SIDE - 1));
        for (int column = (int)ceil(clamp(left, 0, SIDE)); column <= last; column++) {
            pixel.height = (float)(start + column * across);
            (is_obstacle ? offer_obstacle : offer)(&canvas->pixels[row][column], pixel);
        }
    }
}

/* By pixel, since a heightmap may have thousands of faces to each. */
static void paint_field(Canvas *canvas, const Field *field)
{
    Vec3 least = on_canvas(canvas, field->bounds.min), most = on_canvas(canvas, field->bounds.max);
    Triangle face = {0};
    Pixel pixel = {0};
    uint32_t last_row = UINT32_MAX, last_face = 0;
    for (int row = (int)clamp(least.z, 0, SIDE); row < SIDE && row <= most.z; row++)
        for (int column = (int)clamp(least.x, 0, SIDE); column < SIDE && column <= most.x;
             column++) {
            Vec2 place = vec2_add(canvas->origin, vec2(column * canvas->step, row * canvas->step));
            Vec2 from = vec2_sub(place, vec2_of(field->origin));
            double u = vec2_dot(from, field->across) / field->cell,
                   v = vec2_cross(field->across, from) / field->cell;
            if (!(u >= 0 && v >= 0 && u < field->columns - 1 && v < field->rows - 1))
                continue;
            uint32_t number = 2 * (uint32_t)u + (u - floor(u) + v - floor(v) > 1);
            if ((uint32_t)v != last_row || number != last_face) {
                face = field_face(field, last_row = (uint32_t)v, last_face = number);
                pixel = pixel_of(canvas, &face);
            }
            Vec2 offset = vec2_sub(place, vec2_of(face.a));
            pixel.height =
                (float)(face.a.y - vec2_dot(offset, vec2_of(face.normal)) / face.normal.y);
            offer(&canvas->pixels[row][column], pixel);
        }
}

/* ---- Relief and edges ---- */

static bool is_ledge(const Canvas *canvas, const Pixel *own, const Pixel *next, double least)
{
    if (next->rank != RANK_OWN)
        return next->rank != RANK_STEEP;
    double slope = ((own->grade > next->grade ? own->grade : next->grade) + 1) / 16.0;
    return own->height - next->height > least + 1.5 * slope * canvas->step;
}

static uint8_t shade_pixel(const Canvas *canvas, const Pixel *pixel, double middle, double relief)
{
    if (pixel->rank == RANK_NONE)
        return colour_of(INK_NONE, 0);
    double shade = PLAIN_SHADE + (pixel->light - 128) / (pixel->ink == INK_OTHER ? 24.0 : 9.0);
    if (pixel->rank == RANK_BENEATH)
        shade -= 3;
    if (pixel->rank == RANK_OWN) {
        shade += 14 * clamp((pixel->height - middle) / relief, -0.6, 0.6);
        const Pixel *around[] = {pixel - 1, pixel + 1, pixel - SIDE, pixel + SIDE};
        for (int i = 0; i < 4; i++) {
            if (!is_ledge(canvas, pixel, around[i], LEAST_STEP))
                continue;
            if (is_ledge(canvas, pixel, around[i], KNEE))
                return colour_of(INK_LEDGE, PLAIN_SHADE);
            shade -= 10;
        }
    }
    return colour_of(pixel->ink, (int)clamp(shade + 0.5, 0, SHADES - 1));
}

static void shade_floors(Canvas *canvas)
{
    Storey own = {0};
    for (size_t i = 0; i < canvas->storeys->list.count; i++)
        if (canvas->storeys->list.items[i].number == canvas->square.storey)
            own = canvas->storeys->list.items[i];
    double relief = greater(own.high - own.low, LEAST_RELIEF);
    for (int row = 1; row < SIDE - 1; row++)
        for (int column = 1; column < SIDE - 1; column++)
            canvas->colours[row][column] =
                shade_pixel(canvas, &canvas->pixels[0][0] + (ptrdiff_t)row * SIDE + column,
                            (own.low + own.high) / 2, relief);
}

/* ---- Walls ---- */

/* Whether something between these heights is in the way on a floor beside the pixel. */
static bool is_in_the_way(const Canvas *canvas, int row, int column, double low, double high)
{
    Rank least = canvas->square.storey == 0 ? RANK_BACKDROP : RANK_OWN;
    for (int i = 0; i < 9; i++) {
        const Pixel *floor = &canvas->pixels[row + i / 3 - 1][column + i % 3 - 1];
        if ((floor->rank == RANK_OWN || floor->rank == least) && low < floor->height + SHOULDER &&
            high > floor->height + KNEE)
            return true;
    }
    return false;
}

/* The height of the edge from a to b, at that distance along the wall. */
static double edge_height(Vec2 a, Vec2 b, double along)
{
    return b.x - a.x < 1e-9 ? b.z : a.z + (b.z - a.z) * clamp((along - a.x) / (b.x - a.x), 0, 1);
}

static void paint_wall(Canvas *canvas, const Triangle *face)
{
    Vec2 way = vec2_scale(vec2(face->normal.z, -face->normal.x), 1 / face->lean), side[3];
    Vec3 corners[] = {on_canvas(canvas, face->a), on_canvas(canvas, face->b),
                      on_canvas(canvas, face->c)};
    Vec2 middle = vec2(SIDE / 2.0, SIDE / 2.0), base = vec2(0, 0);
    /* As it looks from the front: along from the canvas's middle, and up. */
    for (int i = 0; i < 3; i++) {
        Vec2 point = vec2(vec2_dot(vec2_sub(vec2_of(corners[i]), middle), way), corners[i].y);
        base = vec2_add(base, vec2_sub(vec2_of(corners[i]), vec2_scale(way, point.x)));
        int at = i;
        for (; at > 0 && side[at - 1].x > point.x; at--)
            side[at] = side[at - 1];
        side[at] = point;
    }
    base = vec2_scale(base, 1 / 3.0);
    uint8_t colour =
        face->flags & FACE_WALKWAY ? colour_of(INK_WALKWAY, 0) : colour_of(INK_WALL, PLAIN_SHADE);
    double first = greater(side[0].x, -SIDE), length = lesser(side[2].x, SIDE) - first;
    int count = (int)ceil(greater(length, 0) * 1.5), width = canvas->step < 0.1 ? 2 : 1;
    for (int i = 0; i < count; i++) {
        double along = first + length * (i + 0.5) / count;
        Vec2 place = vec2_add(base, vec2_scale(way, along));
        if (!(place.x >= 1 && place.z >= 1 && place.x < SIDE - 2 && place.z < SIDE - 2))
            continue;
        int column = (int)(place.x + 0.5), row = (int)(place.z + 0.5), half = along > side[1].x;
        double a = edge_height(side[0], side[2], along),
               b = edge_height(side[half], side[half + 1], along);
        if (!is_in_the_way(canvas, row, column, lesser(a, b), greater(a, b)))
            continue;
        for (int k = 0; k <= width; k++)
            memset(&canvas->colours[row - 1 + k][column - 1], colour, (size_t)width + 1);
    }
}

/* ---- The picture ---- */

typedef enum {
    PASS_FLOORS,
    PASS_OBSTACLES,
    PASS_WALLS
} Pass;

static void paint_triangles(Canvas *canvas, Pass pass)
{
    const Space *space = canvas->storeys->floors.space;
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *face = &space->triangles.items[i];
        bool is_floor = face->flags & FACE_FLOOR, is_wall = !is_floor && face->lean >= WALL_LEAN;
        bool is_wanted = pass == PASS_FLOORS  ? face->normal.y > LEAST_SHOWN
                         : pass == PASS_WALLS ? is_wall
                                              : !is_wall && !is_floor;
        if (!is_wanted || !(face->flags & (FACE_BLOCKS_MOVE | FACE_WALKWAY)))
            continue;
        Box box = triangle_bounds(face);
        if (!box_overlaps(&box, &canvas->box))
            continue;
        Pixel pixel = pixel_of(canvas, face);
        if (pass == PASS_WALLS)
            paint_wall(canvas, face);
        else if (pixel.rank != RANK_NONE)
            paint_face(canvas, face, pixel, pass == PASS_OBSTACLES);
    }
}

static void *encode(const Canvas *canvas, size_t *size)
{
    uint8_t palette[INK_NONE * SHADES + 1][4] = {0};
    for (int i = 0; i < INK_NONE * SHADES; i++) {
        double brightness = 1 + (i % SHADES - PLAIN_SHADE) * 0.0115;
        for (int part = 0; part < 3; part++)
            palette[i][part] = (uint8_t)lesser(
                (PLAN_COLOURS[i / SHADES].rgb >> (16 - 8 * part) & 0xff) * brightness + 0.5, 255);
        palette[i][3] = UINT8_MAX;
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = PLAN_IMAGE_SIDE,
                       .height = PLAN_IMAGE_SIDE,
                       .format = PNG_FORMAT_RGBA_COLORMAP,
                       .flags = PNG_IMAGE_FLAG_FAST,
                       .colormap_entries = COUNT_OF(palette)};
    png_alloc_size_t room = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = malloc(room);
    if (bytes && png_image_write_to_memory(&image, bytes, &room, false,
                                           &canvas->colours[MARGIN][MARGIN], SIDE, palette)) {
        *size = room;
        return bytes;
    }
    free(bytes);
    return NULL;
}

void *plan_image(const Storeys *storeys, PlanSquare square, size_t *size)
{
    Canvas *canvas = calloc(1, sizeof *canvas);
    if (!canvas)
        return NULL;
    double step = square.side / PLAN_IMAGE_SIDE, inset = (0.5 - MARGIN) * step;
    canvas->storeys = storeys;
    canvas->square = square;
    canvas->step = step;
    canvas->origin = vec2_add(square.corner, vec2(inset, inset));
    canvas->box =
        (Box){vec2_at(canvas->origin, -INFINITY),
              vec2_at(vec2_add(canvas->origin, vec2(SIDE * step, SIDE * step)), INFINITY)};
    const Space *space = storeys->floors.space;
    for (size_t i = 0; i < space->fields.count; i++)
        paint_field(canvas, &space->fields.items[i]);
    paint_triangles(canvas, PASS_FLOORS);
    paint_triangles(canvas, PASS_OBSTACLES);
    shade_floors(canvas);
    paint_triangles(canvas, PASS_WALLS);
    void *bytes = encode(canvas, size);
    free(canvas);
    return bytes;
}
