#include "atlas/floor_graph.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"
#include "geometry/measures.h"

#define MOST_IN_COLUMN 256
/* A larger face is probed near its corners too, in square metres. */
#define SMALL_FACE 4.0
#define RECENT_TIES 4096
/* Floors that overlap by less of the smaller one only meet, as a quay and the sea bed do. */
#define LEAST_OVERLAP 0.05

/* The floors over one place. */
typedef struct {
    const FloorGraph *graph;
    Vec2 place;
    size_t count;
    struct Crossing {
        double height;
        uint32_t surface;
        size_t triangle; /* or SIZE_MAX for a heightmap's face */
    } floors[MOST_IN_COLUMN];
} Column;

typedef struct {
    FloorGraph *graph;
    size_t recent[RECENT_TIES]; /* places among the ties: most probes find what the last did */
    bool failed;
} Prober;

static bool is_floor(const FloorGraph *graph, const Triangle *face)
{
    return face->surface && (face->flags & (FACE_FLOOR | FACE_UNSEEN)) == FACE_FLOOR &&
           (graph->is_inside_out ||
            !graph->space->plan.surfaces.items[face->surface - 1].underside);
}

static size_t place_of(const Space *space, const Triangle *face)
{
    size_t place = ((uintptr_t)face - (uintptr_t)space->triangles.items) / sizeof *face;
    return place < space->triangles.count ? place : SIZE_MAX;
}

static uint32_t piece_number(const FloorGraph *graph, uint32_t surface, size_t triangle)
{
    return graph->first_pieces[surface] + (triangle == SIZE_MAX ? 0 : graph->layers[triangle]);
}

FloorPiece *floor_piece_of(const FloorGraph *graph, const Triangle *face)
{
    if (!is_floor(graph, face))
        return NULL;
    return &graph->pieces.items[piece_number(graph, face->surface, place_of(graph->space, face))];
}

static bool cross(void *context, const Triangle *face)
{
    Column *column = context;
    double height;
    if (is_floor(column->graph, face) && triangle_height_at(face, column->place, &height))
        column->floors[column->count++] =
            (struct Crossing){height, face->surface, place_of(column->graph->space, face)};
    return column->count < MOST_IN_COLUMN;
}

static int lowest_first(const void *first, const void *second)
{
    return ORDER(((const struct Crossing *)first)->height,
                 ((const struct Crossing *)second)->height);
}

/* From the lowest up. */
static void probe(Column *column, const FloorGraph *graph, Vec2 place, double top)
{
    const Space *space = graph->space;
    column->graph = graph;
    column->place = place;
    column->count = 0;
    Box line = {vec2_at(place, space->bounds.min.y - 1),
                vec2_at(place, lesser(top, space->bounds.max.y + 1))};
    if (graph->space->plan.surfaces.count && line.min.y <= line.max.y)
        space_scan(space, &line, cross, column, &(long){LONG_MAX});
    qsort(column->floors, column->count, sizeof *column->floors, lowest_first);
}

const FloorPiece *floor_piece_under(const FloorGraph *graph, Vec3 point)
{
    Column column;
    probe(&column, graph, vec2_of(point), point.y);
    for (size_t i = column.count; i-- > 0;)
        if (column.floors[i].height <= point.y)
            return &graph->pieces.items[piece_number(graph, column.floors[i].surface,
                                                     column.floors[i].triangle)];
    return NULL;
}

static double plan_area(const Triangle *face)
{
    return fabs(area_normal(face->a, face->b, face->c).y) / 2;
}

/* Is shown the floors over a point of a face, which stands for `area` of it. */
typedef void ColumnVisitor(Prober *prober, const Column *column, const Triangle *face,
                           double height, double area);

static void probe_floors(Prober *prober, ColumnVisitor *visit)
{
    const Space *space = prober->graph->space;
    Column column;
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *face = &space->triangles.items[i];
        if (!is_floor(prober->graph, face))
            continue;
        Vec3 middle = centroid(face->a, face->b, face->c);
        Vec3 toward[] = {middle, face->a, face->b, face->c};
        double area = plan_area(face);
        int count = area > SMALL_FACE ? 4 : 1;
        for (int k = 0; k < count; k++) {
            Vec3 point = vec3_lerp(middle, toward[k], 0.6);
            probe(&column, prober->graph, vec2_of(point), INFINITY);
            visit(prober, &column, face, point.y, area / count);
        }
    }
}

