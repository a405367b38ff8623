#include "space/height_field.h"

#include <stdlib.h>

#include "geometry/simd.h"

/* The first tier's squares are 2 to this power cells wide. */
#define FIRST_SHIFT 3
/* Against the work, where looking at a cell or a square costs 1. */
#define FACE_WORK 5
/* Above the rounding of a place, in metres. */
#define ROUNDING 1e-7
/* As a share of a cell: far above that, and above SEAM. */
#define WELL_WITHIN 1e-4
/* The most cells that a quick look reads along one side. */
#define QUICK_CELLS 4

typedef struct {
    const Field *field;
    uint32_t columns[2], rows[2]; /* the first and last cells */
    double low, high;             /* in sample steps */
    FieldSplit split;
    SpaceVisitor *visit;
    void *context;
    long *work;
} FieldScan;

static uint32_t squares_along(uint32_t samples, int tier)
{
    return ((samples - 2) >> (FIRST_SHIFT + tier)) + 1;
}

static void widen(FieldRange *range, FieldRange by)
{
    range->low = by.low < range->low ? by.low : range->low;
    range->high = by.high > range->high ? by.high : range->high;
}

static inline FieldRange cell_range(const Field *field, uint32_t column, uint32_t row)
{
    const uint16_t *near = &field->samples[row * field->columns + column];
    const uint16_t *far = near + field->columns;
    FieldRange range = {near[0], near[0]};
    widen(&range, (FieldRange){near[1], near[1]});
    widen(&range, (FieldRange){far[0], far[0]});
    widen(&range, (FieldRange){far[1], far[1]});
    return range;
}

static bool build_tier(Field *field, int tier)
{
    size_t width = squares_along(field->columns, tier);
    size_t count = width * squares_along(field->rows, tier);
    FieldRange *ranges = field->tiers[tier] = calloc(count, sizeof *ranges);
    if (!ranges)
        return false;
    for (size_t i = 0; i < count; i++)
        ranges[i].low = UINT16_MAX;
    uint32_t columns = tier ? squares_along(field->columns, tier - 1) : field->columns - 1;
    uint32_t rows = tier ? squares_along(field->rows, tier - 1) : field->rows - 1;
    int shift = tier ? 1 : FIRST_SHIFT;
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            widen(&ranges[(row >> shift) * width + (column >> shift)],
                  tier ? field->tiers[tier - 1][row * columns + column]
                       : cell_range(field, column, row));
    return true;
}

bool field_index(Field *field)
{
    for (int tier = 0; tier < FIELD_TIERS; tier++)
        if (!build_tier(field, tier))
            return false;
    field->bounds = box_empty();
    for (uint32_t i = 0; i < 4; i++)
        field->bounds = box_with(field->bounds, field_point(field, i % 2 * (field->columns - 1),
                                                            i / 2 * (field->rows - 1)));
    field->bounds.min.y = field->origin.y + field->unit * field->tiers[FIELD_TIERS - 1]->low;
    field->bounds.max.y = field->origin.y + field->unit * field->tiers[FIELD_TIERS - 1]->high;
    return true;
}

void field_free(Field *field)
{
    free(field->samples);
    free(field->runs.items);
    free(field->row_runs);
    for (int tier = 0; tier < FIELD_TIERS; tier++)
        free(field->tiers[tier]);
    *field = (Field){0};
}

FieldRun *field_run(const Field *field, uint32_t row, uint32_t face)
{
    if (!field->row_runs)
        return NULL;
    uint32_t low = field->row_runs[row], high = field->row_runs[row + 1];
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (field->runs.items[middle].first <= face)
            low = middle + 1;
        else
            high = middle;
    }
    return low > field->row_runs[row] ? &field->runs.items[low - 1] : NULL;
}

INLINE void mark_face(Triangle *triangle, const Field *field, uint32_t row, uint32_t face)
{
    triangle->flags = FACE_SOLID | FACE_LANDSCAPE;
    if (field_is_floor(field, row, face)) {
        const FieldRun *run = field_run(field, row, face);
        triangle->flags |= FACE_FLOOR;
        triangle->surface = run ? run->surface : 0;
    }
}

Triangle field_face(const Field *field, uint32_t row, uint32_t face)
{
    uint32_t column = face / 2, half = face % 2;
    Triangle triangle = {0};
    triangle_make(&triangle, field_point(field, column + half, row + half),
                  field_point(field, column, row + 1), field_point(field, column + 1, row));
    mark_face(&triangle, field, row, face);
    return triangle;
}

