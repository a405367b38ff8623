#include "bake/ground/seams.h"

#include "bake/draft.h"
#include "bake/groups.h"
#include "bake/hash_table.h"
#include "base/order.h"
#include "geometry/measures.h"

/* Edges are numbered three to a triangle. Seen from above they all run anticlockwise, so two faces
 * lie side by side, not one over the other, where their edges run opposite ways. */
typedef enum {
    EDGE_OPEN = 1,
    EDGE_LAPPED = 2, /* a face with the same side up runs along some of it */
    EDGE_CLOSED = 4,
} EdgeState;

/* Where another face runs along an edge, in metres from the edge's start. */
typedef struct {
    uint32_t edge;
    double start, end;
} Lap;

typedef struct {
    Space *space;
    const bool *faces_up;
    uint32_t edge_count;
    uint8_t *states;
    uint32_t *leaders; /* union-find over triangles; a group's leader is its lowest number */
    uint32_t *tried;   /* the last search that each triangle was tried in, counted from 1 */
    uint32_t searches;
    ARRAY(Lap) laps;
    uint32_t edge;  /* the one whose laps are being found */
    bool same_side; /* whether among faces that have the same side up as it, or the others */
} Seams;

/* `end` is 0 for an edge's start and 1 for its end. */
static Vec3 edge_point(const Seams *seams, uint32_t edge, uint32_t end)
{
    return corner_of(&seams->space->triangles.items[edge / 3], (int)(edge + end));
}

static void close_or_enter(Seams *seams, const HashTable *table, uint32_t edge)
{
    Vec3 from = edge_point(seams, edge, 0), to = edge_point(seams, edge, 1);
    size_t slot = point_hash(from) + point_hash(to);
    for (; table->slots[slot & table->mask]; slot++) {
        uint32_t other = table->slots[slot & table->mask] - 1;
        if (seams->states[other] == EDGE_OPEN &&
            seams->faces_up[other / 3] == seams->faces_up[edge / 3] &&
            vec3_equal(edge_point(seams, other, 0), to) &&
            vec3_equal(edge_point(seams, other, 1), from)) {
            seams->states[edge] = seams->states[other] = EDGE_CLOSED;
            group_unite(seams->leaders, edge / 3, other / 3);
            return;
        }
    }
    table->slots[slot & table->mask] = edge + 1;
}

/* Most edges have an exact twin, which is far cheaper to find than a lap. */
static bool close_twins(Seams *seams, const Progress *progress)
{
    HashTable table = hash_table(seams->edge_count);
    if (!table.slots)
        return false;
    for (uint32_t edge = 0; edge < seams->edge_count; edge++) {
        progress_count(progress, "joining floors", edge, seams->edge_count);
        bool is_floor = seams->space->triangles.items[edge / 3].flags & FACE_FLOOR;
        seams->states[edge] = is_floor ? EDGE_OPEN : EDGE_CLOSED;
        if (is_floor)
            close_or_enter(seams, &table, edge);
    }
    free(table.slots);
    return true;
}

static bool find_lap(const Seams *seams, uint32_t other, Lap *lap)
{
    Vec3 origin = edge_point(seams, seams->edge, 0);
    Vec3 along = vec3_sub(edge_point(seams, seams->edge, 1), origin);
    double length = vec3_length(along);
    along = vec3_scale(along, 1 / length);
    Vec3 near = vec3_sub(edge_point(seams, other, 1), origin);
    Vec3 far = vec3_sub(edge_point(seams, other, 0), origin);
    double first = vec3_dot(near, along), last = vec3_dot(far, along);
    *lap = (Lap){seams->edge, greater(first, 0), lesser(last, length)};
    if (lap->end - lap->start < SEAM_WIDTH)
        return false;
    for (int i = 0; i < 2; i++) {
        double at = i ? lap->end : lap->start;
        Vec3 beside = vec3_lerp(near, far, (at - first) / (last - first));
        if (vec3_distance(beside, vec3_scale(along, at)) > SEAM_WIDTH)
            return false;
    }
    return true;
}

