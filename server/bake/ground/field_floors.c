#include "bake/ground/field_floors.h"

#include <stdlib.h>

#include "bake/groups.h"

/* A field may have this many surfaces and borders, or one for so many faces if that is more. */
#define FEW_SURFACES 4096
#define FACES_A_SURFACE 1024
#define FEW_BORDERS 65536
#define FACES_A_BORDER 64

/* Until they are numbered, runs keep their number of faces as their surface. */
static bool find_runs(Field *field)
{
    field->row_runs = calloc(field->rows, sizeof *field->row_runs);
    for (uint32_t row = 0; field->row_runs && row + 1 < field->rows; row++) {
        for (uint32_t face = 0; face < field_row_faces(field); face++) {
            uint32_t first = face;
            while (face < field_row_faces(field) && field_is_floor(field, row, face))
                face++;
            if (face > first && !ARRAY_PUSH(&field->runs, (FieldRun){first, face - first}))
                return false;
        }
        field->row_runs[row + 1] = (uint32_t)field->runs.count;
    }
    return field->row_runs != NULL;
}

/* A cell's first face shares an edge with the second face of the cell in the row before. */
static void join_rows(const Field *field, uint32_t row, uint32_t *leaders)
{
    const FieldRun *runs = field->runs.items;
    uint32_t before = field->row_runs[row - 1], own = field->row_runs[row];
    while (before < field->row_runs[row] && own < field->row_runs[row + 1]) {
        uint32_t before_end = (runs[before].first + runs[before].surface) / 2;
        uint32_t own_end = (runs[own].first + runs[own].surface + 1) / 2;
        if (greater(runs[before].first >> 1, (runs[own].first + 1) >> 1) <
            lesser(before_end, own_end))
            group_unite(leaders, before, own);
        ++*(before_end < own_end ? &before : &own);
    }
}

static void number_groups(Field *field, uint32_t *leaders, uint32_t *surfaces)
{
    FieldRun *runs = field->runs.items;
    size_t most = field_face_count(field) / FACES_A_SURFACE;
    for (uint32_t i = 0; i < field->runs.count; i++)
        if (leaders[i] != i)
            runs[group_leader(leaders, i)].surface += runs[i].surface;
    uint32_t too_small = 0;
    for (;; too_small = 2 * too_small + 1) {
        size_t groups = 0;
        for (uint32_t i = 0; i < field->runs.count; i++)
            groups += leaders[i] == i && runs[i].surface > too_small;
        if (groups <= most || groups <= FEW_SURFACES)
            break;
    }
    for (uint32_t i = 0; i < field->runs.count; i++)
        runs[i].surface = leaders[i] != i               ? runs[group_leader(leaders, i)].surface
                          : runs[i].surface > too_small ? ++*surfaces
                                                        : 0;
}

/* Steep faces have no surface anyway, so a run may reach across them. */
static void merge_runs(Field *field)
{
    FieldRun *runs = field->runs.items;
    uint32_t kept = 0, next = 0;
    for (uint32_t row = 1; row < field->rows; row++) {
        for (uint32_t surface = 0; next < field->row_runs[row]; next++)
            if (runs[next].surface != surface) {
                surface = runs[next].surface;
                runs[kept++] = runs[next];
            }
        field->row_runs[row] = kept;
    }
    field->runs.count = kept;
    runs = realloc(runs, (kept + 1) * sizeof *runs);
    if (runs) {
        field->runs.items = runs;
        field->runs.capacity = kept + 1;
    }
}

bool field_number_floors(Field *field, uint32_t *surfaces)
{
    uint32_t *leaders = find_runs(field) ? groups_make(field->runs.count) : NULL;
    if (!leaders)
        return false;
    for (uint32_t row = 1; row + 1 < field->rows; row++)
        join_rows(field, row, leaders);
    number_groups(field, leaders, surfaces);
    free(leaders);
    merge_runs(field);
    return true;
}

/* The six edges that leave a sample, anticlockwise, and the face on the left of each. */
static const struct {
    int column, row, face, face_row;
} WAYS[] = {{1, 0, 1, -1},  {1, -1, 0, -1}, {0, -1, -1, -1},
            {-1, 0, -2, 0}, {-1, 1, -1, 0}, {0, 1, 0, 0}};