/* How much higher the cell's own diagonal is than the other, at their middles, in half steps. */
static inline int twist(const Field *field, uint32_t column, uint32_t row)
{
    const uint16_t *near = &field->samples[row * field->columns + column];
    const uint16_t *far = near + field->columns;
    return near[1] + far[0] - near[0] - far[1];
}

/* A face of the other split. It is part of the surface that one of the cell's own faces is in. */
static Triangle other_face(const Field *field, uint32_t row, uint32_t face)
{
    uint32_t column = face / 2, half = face % 2;
    Triangle triangle = {0};
    triangle_make(&triangle, field_point(field, column, row),
                  field_point(field, column + 1, row + 1),
                  field_point(field, column + half, row + 1 - half));
    mark_face(&triangle, field, row, field_is_floor(field, row, face) ? face : face ^ 1);
    double grade = triangle.lean / triangle.normal.y * field->cell / field->unit;
    triangle.flags &= ~(uint32_t)FACE_FLOOR;
    triangle.flags |= grade * grade <= field->steepest ? FACE_FLOOR : 0;
    return triangle;
}

static bool scan_faces(const FieldScan *scan, uint32_t column, uint32_t row, bool is_own)
{
    for (uint32_t face = 2 * column; face < 2 * column + 2; face++) {
        Triangle triangle = (is_own ? field_face : other_face)(scan->field, row, face);
        if ((*scan->work -= FACE_WORK) < 0 || !scan->visit(scan->context, &triangle))
            return false;
    }
    return true;
}

static bool scan_cell(const FieldScan *scan, uint32_t column, uint32_t row)
{
    int rise = scan->split == SPLIT_OWN ? 0 : twist(scan->field, column, row);
    if (scan->split == SPLIT_BOTH && rise != 0 && !scan_faces(scan, column, row, rise > 0))
        return false;
    return scan_faces(scan, column, row, rise <= 0);
}

/* Scans one tier's squares, or the cells as tier -1, that are in the box and in these cells. */
static bool scan_tier(const FieldScan *scan, int tier, uint32_t left, uint32_t near, uint32_t size)
{
    const Field *field = scan->field;
    int shift = tier < 0 ? 0 : FIRST_SHIFT + tier;
    uint32_t first = (left > scan->columns[0] ? left : scan->columns[0]) >> shift;
    uint32_t last = (left + size > scan->columns[1] ? scan->columns[1] : left + size - 1) >> shift;
    uint32_t last_row = (near + size > scan->rows[1] ? scan->rows[1] : near + size - 1) >> shift;
    for (uint32_t row = (near > scan->rows[0] ? near : scan->rows[0]) >> shift; row <= last_row;
         row++)
        for (uint32_t column = first; column <= last; column++) {
            FieldRange range =
                tier < 0 ? cell_range(field, column, row)
                         : field->tiers[tier][row * squares_along(field->columns, tier) + column];
            if (--*scan->work < 0)
                return false;
            if (range.low > scan->high || range.high < scan->low)
                continue;
            if (!(tier < 0 ? scan_cell(scan, column, row)
                           : scan_tier(scan, tier - 1, column << shift, row << shift, 1U << shift)))
                return false;
        }
    return true;
}

/* The cells within `reach` of `middle` along one side. False if there are none. */
static inline bool cells_near(double middle, double reach, double cell, uint32_t samples,
                              uint32_t cells[2])
{
    double low = (middle - reach - ROUNDING) / cell, high = (middle + reach + ROUNDING) / cell;
    if (!(high >= 0 && low <= samples - 1))
        return false;
    cells[0] = (uint32_t)clamp(low, 0, samples - 2);
    cells[1] = (uint32_t)clamp(high, 0, samples - 2);
    return true;
}

