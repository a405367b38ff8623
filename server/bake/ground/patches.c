#include "bake/ground/patches.h"

#include <stdlib.h>

#include "bake/draft.h"
#include "bake/ground/landscape.h"
#include "bake/limits.h"
#include "geometry/measures.h"
#include "scene/heightmap.h"

/* All of these are in metres. */
#define DEFAULT_CELL 1.0
#define DEFAULT_HEIGHT 64.0
/* A long mismatch is noted this often. */
#define NOTE_SPACING 16.0
#define JOIN_SPACING 0.5
#define MAX_JOIN_SAMPLES 4096

static bool site_field(Field *field, const HeightmapKeys *keys, const Pose *pose, double scale,
                       const Level *level, Error *error)
{
    if (vec2_length(vec2_of(pose->y)) > 2e-4 || pose->y.y < 0)
        return FAIL(error, ERROR_INVALID, "a heightmap may only turn about the up axis");
    field->origin = pose->origin;
    field->across = vec2_scale(vec2_of(pose->x), 1 / vec2_length(vec2_of(pose->x)));
    field->cell = scale * (keys->cell > 0 ? keys->cell : DEFAULT_CELL);
    field->unit = scale * (keys->height > 0 ? keys->height : DEFAULT_HEIGHT) / UINT16_MAX;
    /* Its rows have been reversed, so its first pixel is at their other end. */
    if (keys->mirror)
        field->origin =
            vec3_sub(field->origin,
                     vec2_at(vec2_scale(field->across, field->cell * (field->columns - 1)), 0));
    double upward = level_floor_normal(level), steps = field->cell / field->unit;
    field->steepest = (1 / (upward * upward) - 1) * steps * steps;
    if (field->cell < MIN_FIELD_CELL)
        return FAIL(error, ERROR_LIMIT, "its cells are under %g m wide", MIN_FIELD_CELL);
    if (!field_index(field))
        return FAIL_MEMORY(error);
    return check_in_range(field->bounds, error);
}

static bool list_rim(const Field *field, Borders *rim)
{
    static const int SIDES[][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    uint32_t column = 0, row = 0;
    for (size_t side = 0; side < COUNT_OF(SIDES); side++)
        for (uint32_t i = 1; i < (side % 2 ? field->columns : field->rows); i++) {
            Vec3 from = field_point(field, column, row);
            column += SIDES[side][0];
            row += SIDES[side][1];
            if (!ARRAY_PUSH(rim, (Border){.from = from, .to = field_point(field, column, row)}))
                return false;
        }
    return true;
}

static Patch *new_patch(Patches *patches)
{
    return ARRAY_PUSH(patches, (Patch){0}) ? &patches->items[patches->count - 1] : NULL;
}

bool patches_add_heightmap(Patches *patches, const ManifestFile *file, const Pose *pose,
                           double scale, Level *level, Error *error)
{
    Space *ground = &level->ground;
    Patch *patch = new_patch(patches);
    if (!patch || !ARRAY_PUSH(&ground->fields, (Field){0}))
        return FAIL_MEMORY(error);
    Field *field = &ground->fields.items[ground->fields.count - 1];
    if (!heightmap_read(file->path, &file->heightmap, field, error))
        return false;
    if (ground->fields.count > MAX_FIELDS || space_face_count(ground) / 2 > MAX_FIELD_SAMPLES)
        return FAIL(error, ERROR_LIMIT,
                    "the world has more than %d heightmaps, or %d cells in them", MAX_FIELDS,
                    MAX_FIELD_SAMPLES);
    if (!site_field(field, &file->heightmap, pose, scale, level, error)) {
        error_prefix(error, "%s", file->path);
        return false;
    }
    if (!ARRAY_PUSH(&patch->space.fields, *field) || !list_rim(field, &patch->edges))
        return FAIL_MEMORY(error);
    return space_index(&patch->space, error);
}

/* Returns whether it was drawn facing up. */
static bool faces_up(const Vec3 *c, double *area)
{
    *area = area_normal(c[0], c[1], c[2]).y;
    return *area > 0;
}

/* Floors are the gentle faces that have the usual side up, so that an underside is none. */
static void lay_out(const Soup *soup, size_t first, double floor_normal, Space *space)
{
    double up = 0, down = 0, area;
    for (size_t i = first; i < soup->flags.count; i++) {
        bool is_up = faces_up(&soup->corners.items[3 * i], &area);
        *(is_up ? &up : &down) += fabs(area);
    }
    for (size_t i = first; i < soup->flags.count; i++) {
        const Vec3 *c = &soup->corners.items[3 * i];
        Triangle face;
        if (!(soup->flags.items[i] & FACE_BLOCKS_MOVE) || !triangle_make(&face, c[0], c[1], c[2]))
            continue;
        bool is_floor = face.normal.y >= floor_normal && faces_up(c, &area) == (2 * up > down);
        face.flags = FACE_LANDSCAPE | (is_floor ? FACE_FLOOR : 0);
        space->triangles.items[space->triangles.count++] = face;
    }
}

typedef struct {
    Vec3 place;
    uint32_t surface; /* of a floor above it, or 0 */
} Overhead;

static bool is_not_overhead(void *context, const Triangle *triangle)
{
    Overhead *overhead = context;
    double height;
    if (triangle_height_at(triangle, vec2_of(overhead->place), &height) &&
        fabs(height - overhead->place.y) > JOIN_WIDTH)
        overhead->surface = triangle->surface;
    return !overhead->surface;
}

/* Each floor is named once. One that winds over itself has no unwalkable ground between. */
static bool note_overlaps(const Space *space, bool *noted, Survey *survey)
{
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *t = &space->triangles.items[i];
        if (!t->surface || noted[t->surface])
            continue;
        Overhead overhead = {centroid(t->a, t->b, t->c), 0};
        Box column = {overhead.place, overhead.place};
        column.min.y = space->bounds.min.y;
        column.max.y = space->bounds.max.y;
        if (space_scan_all(space, &column, is_not_overhead, &overhead) ||
            overhead.surface == t->surface)
            continue;
        noted[t->surface] = noted[overhead.surface] = true;
        if (!survey_note(survey, DEFECT_OVERLAP, overhead.place))
            return false;
    }
    return true;
}

