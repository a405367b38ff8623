#include "bake/ground/landscape.h"

#include <stdlib.h>

#include "bake/draft.h"
#include "bake/ground/field_floors.h"
#include "bake/groups.h"

/* A mesh's border is joined to a field in pieces of about this length, in metres. */
#define PIECE 0.25
#define MAX_PIECES 16384
/* Halving a piece this often finds where a join ends to within 4 micrometres. */
#define HALVINGS 16

typedef struct {
    Vec3 place;
    uint32_t flags;
    Triangle face;
    double height;
} Sounding;

static bool sound(void *context, const Triangle *triangle)
{
    Sounding *sounding = context;
    double height, y = sounding->place.y;
    if ((triangle->flags & sounding->flags) == sounding->flags &&
        triangle_height_at(triangle, vec2_of(sounding->place), &height) &&
        fabs(height - y) < fabs(sounding->height - y)) {
        sounding->face = *triangle;
        sounding->height = height;
    }
    return true;
}

bool ground_nearest(const Space *space, Vec3 place, uint32_t flags, Triangle *face, double *height)
{
    Sounding sounding = {.place = place, .flags = flags, .height = INFINITY};
    Box box = {vec2_at(vec2_of(place), -MAX_COORDINATE), vec2_at(vec2_of(place), MAX_COORDINATE)};
    space_scan_all(space, &box, sound, &sounding);
    *face = sounding.face;
    *height = sounding.height;
    return sounding.height < INFINITY;
}

bool ground_beside(const Space *space, const Border *border, double part, double reach,
                   Triangle *face, double *rise)
{
    Vec2 along = vec2_of(vec3_sub(border->to, border->from));
    Vec3 out = vec3_scale(vec3(-along.z, 0, along.x), reach / greater(vec2_length(along), 1e-12));
    Vec3 point = vec3_lerp(border->from, border->to, part);
    if (!ground_nearest(space, vec3_add(point, out), FACE_LANDSCAPE, face, rise))
        return false;
    *rise = vec3_dot(face->normal, vec3_sub(face->a, point)) / face->normal.y;
    return true;
}

typedef struct {
    const Space *space;
    uint32_t mesh_surfaces; /* the fields' come after these */
    uint32_t *leaders;
    Borders kept;
} Joiner;

/* Meshes have been joined to each other already. */
static bool join_at(const Joiner *joiner, const Border *border, double part)
{
    Triangle face;
    double rise;
    bool is_mesh = border->surface <= joiner->mesh_surfaces;
    if (!ground_beside(joiner->space, border, part, SEAM_WIDTH, &face, &rise) || !face.surface ||
        fabs(rise) > JOIN_WIDTH || (is_mesh && face.surface <= joiner->mesh_surfaces))
        return false;
    group_unite(joiner->leaders, border->surface, face.surface);
    return true;
}

/* Keeps the stretches of a border that no other patch continues. */
static bool join_border(Joiner *joiner, const Border *border)
{
    int pieces = (int)clamp(round(vec3_distance(border->from, border->to) / PIECE), 1, MAX_PIECES);
    bool was_joined = join_at(joiner, border, 0.5 / pieces);
    Border stretch = *border;
    for (int i = 1; i < pieces; i++) {
        double low = (i - 0.5) / pieces, high = (i + 0.5) / pieces;
        if (join_at(joiner, border, high) == was_joined)
            continue;
        for (int k = 0; k < HALVINGS; k++) {
            double middle = (low + high) / 2;
            *(join_at(joiner, border, middle) == was_joined ? &low : &high) = middle;
        }
        stretch.to = vec3_lerp(border->from, border->to, high);
        if (!was_joined && !ARRAY_PUSH(&joiner->kept, stretch))
            return false;
        stretch.from = stretch.to;
        was_joined = !was_joined;
    }
    stretch.to = border->to;
    return was_joined || ARRAY_PUSH(&joiner->kept, stretch);
}