/* Fills in where a scan of the box looks. False if that is nowhere. */
INLINE bool aim(FieldScan *scan, const Field *field, const Box *box)
{
    if (!box_overlaps(box, &field->bounds))
        return false;
    Vec3 min = vec3_max(box->min, field->bounds.min), max = vec3_min(box->max, field->bounds.max);
    Vec2 half = vec2_scale(vec2_of(vec3_sub(max, min)), 0.5);
    Vec2 middle = vec2_add(vec2_of(vec3_sub(min, field->origin)), half);
    Vec2 across = field->across, down = vec2(-across.z, across.x);
    scan->field = field;
    scan->low = (min.y - ROUNDING - field->origin.y) / field->unit;
    scan->high = (max.y + ROUNDING - field->origin.y) / field->unit;
    return cells_near(vec2_dot(middle, across), half.x * fabs(across.x) + half.z * fabs(across.z),
                      field->cell, field->columns, scan->columns) &&
           cells_near(vec2_dot(middle, down), half.x * fabs(down.x) + half.z * fabs(down.z),
                      field->cell, field->rows, scan->rows);
}

bool field_scan(const Field *field, const Box *box, FieldSplit split, SpaceVisitor *visit,
                void *context, long *work)
{
    FieldScan scan = {.split = split, .visit = visit, .context = context, .work = work};
    if (!aim(&scan, field, box))
        return true;
    uint32_t span = (scan.columns[1] - scan.columns[0]) | (scan.rows[1] - scan.rows[0]);
    int tier = -1;
    while (tier + 1 < FIELD_TIERS && span >> (FIRST_SHIFT + tier))
        tier++;
    return scan_tier(&scan, tier, 0, 0, MAX_FIELD_SIDE);
}

bool field_is_below(const Field *field, const Box *box)
{
    FieldScan scan;
    if (!aim(&scan, field, box))
        return true;
    if (scan.columns[1] - scan.columns[0] >= QUICK_CELLS ||
        scan.rows[1] - scan.rows[0] >= QUICK_CELLS)
        return false;
    uint16_t highest = 0;
    for (uint32_t row = scan.rows[0]; row <= scan.rows[1] + 1; row++)
        for (uint32_t column = scan.columns[0]; column <= scan.columns[1] + 1; column++) {
            uint16_t sample = field->samples[row * field->columns + column];
            highest = sample > highest ? sample : highest;
        }
    return highest < scan.low;
}

/* A cell, and a place in it as shares of its sides. */
typedef struct {
    uint32_t column, row;
    double along, down;
} CellPlace;

static inline bool find_cell(const Field *field, Vec2 place, CellPlace *at)
{
    Vec2 offset = vec2_sub(place, vec2_of(field->origin));
    double along = vec2_dot(offset, field->across) / field->cell,
           down = vec2_cross(field->across, offset) / field->cell;
    if (!(along > 0 && down > 0 && along < field->columns - 1 && down < field->rows - 1))
        return false;
    *at = (CellPlace){(uint32_t)along, (uint32_t)down, along - floor(along), down - floor(down)};
    return true;
}

bool field_floor_at(const Field *field, Vec2 place, Triangle *floor)
{
    CellPlace at;
    if (!find_cell(field, place, &at))
        return false;
    uint32_t column = at.column, row = at.row;
    bool is_own = twist(field, column, row) <= 0;
    double side = is_own ? at.along + at.down - 1 : at.along - at.down;
    uint32_t half = side > 0, face = 2 * column + half;
    if (lesser(lesser(lesser(at.along, at.down), 1 - greater(at.along, at.down)), fabs(side)) <
        WELL_WITHIN)
        return false;
    if (!is_own) {
        *floor = other_face(field, row, face);
        return floor->flags & FACE_FLOOR;
    }
    /* In the order that triangle_make gives them. */
    *floor = (Triangle){.normal = {0, 1, 0},
                        .a = field_point(field, column + half, row + half),
                        .b = field_point(field, column + half, row + 1 - half),
                        .c = field_point(field, column + 1 - half, row + half)};
    mark_face(floor, field, row, face);
    return floor->flags & FACE_FLOOR;
}

Vec3 field_lifted(const Field *field, Vec3 point, double slack)
{
    CellPlace at;
    if (!find_cell(field, vec2_of(point), &at))
        return point;
    double inset = lesser(lesser(at.along, at.down), 1 - greater(at.along, at.down)),
           gap = twist(field, at.column, at.row) * field->unit * inset, height;
    Triangle own = field_face(field, at.row, 2 * at.column + (at.along + at.down > 1));
    bool is_between = gap > 0 && triangle_height_at(&own, vec2_of(point), &height) &&
                      point.y < height && point.y >= height - gap - slack;
    return is_between ? vec2_at(vec2_of(point), height) : point;
}