typedef struct {
    uint32_t column, row, way;
} Edge;

typedef struct {
    const Field *field;
    uint8_t *open; /* for each sample, a bit for each border that leaves it and isn't yet listed */
    size_t stride; /* so many edges make one border */
    Borders *borders;
} Outliner;

static inline bool has_face(const Field *field, Edge edge)
{
    return edge.row + WAYS[edge.way].face_row < field->rows - 1 &&
           2 * edge.column + WAYS[edge.way].face < field_row_faces(field);
}

static inline bool has_floor(const Field *field, Edge edge)
{
    return has_face(field, edge) && field_is_floor(field, edge.row + WAYS[edge.way].face_row,
                                                   2 * edge.column + WAYS[edge.way].face);
}

static Edge turned_right(Edge edge)
{
    return (Edge){edge.column, edge.row, (edge.way + 5) % 6};
}

static Vec3 end_of(const Field *field, Edge edge)
{
    return field_point(field, edge.column + WAYS[edge.way].column, edge.row + WAYS[edge.way].row);
}

static Edge next_edge(const Field *field, Edge edge)
{
    Edge next = {edge.column + WAYS[edge.way].column, edge.row + WAYS[edge.way].row,
                 (edge.way + 2) % 6};
    while (has_floor(field, turned_right(next)))
        next = turned_right(next);
    return next;
}

static Border border_along(const Field *field, Edge edge, uint32_t surface)
{
    Border border = {.from = field_point(field, edge.column, edge.row),
                     .to = end_of(field, edge),
                     .surface = surface,
                     .has_kind = has_face(field, turned_right(edge))};
    if (border.has_kind)
        border.kind = 2 * end_of(field, turned_right(edge)).y > border.from.y + border.to.y
                          ? SEGMENT_WALL
                          : SEGMENT_LEDGE;
    return border;
}

static bool follow_loop(const Outliner *outliner, Edge edge)
{
    const Field *field = outliner->field;
    Borders *borders = outliner->borders;
    const FieldRun *run =
        field_run(field, edge.row + WAYS[edge.way].face_row, 2 * edge.column + WAYS[edge.way].face);
    size_t first = borders->count, room = 0;
    for (uint8_t *open;
         *(open = &outliner->open[edge.row * field->columns + edge.column]) >> edge.way & 1;
         edge = next_edge(field, edge)) {
        *open &= (uint8_t) ~(1U << edge.way);
        if (!run || !run->surface)
            continue;
        Border border = border_along(field, edge, run->surface);
        if (border.has_kind && room > 0) {
            borders->items[borders->count - 1].to = border.to;
            room--;
            continue;
        }
        room = border.has_kind ? outliner->stride - 1 : 0;
        if (!ARRAY_PUSH(borders, border))
            return false;
    }
    if (borders->count < first + 3)
        borders->count = first;
    return true;
}

/* Returns how many there are. */
static size_t mark_borders(const Field *field, uint8_t *open)
{
    size_t count = 0;
    for (uint32_t row = 0; row < field->rows; row++)
        for (uint32_t column = 0; column < field->columns; column++, open++) {
            unsigned floors = 0;
#pragma GCC unroll 6
            for (uint32_t way = 0; way < 6; way++)
                floors |= (unsigned)has_floor(field, (Edge){column, row, way}) << way;
            *open = (uint8_t)(floors & ~(floors << 1 | floors >> 5));
            count += *open ? (size_t)__builtin_popcount(*open) : 0;
        }
    return count;
}

bool field_list_borders(const Field *field, Borders *borders)
{
    uint32_t samples = field->columns * field->rows;
    Outliner outliner = {field, calloc(samples, 1), 1, borders};
    if (!outliner.open)
        return false;
    size_t most = field_face_count(field) / FACES_A_BORDER;
    outliner.stride +=
        mark_borders(field, outliner.open) / (most > FEW_BORDERS ? most : FEW_BORDERS);
    bool ok = true;
    for (uint32_t i = 0; i < samples; i++)
        while (ok && outliner.open[i])
            ok = follow_loop(&outliner, (Edge){i % field->columns, i / field->columns,
                                               (uint32_t)__builtin_ctz(outliner.open[i])});
    free(outliner.open);
    return ok;
}