static bool add_laps_of(void *context, const Triangle *triangle)
{
    Seams *seams = context;
    uint32_t face = (uint32_t)(triangle - seams->space->triangles.items), own = seams->edge / 3;
    if (face == own || seams->tried[face] == seams->searches ||
        (seams->faces_up[face] == seams->faces_up[own]) != seams->same_side)
        return true;
    /* A scan shows a long face once for each cell that it is in. */
    seams->tried[face] = seams->searches;
    unsigned wanted = seams->same_side ? EDGE_OPEN | EDGE_LAPPED : EDGE_OPEN;
    for (uint32_t other = 3 * face; other < 3 * face + 3; other++) {
        Lap lap;
        if (!(seams->states[other] & wanted) || !find_lap(seams, other, &lap))
            continue;
        group_unite(seams->leaders, own, face);
        if (seams->same_side)
            seams->states[seams->edge] = EDGE_LAPPED;
        if (!ARRAY_PUSH(&seams->laps, lap))
            return false;
    }
    return true;
}

static bool find_laps(Seams *seams, bool same_side, const Progress *progress)
{
    seams->same_side = same_side;
    for (uint32_t edge = 0; edge < seams->edge_count; edge++) {
        progress_count(progress, same_side ? "finding seams" : "finding flipped faces", edge,
                       seams->edge_count);
        if (seams->states[edge] != EDGE_OPEN)
            continue;
        Box box = box_between(edge_point(seams, edge, 0), edge_point(seams, edge, 1));
        box = box_grown(box, SEAM_WIDTH);
        seams->edge = edge;
        seams->searches++;
        if (!space_scan_all(seams->space, &box, add_laps_of, seams))
            return false;
    }
    return true;
}

static void number_surfaces(Seams *seams)
{
    Triangle *triangles = seams->space->triangles.items;
    uint32_t count = 0;
    for (uint32_t face = 0; face < seams->edge_count / 3; face++) {
        uint32_t leader = group_leader(seams->leaders, face);
        if (triangles[face].flags & FACE_FLOOR)
            triangles[face].surface = leader == face ? ++count : triangles[leader].surface;
    }
}

static int by_edge_and_start(const void *left, const void *right)
{
    const Lap *a = left, *b = right;
    if (a->edge != b->edge)
        return ORDER(a->edge, b->edge);
    return ORDER(a->start, b->start);
}

static bool add_border(const Seams *seams, Lap gap, double length, Borders *borders)
{
    bool is_whole = gap.start == 0 && gap.end == length;
    if (gap.end - gap.start < SEAM_WIDTH && !is_whole)
        return true;
    Vec3 from = edge_point(seams, gap.edge, 0), to = edge_point(seams, gap.edge, 1);
    return ARRAY_PUSH(borders,
                      (Border){.from = vec3_lerp(from, to, gap.start / length),
                               .to = gap.end == length ? to : vec3_lerp(from, to, gap.end / length),
                               .surface = seams->space->triangles.items[gap.edge / 3].surface});
}

/* Whatever the laps leave of each edge. */
static bool list_borders(Seams *seams, Borders *borders)
{
    if (seams->laps.count > 0)
        qsort(seams->laps.items, seams->laps.count, sizeof(Lap), by_edge_and_start);
    size_t next = 0;
    for (uint32_t edge = 0; edge < seams->edge_count; edge++) {
        if (seams->states[edge] == EDGE_CLOSED)
            continue;
        double length = vec3_distance(edge_point(seams, edge, 0), edge_point(seams, edge, 1));
        double reached = 0;
        for (; next < seams->laps.count && seams->laps.items[next].edge == edge; next++) {
            const Lap *lap = &seams->laps.items[next];
            if (!add_border(seams, (Lap){edge, reached, lap->start}, length, borders))
                return false;
            reached = greater(reached, lap->end);
        }
        if (!add_border(seams, (Lap){edge, reached, length}, length, borders))
            return false;
    }
    return true;
}

bool seams_join(Space *space, const bool *faces_up, const Progress *progress, Borders *borders)
{
    size_t faces = space->triangles.count;
    Space mesh = *space;
    mesh.fields.count = 0;
    Seams seams = {.space = &mesh,
                   .faces_up = faces_up,
                   .edge_count = (uint32_t)(3 * faces),
                   .states = calloc(faces + 1, 3),
                   .leaders = groups_make(faces),
                   .tried = calloc(faces + 1, sizeof *seams.tried)};
    bool ok = seams.states && seams.leaders && seams.tried;

    /* Faces with the same side up come first, so that a floor joins a ramp and not its underside.
     */
    ok = ok && close_twins(&seams, progress) && find_laps(&seams, true, progress) &&
         find_laps(&seams, false, progress);
    if (ok)
        number_surfaces(&seams);
    ok = ok && list_borders(&seams, borders);
    free(seams.states);
    free(seams.leaders);
    free(seams.tried);
    free(seams.laps.items);
    return ok;
}
