#include "bake/colliders/pieces.h"

#include "bake/groups.h"
#include "bake/hash_table.h"
#include "base/order.h"

/* An edge has the number of the corner that it starts from. */
static Vec3 end_of(const Vec3 *corners, size_t edge)
{
    return corners[edge % 3 == 2 ? edge - 2 : edge + 1];
}

static bool is_same_edge(const Vec3 *corners, size_t a, size_t b)
{
    Vec3 a_end = end_of(corners, a), b_end = end_of(corners, b);
    return (vec3_equal(corners[a], b_end) && vec3_equal(a_end, corners[b])) ||
           (vec3_equal(corners[a], corners[b]) && vec3_equal(a_end, b_end));
}

typedef struct {
    uint32_t others; /* how many later edges are the same */
    uint32_t last;
} Twins;

static bool join_triangles(const Points *corners, uint32_t *leaders)
{
    HashTable table = hash_table(corners->count);
    Twins *twins = calloc(corners->count, sizeof *twins);
    bool ok = table.slots && twins;
    for (uint32_t edge = 0; ok && edge < corners->count; edge++) {
        size_t slot = point_hash(corners->items[edge]) + point_hash(end_of(corners->items, edge));
        while (table.slots[slot & table.mask] &&
               !is_same_edge(corners->items, table.slots[slot & table.mask] - 1, edge))
            slot++;
        uint32_t *first = &table.slots[slot & table.mask];
        if (*first)
            twins[*first - 1] = (Twins){twins[*first - 1].others + 1, edge};
        else
            *first = edge + 1;
    }
    for (uint32_t edge = 0; ok && edge < corners->count; edge++)
        if (twins[edge].others == 1)
            group_unite(leaders, edge / 3, twins[edge].last / 3);
    free(table.slots);
    free(twins);
    return ok;
}

typedef struct {
    uint32_t piece, number;
    Vec3 corners[3];
} Member;

static int by_piece(const void *first, const void *second)
{
    const Member *a = first, *b = second;
    return a->piece != b->piece ? ORDER(a->piece, b->piece) : ORDER(a->number, b->number);
}

bool pieces_split(Points *corners, PieceEnds *ends)
{
    uint32_t count = (uint32_t)(corners->count / 3), *leaders = groups_make(count);
    Member *members = calloc((size_t)count + 1, sizeof *members);
    bool ok = leaders && members && join_triangles(corners, leaders);
    for (uint32_t i = 0; ok && i < count; i++) {
        const Vec3 *own = &corners->items[(size_t)3 * i];
        members[i] = (Member){group_leader(leaders, i), i, {own[0], own[1], own[2]}};
    }
    if (ok)
        qsort(members, count, sizeof *members, by_piece);
    for (size_t i = 0; ok && i < count; i++) {
        memcpy(&corners->items[3 * i], members[i].corners, sizeof members[i].corners);
        if (i + 1 == count || members[i + 1].piece != members[i].piece)
            ok = ARRAY_PUSH(ends, 3 * (i + 1));
    }
    free(leaders);
    free(members);
    return ok;
}