/* A ramp can lead a surface over itself. */
static void count_layers(Prober *prober, const Column *column, const Triangle *face, double height,
                         double area)
{
    (void)height, (void)area;
    uint8_t *layers = prober->graph->layers, layer = 0;
    double last = NAN;
    for (size_t i = 0; i < column->count; i++) {
        const struct Crossing *floor = &column->floors[i];
        if (floor->surface != face->surface)
            continue;
        layer += floor->height >= last + STOREY_HEAD_ROOM && layer < UINT8_MAX;
        last = floor->height;
        if (floor->triangle != SIZE_MAX && layers[floor->triangle] < layer)
            layers[floor->triangle] = layer;
    }
}

static bool has_floors_facing_up(const Plan *plan)
{
    double areas[2] = {0};
    for (size_t i = 0; i < plan->surfaces.count; i++)
        areas[plan->surfaces.items[i].underside] += plan->surfaces.items[i].area;
    return areas[false] > areas[true] / 10;
}

static bool list_pieces(FloorGraph *graph)
{
    const Space *space = graph->space;
    size_t surfaces = space->plan.surfaces.count;
    uint32_t *firsts = graph->first_pieces;
    /* At first, each surface's highest layer stands in the place after its own. */
    for (size_t i = 0; i < space->triangles.count; i++) {
        uint32_t *top = &firsts[space->triangles.items[i].surface + 1];
        *top = graph->layers[i] > *top ? graph->layers[i] : *top;
    }
    for (uint32_t number = 1; number <= surfaces; number++) {
        const Surface *surface = &space->plan.surfaces.items[number - 1];
        bool counts = graph->is_inside_out || !surface->underside;
        for (uint32_t layer = 0; layer <= firsts[number + 1]; layer++)
            if (!ARRAY_PUSH(&graph->pieces,
                            (FloorPiece){surface, layer ? box_empty() : surface->bounds,
                                         .area = counts && !layer ? surface->area : 0}))
                return false;
        firsts[number + 1] = (uint32_t)graph->pieces.count;
    }
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *face = &space->triangles.items[i];
        FloorPiece *piece = graph->layers[i] ? floor_piece_of(graph, face) : NULL;
        if (!piece)
            continue;
        piece->bounds = box_union(piece->bounds, triangle_bounds(face));
        piece->area += plan_area(face);
        (piece - graph->layers[i])->area -= plan_area(face);
    }
    return ARRAY_RESERVE(&graph->pieces, graph->pieces.count + 1);
}

bool floor_graph_split(FloorGraph *graph, const Space *space)
{
    *graph = (FloorGraph){.space = space,
                          .is_inside_out = !has_floors_facing_up(&space->plan),
                          .layers = calloc(space->triangles.count + 1, 1),
                          .first_pieces = calloc(space->plan.surfaces.count + 2, sizeof(uint32_t))};
    if (!graph->layers || !graph->first_pieces)
        return false;
    probe_floors(&(Prober){.graph = graph}, count_layers);
    return list_pieces(graph);
}

static void tie(Prober *prober, FloorTie tie)
{
    static const TieKind opposites[] = {
        [TIE_JOINS] = TIE_JOINS, [TIE_ABOVE] = TIE_BELOW, [TIE_BELOW] = TIE_ABOVE};
    FloorGraph *graph = prober->graph;
    if (tie.piece == tie.other || graph->pieces.items[tie.piece].is_backdrop ||
        graph->pieces.items[tie.other].is_backdrop)
        return;
    size_t *recent = &prober->recent[(tie.piece * 31 + tie.other * 3 + tie.kind) % RECENT_TIES];
    FloorTie *known = *recent + 1 < graph->ties.count ? &graph->ties.items[*recent] : NULL;
    if (known && known->piece == tie.piece && known->other == tie.other &&
        known->kind == tie.kind) {
        known[0].area = known[1].area += tie.area;
        return;
    }
    *recent = graph->ties.count;
    prober->failed |=
        !ARRAY_PUSH(&graph->ties, tie) ||
        !ARRAY_PUSH(&graph->ties, (FloorTie){tie.other, tie.piece, opposites[tie.kind], tie.area});
}