static void renumber(Space *space, uint32_t *numbers, uint32_t surfaces, Borders *borders)
{
    /* A leader comes before its followers, so it has its new number by then. */
    for (uint32_t i = 1, count = 0; i <= surfaces; i++)
        numbers[i] = numbers[i] == i ? ++count : numbers[numbers[i]];
    for (size_t i = 0; i < space->triangles.count; i++)
        space->triangles.items[i].surface = numbers[space->triangles.items[i].surface];
    for (size_t i = 0; i < borders->count; i++)
        borders->items[i].surface = numbers[borders->items[i].surface];
    for (size_t i = 0; i < space->fields.count; i++)
        for (size_t k = 0; k < space->fields.items[i].runs.count; k++) {
            FieldRun *run = &space->fields.items[i].runs.items[k];
            run->surface = numbers[run->surface];
        }
}

static bool join_patches(Joiner *joiner, Space *space, uint32_t surfaces, Borders *borders)
{
    joiner->leaders = groups_make((size_t)surfaces + 1);
    bool *is_landscape = calloc((size_t)surfaces + 1, sizeof *is_landscape);
    bool ok = joiner->leaders && is_landscape;
    for (uint32_t i = 0; ok && i <= surfaces; i++)
        is_landscape[i] = i > joiner->mesh_surfaces;
    for (size_t i = 0; ok && i < space->triangles.count; i++)
        if (space->triangles.items[i].flags & FACE_LANDSCAPE)
            is_landscape[space->triangles.items[i].surface] = true;
    for (size_t i = 0; ok && i < borders->count; i++) {
        const Border *border = &borders->items[i];
        ok = is_landscape[border->surface] && !border->has_kind
                 ? join_border(joiner, border)
                 : ARRAY_PUSH(&joiner->kept, *border);
    }
    free(borders->items);
    *borders = joiner->kept;
    if (ok)
        renumber(space, joiner->leaders, surfaces, borders);
    free(joiner->leaders);
    free(is_landscape);
    return ok;
}

bool landscape_join(Space *space, Borders *borders, const Progress *progress)
{
    if (space->fields.count == 0)
        return true;
    uint32_t surfaces = 0;
    for (size_t i = 0; i < space->triangles.count; i++)
        surfaces = (uint32_t)greater(surfaces, space->triangles.items[i].surface);
    Joiner joiner = {.space = space, .mesh_surfaces = surfaces};
    for (size_t i = 0; i < space->fields.count; i++) {
        progress_report(progress, "finding walkable ground",
                        (double)i / (double)space->fields.count);
        if (!field_number_floors(&space->fields.items[i], &surfaces) ||
            !field_list_borders(&space->fields.items[i], borders))
            return false;
    }
    return join_patches(&joiner, space, surfaces, borders);
}

static void measure_run(const Field *field, uint32_t row, uint32_t first, uint32_t end,
                        Surface *surface)
{
    double square = field->cell * field->cell, steps = field->unit * field->unit / square;
    Box bounds = surface->bounds;
    for (uint32_t face = first; face < end; face++) {
        if (!field_is_floor(field, row, face))
            continue;
        surface->face_count++;
        surface->area += square / 2 * sqrt(1 + steps * field_rise(field, row, face));
        bounds = box_with(bounds, field_point(field, face / 2 + face % 2, row + face % 2));
        bounds = box_with(bounds, field_point(field, face / 2 + 1, row));
        bounds = box_with(bounds, field_point(field, face / 2, row + 1));
    }
    surface->bounds = bounds;
    surface->underside = false;
}

static bool measure_row(const Field *field, uint32_t row, Plan *plan)
{
    for (uint32_t i = field->row_runs[row], end = field->row_runs[row + 1]; i < end; i++) {
        const FieldRun *run = &field->runs.items[i];
        while (plan->surfaces.count < run->surface)
            if (!ARRAY_PUSH(&plan->surfaces, (Surface){.bounds = box_empty()}))
                return false;
        if (run->surface)
            measure_run(field, row, run->first, i + 1 < end ? run[1].first : field_row_faces(field),
                        &plan->surfaces.items[run->surface - 1]);
    }
    return true;
}

bool landscape_measure(Space *space)
{
    for (size_t i = 0; i < space->fields.count; i++)
        for (uint32_t row = 0; row + 1 < space->fields.items[i].rows; row++)
            if (!measure_row(&space->fields.items[i], row, &space->plan))
                return false;
    return true;
}