bool patches_add_mesh(Patches *patches, Soup *soup, size_t first, Level *level, Error *error)
{
    size_t count = soup->flags.count - first;
    for (size_t i = first; i < soup->flags.count; i++)
        soup->flags.items[i] |= FACE_LANDSCAPE;
    Patch *patch = new_patch(patches);
    if (!patch || !ARRAY_RESERVE(&patch->space.triangles, count))
        return FAIL_MEMORY(error);
    lay_out(soup, first, level_floor_normal(level), &patch->space);
    if (!space_index(&patch->space, error))
        return false;
    bool *falses = calloc(count + 1, sizeof *falses);
    bool ok = falses && seams_join(&patch->space, falses, &(Progress){0}, &patch->edges) &&
              note_overlaps(&patch->space, falses, &level->survey);
    free(falses);
    return ok || FAIL_MEMORY(error);
}

/* How far from a patch another still lies beside it: past a cell that was counted once too often.
 */
static double widest_gap(const Patch *patch)
{
    return 1.25 * (patch->space.fields.count ? patch->space.fields.items[0].cell : 1);
}

/* Where one patch lies over another, they aren't meant to join. */
static bool misses(const Patch *own, const Patch *other, const Border *edge, double part)
{
    Triangle face;
    double rise;
    if (ground_beside(&own->space, edge, part, SEAM_WIDTH, &face, &rise) ||
        ground_beside(&other->space, edge, part, -JOIN_WIDTH, &face, &rise))
        return false;
    if (ground_beside(&other->space, edge, part, SEAM_WIDTH, &face, &rise))
        return fabs(rise) > JOIN_WIDTH;
    return !ground_beside(&own->space, edge, part, widest_gap(own), &face, &rise) &&
           ground_beside(&other->space, edge, part, widest_gap(own), &face, &rise);
}

static bool is_covered(const Patches *patches, const Border *edge, double part)
{
    Triangle face;
    double rise;
    for (size_t i = 0; i < patches->count; i++)
        if (ground_beside(&patches->items[i].space, edge, part, SEAM_WIDTH, &face, &rise) &&
            fabs(rise) <= JOIN_WIDTH)
            return true;
    return false;
}

static bool check_join(const Patches *patches, const Patch *own, const Patch *other, Survey *survey)
{
    Box near = box_grown(other->space.bounds, widest_gap(own));
    near.min.y = -INFINITY;
    near.max.y = INFINITY;
    if (!box_overlaps(&near, &own->space.bounds))
        return true;
    Vec3 noted = vec3(INFINITY, 0, 0);
    for (size_t i = 0; i < own->edges.count; i++) {
        const Border *edge = &own->edges.items[i];
        Box box = box_between(edge->from, edge->to);
        int samples = (int)clamp(ceil(vec3_distance(edge->from, edge->to) / JOIN_SPACING), 1,
                                 MAX_JOIN_SAMPLES);
        for (int k = 0; k < samples && box_overlaps(&near, &box); k++) {
            double part = (k + 0.5) / samples;
            Vec3 place = vec3_lerp(edge->from, edge->to, part);
            if (vec3_distance(place, noted) < NOTE_SPACING || !misses(own, other, edge, part) ||
                is_covered(patches, edge, part))
                continue;
            noted = place;
            if (!survey_note(survey, DEFECT_MISMATCH, place))
                return false;
        }
    }
    return true;
}

bool patches_check_joins(const Patches *patches, Survey *survey, Error *error)
{
    for (size_t i = 0; i < patches->count; i++)
        for (size_t k = i + 1; k < patches->count; k++)
            if (!check_join(patches, &patches->items[i], &patches->items[k], survey))
                return FAIL_MEMORY(error);
    return true;
}

void patches_free(Patches *patches)
{
    for (size_t i = 0; i < patches->count; i++) {
        patches->items[i].space.fields.count = 0;
        space_free(&patches->items[i].space);
        free(patches->items[i].edges.items);
    }
    free(patches->items);
}
