#include "bake/ground/ground.h"

#include "bake/ground/surfaces.h"
#include "bake/hash_table.h"
#include "geometry/measures.h"

static bool has_corner(const Triangle *triangle, Vec3 point)
{
    return vec3_equal(triangle->a, point) || vec3_equal(triangle->b, point) ||
           vec3_equal(triangle->c, point);
}

/* The slot of the triangle with these corners in any order and the same owner, or the free one
 * where it belongs. */
static uint32_t *find_copy(const HashTable *table, const Space *space, const Vec3 *corners,
                           uint32_t flags)
{
    size_t slot = corners_hash(corners);
    for (;; slot++) {
        uint32_t *number = &table->slots[slot & table->mask];
        if (!*number)
            return number;
        const Triangle *other = &space->triangles.items[*number - 1];
        if ((other->flags ^ flags) >> FACE_OWNER_SHIFT == 0 && has_corner(other, corners[0]) &&
            has_corner(other, corners[1]) && has_corner(other, corners[2]))
            return number;
    }
}

/* The level has room for the triangle. False without memory. */
static bool keep_if_solid(const Vec3 *c, uint32_t flags, const HashTable *table, bool *faces_up,
                          Level *level)
{
    Space *space = &level->ground;
    Vec3 centre = centroid(c[0], c[1], c[2]);
    Triangle triangle;
    if (!triangle_make(&triangle, c[0], c[1], c[2]))
        return survey_note(&level->survey, DEFECT_DEGENERATE, centre);
    uint32_t *number = find_copy(table, space, c, flags);
    bool is_copy = *number != 0;
    if (!is_copy) {
        space->triangles.items[space->triangles.count++] = triangle;
        *number = (uint32_t)space->triangles.count;
    }
    space->triangles.items[*number - 1].flags |= flags;
    faces_up[*number - 1] |= area_normal(c[0], c[1], c[2]).y > 0;
    return !is_copy || survey_note(&level->survey, DEFECT_DUPLICATE, centre);
}

static bool clean(const Vec3 *corners, const uint32_t *flags, size_t count,
                  const Progress *progress, bool *faces_up, Level *level)
{
    HashTable table = hash_table(count);
    bool ok = table.slots && ARRAY_RESERVE(&level->ground.triangles, count);
    for (size_t i = 0; ok && i < count; i++) {
        progress_count(progress, "cleaning", i, count);
        ok = keep_if_solid(&corners[3 * i], flags ? flags[i] : FACE_SOLID, &table, faces_up, level);
    }
    free(table.slots);
    return ok;
}

static void classify(Level *level)
{
    double floor_normal = level_floor_normal(level);
    for (size_t i = 0; i < level->ground.triangles.count; i++) {
        Triangle *triangle = &level->ground.triangles.items[i];
        if ((triangle->flags & FACE_BLOCKS_MOVE) && triangle->normal.y >= floor_normal)
            triangle->flags |= FACE_FLOOR;
    }
}

bool ground_bake(const Vec3 *corners, const uint32_t *flags, size_t count, const Progress *progress,
                 Level *level, Error *error)
{
    bool *faces_up = calloc(count + 1, sizeof *faces_up);
    bool ok =
        (faces_up && clean(corners, flags, count, progress, faces_up, level)) || FAIL_MEMORY(error);
    classify(level);
    progress_report(progress, "building the grid", -1);
    ok = ok && space_index(&level->ground, error) &&
         (surfaces_trace(level, faces_up, progress) || FAIL_MEMORY(error));
    free(faces_up);
    return ok;
}
