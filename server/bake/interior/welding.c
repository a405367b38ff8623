/* Draws a collision mesh's near corners together, and tells its floors from the rest. */
#include "bake/draft.h"
#include "bake/interior/layout.h"
#include "geometry/measures.h"

/* One triangle, as it is drawn to those before it. */
typedef struct {
    const Triangle *own;
    Vec3 corners[3];
    bool is_copy;
} Weld;

static bool weld_to(void *context, const Triangle *other)
{
    Weld *weld = context;
    int shared = 0;
    for (int i = 0; i < 9 && other < weld->own && other->flags; i++)
        if (vec3_distance(corner_of(weld->own, i / 3), corner_of(other, i)) <= SEAM_WIDTH) {
            weld->corners[i / 3] = corner_of(other, i);
            shared |= 1 << i / 3;
        }
    weld->is_copy |= shared == 7;
    return true;
}

/* What welding leaves nothing of is left without flags. */
static bool weld_face(Layout *layout, Triangle *triangle)
{
    Weld weld = {triangle, {triangle->a, triangle->b, triangle->c}, false};
    for (int i = 0; i < 3; i++) {
        Box box = box_grown(box_between(weld.corners[i], weld.corners[i]), 2 * SEAM_WIDTH);
        space_scan_all(&layout->mesh, &box, weld_to, &weld);
    }
    uint32_t flags = triangle->flags;
    const Vec3 *c = weld.corners;
    bool is_kept = !weld.is_copy && triangle_make(triangle, c[0], c[1], c[2]);
    triangle->flags = is_kept ? flags : 0;
    return is_kept || layout_note(layout, weld.is_copy ? DEFECT_DUPLICATE : DEFECT_DEGENERATE,
                                  centroid(c[0], c[1], c[2]));
}

static uint32_t kind_flags(const Triangle *triangle, WalkwayKind walkway, double floor_normal)
{
    double least = walkway == WALKWAY_STAIRS ? UPRIGHT : floor_normal;
    bool is_floor = walkway != WALKWAY_LADDER && triangle->normal.y >= least;
    return (walkway && walkway != WALKWAY_ELEVATOR ? FACE_WALKWAY : 0) |
           (is_floor ? FACE_FLOOR | FACE_BLOCKS_MOVE : 0);
}

bool layout_weld(Layout *layout, double floor_normal)
{
    Space *mesh = &layout->mesh;
    if (!space_index(mesh, layout->error))
        return false;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        if (!weld_face(layout, &mesh->triangles.items[i]))
            return FAIL_MEMORY(layout->error);
    size_t kept = 0;
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        Triangle triangle = mesh->triangles.items[i];
        if (!triangle.flags)
            continue;
        triangle.flags |= kind_flags(&triangle, layout->faces.items[i].tags.walkway, floor_normal);
        mesh->triangles.items[kept] = triangle;
        layout->faces.items[kept++] = layout->faces.items[i];
    }
    mesh->triangles.count = layout->faces.count = kept;
    return draft_reindex(mesh, layout->error);
}
