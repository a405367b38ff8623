/* Strings the stretches that bound each surface of a collision mesh into chains. */
#include <stdlib.h>

#include "bake/draft.h"
#include "bake/interior/layout.h"
#include "base/order.h"

typedef struct {
    Segment segment;
    uint32_t surface, order;
    bool either_way, used;
} Piece;

typedef ARRAY(Piece) Pieces;

static Segment reversed(Segment segment)
{
    return (Segment){segment.to, segment.from, segment.kind, segment.neighbour};
}

static bool add_pieces(const Layout *layout, const Stretch *stretch, Pieces *pieces)
{
    uint32_t own = layout_surface(layout, stretch->face);
    uint32_t other = layout_surface(layout, stretch->across), order = (uint32_t)pieces->count;
    bool is_ladder = layout_is_ladder(layout, stretch->face);
    Segment segment = {stretch->from, stretch->to, SEGMENT_PORTAL, other};
    if (stretch_is_wall(stretch) || (!other && stretch->mark != MARK_DOOR)) {
        segment.kind = stretch->mark == MARK_OPEN || is_ladder ? SEGMENT_LEDGE : SEGMENT_WALL;
        segment.neighbour = 0;
    }
    if (!own || segment.neighbour == own)
        return true;
    if (!ARRAY_PUSH(pieces, (Piece){segment, own, order, is_ladder, false}))
        return false;
    if (!stretch->one_sided || !segment.neighbour)
        return true;
    segment.neighbour = own;
    return ARRAY_PUSH(pieces, (Piece){reversed(segment), other, order + 1, is_ladder, false});
}

static int by_surface(const void *left, const void *right)
{
    const Piece *a = left, *b = right;
    if (a->surface != b->surface)
        return ORDER(a->surface, b->surface);
    return ORDER(a->order, b->order);
}

/* The unused piece that starts at `end`, or failing that a step above or below it. */
static Piece *next_piece(Piece *first, const Piece *limit, Vec3 end)
{
    Piece *best = NULL;
    double nearest = HALF_STOREY;
    for (Piece *piece = first; piece < limit && piece->surface == first->surface; piece++) {
        if (piece->used)
            continue;
        if (piece->either_way && vec3_distance(piece->segment.to, end) < LINK_DISTANCE)
            piece->segment = reversed(piece->segment);
        Vec3 apart = vec3_sub(piece->segment.from, end);
        if (vec2_length(vec2_of(apart)) < LINK_DISTANCE && vec3_length(apart) < nearest) {
            nearest = vec3_length(apart);
            best = piece;
        }
    }
    return best;
}

static bool continues(const Segment *first, const Segment *second)
{
    return first->kind == second->kind && first->neighbour == second->neighbour &&
           vec3_distance(first->to, second->from) < LINK_DISTANCE &&
           runs_straight(first->from, first->to, second->to);
}

static bool follow_chain(Plan *plan, Piece *first, const Piece *limit)
{
    Chain chain = {.first_segment = (uint32_t)plan->segments.count};
    Segment *last = NULL;
    for (Piece *piece = first; piece; piece = next_piece(first, limit, last->to)) {
        piece->used = true;
        if (last && continues(last, &piece->segment))
            last->to = piece->segment.to;
        else if (!ARRAY_PUSH(&plan->segments, piece->segment))
            return false;
        last = &plan->segments.items[plan->segments.count - 1];
    }
    Segment *start = &plan->segments.items[chain.first_segment];
    if (start != last && continues(last, start)) {
        start->from = last->from;
        plan->segments.count--;
    }
    chain.segment_count = (uint32_t)plan->segments.count - chain.first_segment;
    return draft_add_chain(plan, first->surface, chain);
}

bool chains_trace(Layout *layout)
{
    Pieces pieces = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < layout->drawn_stretches; i++)
        ok = add_pieces(layout, &layout->stretches.items[i], &pieces);
    if (pieces.count > 0)
        qsort(pieces.items, pieces.count, sizeof(Piece), by_surface);
    for (size_t i = 0; ok && i < pieces.count; i++)
        ok = pieces.items[i].used || follow_chain(&layout->model->space.plan, &pieces.items[i],
                                                  pieces.items + pieces.count);
    free(pieces.items);
    return ok || FAIL_MEMORY(layout->error);
}