static void tie_column(Prober *prober, const Column *column, const Triangle *face, double height,
                       double area)
{
    FloorGraph *graph = prober->graph;
    const FloorPiece *own = floor_piece_of(graph, face);
    for (size_t i = 0; i < column->count && !own->is_backdrop; i++) {
        const struct Crossing *floor = &column->floors[i];
        uint32_t other = piece_number(graph, floor->surface, floor->triangle);
        double rise = floor->height - height;
        TieKind kind = fabs(rise) < STOREY_HEAD_ROOM ? TIE_JOINS : rise > 0 ? TIE_ABOVE : TIE_BELOW;
        graph->pieces.items[other].covered += kind == TIE_ABOVE ? area : 0;
        tie(prober, (FloorTie){(uint32_t)(own - graph->pieces.items), other, kind, area});
    }
}

/* The piece of a surface that a portal at that point belongs to. */
static uint32_t piece_at(const FloorGraph *graph, uint32_t surface, Vec3 point)
{
    uint32_t piece = graph->first_pieces[surface + 1] - 1;
    for (; piece > graph->first_pieces[surface]; piece--) {
        Box near = box_grown(graph->pieces.items[piece].bounds, 0.5);
        if (box_overlaps(&near, &(Box){point, point}))
            break;
    }
    return piece;
}

static void tie_portals(Prober *prober)
{
    const FloorGraph *graph = prober->graph;
    const Plan *plan = &graph->space->plan;
    for (uint32_t number = 1; number <= plan->surfaces.count; number++) {
        const Surface *surface = &plan->surfaces.items[number - 1];
        for (uint32_t i = 0; i < surface->chain_count; i++) {
            Chain chain = plan->chains.items[surface->first_chain + i];
            for (uint32_t k = 0; k < chain.segment_count; k++) {
                const Segment *edge = &plan->segments.items[chain.first_segment + k];
                if (edge->neighbour)
                    tie(prober, (FloorTie){.piece = piece_at(graph, number, edge->from),
                                           .other = piece_at(graph, edge->neighbour, edge->from),
                                           .area = 1});
            }
        }
    }
}

static int by_pair(const void *first, const void *second)
{
    const FloorTie *a = first, *b = second;
    return a->piece != b->piece ? ORDER(a->piece, b->piece) : ORDER(a->other, b->other);
}

/* Leaves one tie for each pair, of the kind that most of their overlap has. */
static void merge_ties(FloorGraph *graph)
{
    FloorTie *ties = graph->ties.items;
    size_t kept = 0;
    if (graph->ties.count)
        qsort(ties, graph->ties.count, sizeof *ties, by_pair);
    for (size_t i = 0; i < graph->ties.count;) {
        FloorTie pair = ties[i];
        double areas[TIE_KIND_COUNT] = {0};
        for (; i < graph->ties.count && by_pair(&pair, &ties[i]) == 0; i++)
            areas[ties[i].kind] += ties[i].area;
        pair.area = fabs(areas[TIE_ABOVE] - areas[TIE_BELOW]);
        double least = LEAST_OVERLAP * lesser(graph->pieces.items[pair.piece].area,
                                              graph->pieces.items[pair.other].area);
        pair.kind = pair.area <= least                    ? TIE_JOINS
                    : areas[TIE_ABOVE] > areas[TIE_BELOW] ? TIE_ABOVE
                                                          : TIE_BELOW;
        if (pair.kind != TIE_JOINS || areas[TIE_JOINS] > 0)
            ties[kept++] = pair;
    }
    graph->ties.count = kept;
}

bool floor_graph_tie(FloorGraph *graph)
{
    Prober prober = {.graph = graph};
    probe_floors(&prober, tie_column);
    tie_portals(&prober);
    merge_ties(graph);
    for (size_t piece = 0, at = 0; piece <= graph->pieces.count; piece++) {
        while (at < graph->ties.count && graph->ties.items[at].piece < piece)
            at++;
        graph->pieces.items[piece].first_tie = at;
    }
    return !prober.failed;
}

void floor_graph_free(FloorGraph *graph)
{
    free(graph->layers);
    free(graph->first_pieces);
    free(graph->pieces.items);
    free(graph->ties.items);
}
